"""Restores a backup into an empty folder or NATS. An interrupted restore can be run again."""

import contextlib
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import nats.errors
from nats.js import JetStreamContext
from nats.js.api import StreamConfig, StreamInfo
from nats.js.errors import NotFoundError

from matchlog.core.catalog import game_names
from matchlog.core.errors import InputError
from matchlog.log.signing import Signer
from matchlog.retry import retry
from matchlog.runtime.auth.staff import HOUSE_BOTS, ORGANIZER
from matchlog.runtime.errors import is_transient
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.nats_version import require_fit_nats
from matchlog.runtime.storage.streams import STREAMS, create_streams, is_led
from matchlog_services.operations.backups.archive import BackupReader
from matchlog_services.operations.backups.stream_loader import load
from matchlog_services.operations.installation import ExternalNats, connected
from matchlog_services.operations.integrity.messages import ELECTION_SECONDS, LOGS
from matchlog_services.operations.integrity.witnesses import dated
from matchlog_services.operations.launcher.data_folder import DataFolder, sync
from matchlog_services.operations.launcher.nats_server import nats_alone

UNFINISHED = "RESTORING"
"""A marker stream that exists until a restore is complete. It holds the checkpoints' subjects, so
that neither `init` nor a service can start on half of the data."""

_STREAM_NAMES = [config.name or "" for config in STREAMS]
_STAGING = ".restoring-"
_STAFF = {f"person.{staff.person_id}" for staff in (ORGANIZER, HOUSE_BOTS)}
_CREATE_SECONDS = 30.0
_USUAL_REPLICAS = 3


async def restore_folder(
    backup: BackupReader, folder: DataFolder, say: Callable[[str], None]
) -> None:
    with folder.locked():
        if folder.streams.exists():
            raise InputError(f"{folder.path} is not empty; move it aside, or name another --data")
        _check_key(backup, folder.key_file)
        # They may know of later play, which `up` would take for lost and bring back.
        if journals := [path for path in (folder.copy, folder.inventory) if path.exists()]:
            (aside := dated(folder.path / "before-restore")).mkdir(mode=0o700)
            for path in journals:
                path.rename(aside / path.name)
            say(f"What the folder knew of its earlier history is now in {aside}.")
        remove_staging(folder)
        await replace_streams(backup, folder, say)


async def replace_streams(
    backup: BackupReader, folder: DataFolder, say: Callable[[str], None], aside: Path | None = None
) -> None:
    """Builds the streams in a staging folder, and moves them into place last."""
    # A new name each time, as an interrupted run's nats-server may still be stopping.
    with folder.needing_room(), tempfile.TemporaryDirectory("", _STAGING, folder.path) as name:
        staging = DataFolder(Path(name))
        async with (
            nats_alone(staging, say, read_only=False, synced=False) as url,
            connected(url) as bus,
        ):
            await load(bus.js, backup, replicas=1)
        _place_key(backup, folder.key_file)
        for index in folder.path.glob(f"{folder.index_file.name}*"):
            index.unlink()
        for path in staging.streams.rglob("*"):
            sync(path)
        if aside and folder.streams.exists():
            folder.streams.rename(aside)
        staging.streams.rename(folder.streams)
        sync(folder.path)


def remove_staging(folder: DataFolder) -> None:
    """Frees the room that an interrupted `replace_streams` has taken."""
    for abandoned in folder.path.glob(f"{_STAGING}*"):
        shutil.rmtree(abandoned, ignore_errors=True)


async def restore_nats(
    backup: BackupReader, target: ExternalNats, replicas: int | None, *, overwrite: bool = False
) -> None:
    _check_key(backup, target.key_file)
    async with connected(target.access) as bus:
        require_fit_nats(bus.nats_version)
        present = await retry(partial(_existing_streams, bus.js), is_transient, ELECTION_SECONDS)
        await require_no_service(bus)
        if UNFINISHED not in present and not overwrite:
            await _require_empty(bus.js, present)
        _place_key(backup, target.key_file)

        async def delete(*names: str) -> None:
            for name in present.keys() & names:
                await bus.js.delete_stream(name)
                del present[name]

        await delete(subjects.CHECKPOINTS_STREAM)
        if UNFINISHED not in present:
            marker = StreamConfig(name=UNFINISHED, subjects=[subjects.ALL_CHECKPOINTS])
            await retry(partial(bus.js.add_stream, marker), is_transient, ELECTION_SECONDS)
        await delete(*_STREAM_NAMES)
        cluster_info = (await bus.js.stream_info(UNFINISHED)).cluster
        replicas = replicas or (_USUAL_REPLICAS if cluster_info and cluster_info.name else 1)
        await load(bus.js, backup, replicas)
        await bus.js.delete_stream(UNFINISHED)
        await create_streams(bus.js, replicas, _CREATE_SECONDS)


async def is_half_restored(js: JetStreamContext) -> bool:
    return UNFINISHED in await retry(partial(_existing_streams, js), is_transient, ELECTION_SECONDS)


async def _existing_streams(js: JetStreamContext) -> dict[str, StreamInfo]:
    """One by one, since a list of the streams leaves out any that has no leader."""
    present = {}
    for name in (UNFINISHED, *_STREAM_NAMES):
        with contextlib.suppress(NotFoundError):
            present[name] = await js.stream_info(name)
            if not await is_led(js, name):  # Without a leader, that answer may be stale.
                raise nats.errors.TimeoutError
    return present


async def _require_empty(js: JetStreamContext, present: dict[str, StreamInfo]) -> None:
    """The staff's tokens do not count as data, since services store them when they start."""
    used = [name for name in LOGS if name in present and present[name].state.messages]
    if subjects.TOKENS_STREAM in present:
        people = (await js.stream_info(subjects.TOKENS_STREAM, subjects.ALL_PEOPLE)).state.subjects
        used += [subjects.TOKENS_STREAM] if set(people or ()) - _STAFF else []
    if used:
        raise InputError(f"this NATS is not empty: it has data in {', '.join(used)}")


async def require_no_service(bus: Bus) -> None:
    games = map(subjects.game_calls, game_names())
    for pool in (subjects.MATCHMAKING_CALLS, subjects.REPLAY_CALLS, *games):
        try:
            await bus.connection.request(subjects.discovery(pool))
        except nats.errors.NoRespondersError:
            continue
        except nats.errors.TimeoutError:  # It is subscribed, so it may be only frozen.
            pass
        raise InputError(f"the {pool.split('.')[1]} service is running; stop every service first")


def _check_key(backup: BackupReader, path: Path) -> None:
    """An existing key file may have been rotated since, but must hold all of the backup's keys."""
    if path.exists():
        found, saved = Signer.load(path), backup.manifest.public_keys
        same = [key.hex() for key in found.public_keys[-len(saved) :]] == saved
        if not same or found.generation < backup.manifest.token_generation:
            raise InputError(f"{path} is another key than the backup's, or older; move it aside")


def _place_key(backup: BackupReader, path: Path) -> None:
    if not path.exists():
        with tempfile.NamedTemporaryFile(dir=path.parent) as partial:
            partial.write(backup.key)
            partial.flush()
            Signer.load(Path(partial.name)).save(path)
