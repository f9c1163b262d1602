"""What earlier releases wrote must open for ever."""

import json

import pytest

from matchlog.v1.rules_pb2 import ActRequest
from matchlog_services.operations.backups.archive import Reader
from matchlog_services.operations.backups.restoring import restore_folder
from matchlog_services.operations.launcher.data_folder import DataFolder
from matchlog_services.operations.launcher.nats_server import nats_alone
from tests.compatibility.data.record import RECORDED, unpack
from tests.services.operations.backups.season import holdings, kept
from tests.support.harness import Platform
from tests.support.matches import call


@pytest.mark.parametrize("version", [path.stem for path in sorted(RECORDED.glob("*.json"))])
async def test_a_releases_data_folder_opens_whole_and_plays_on(tmp_path, version):
    facts, platform = json.loads((RECORDED / f"{version}.json").read_text()), Platform(tmp_path)
    unpack(version, platform.data)
    with platform:
        assert await holdings(platform) == facts["holdings"]
        match_id, [token, _] = facts["live"]["match_id"], facts["live"]["seat_tokens"]
        async with platform.client(token=token) as client:
            updates = [update async for update in client.updates(match_id, seat=0)]
        assert any(updates[-1].view.program), "the draft is lost"
        request = ActRequest(request_id="on", match_id=match_id, action="program -, -, -")
        assert (await call(platform.address, request, token)).accepted


async def test_a_backup_of_format_1_is_restored(tmp_path):
    """It is of the folder of 0.1.0."""
    original, restored = DataFolder(tmp_path / "original"), DataFolder(tmp_path / "restored")
    unpack("0.1.0", original.path)
    with (RECORDED / "format-1.zip").open("rb") as file:
        await restore_folder(Reader(file, "it"), restored, print)

    async def messages(folder):
        async with nats_alone(folder, print, read_only=True) as url:
            return await kept(url)

    assert await messages(restored) == await messages(original)
    assert restored.key_file.read_bytes() == original.key_file.read_bytes()
