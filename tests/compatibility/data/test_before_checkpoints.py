"""A data folder and its backup from before the services kept checkpoints."""

import json

from matchlog.v1.rules_pb2 import ActRequest
from matchlog_services.operations.backups.archive import BackupReader
from matchlog_services.operations.backups.restore import restore_folder
from matchlog_services.operations.launcher.data_folder import DataFolder
from matchlog_services.operations.launcher.nats_server import nats_alone
from tests.compatibility.data.record import RECORDED, unpack
from tests.services.operations.backups.season import holdings, kept
from tests.support.harness import Platform
from tests.support.matches import call

FOLDER = RECORDED / "before-checkpoints"


async def test_the_data_folder_opens_whole_and_plays_on(tmp_path):
    facts, platform = json.loads((FOLDER / "facts.json").read_text()), Platform(tmp_path)
    unpack(FOLDER / "data.tar.gz", platform.data)
    with platform:
        assert await holdings(platform) == facts["holdings"]
        match_id, [token, _] = facts["live"]["match_id"], facts["live"]["seat_tokens"]
        async with platform.client(token=token) as client:
            updates = [update async for update in client.updates(match_id, seat=0)]
        assert any(updates[-1].view.program), "the draft is lost"
        request = ActRequest(request_id="on", match_id=match_id, action="program -, -, -")
        assert (await call(platform.address, request, token)).accepted


async def test_the_backup_restores_the_same_messages(tmp_path):
    original, restored = DataFolder(tmp_path / "original"), DataFolder(tmp_path / "restored")
    unpack(FOLDER / "data.tar.gz", original.path)
    with (FOLDER / "backup.zip").open("rb") as file:
        await restore_folder(BackupReader(file, "it"), restored, print)

    async def messages(folder):
        async with nats_alone(folder, print, read_only=True) as url:
            return await kept(url)

    assert await messages(restored) == await messages(original)
    assert restored.key_file.read_bytes() == original.key_file.read_bytes()
