"""Starts one nats-server on loopback, behind a password, syncing every write.

nats-server does not recover from a full disk by itself: some versions never answer a stream again
after one failed write. So while there is no room it is run with a store of one byte, which reads
everything and refuses each write at once, and it is started afresh when there is room again.
"""

import asyncio
import contextlib
import json
import os
import re
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from matchlog.core.errors import InputError
from matchlog.runtime.tasks import until_first_ends
from matchlog_services.operations.launcher.children import Child, process_group
from matchlog_services.operations.launcher.data_folder import (
    FULL_BYTES,
    ROOMY_BYTES,
    DataFolder,
    NoRoom,
)
from matchlog_services.operations.launcher.nats_binary import find_nats_server

_ANY_PORT = -1
_PANIC_STATUS = 2  # Go's.
_POLL_SECONDS = 0.02
_DISK_SECONDS = 0.25
# By default JetStream syncs every two minutes, and would acknowledge what a power cut can lose.
# Its default limit follows from the room that is free at start-up, and can be below what it holds.
_CONFIG = """\
host: 127.0.0.1
authorization {{ user: matchlog, password: "{password}" }}
jetstream {{ sync_interval: {sync}, max_file_store: $STORE_BYTES }}
"""
_NO_LIMIT = 1 << 60
_OPENING = re.compile(r"(?:(Starting restore)|Restored \S+ messages) for stream '\S+ > (\w+)'")
_OPEN_SECONDS = 15.0
_SLOW_DISK_BYTES = 2_000_000  # In a second.


class NatsDidNotStart(InputError):
    """nats-server ended before it listened."""

    def __init__(self, child: Child) -> None:
        status = child.process.returncode or 0
        cause = f"signal {-status} ended it" if status < 0 else child.last_log_line()
        super().__init__(f"nats-server did not start: {cause} (see {child.log_file})")
        self.has_panicked = status == _PANIC_STATUS
        """Otherwise it was killed, or refused for a reason that it has named."""


class NatsHangs(InputError):
    """One flipped bit can have nats-server count to a trillion as it opens a stream."""

    def __init__(self, stream: str) -> None:
        super().__init__(f"nats-server hangs on the damaged stream {stream}; run `matchlog repair`")
        self.stream = stream


@dataclass(kw_only=True)
class NatsChild(Child):
    folder: DataFolder
    read_only: bool = False
    synced: bool = True
    """Whether each write is synced. If not, the caller syncs the files after the server stops."""
    check_files: Callable[[], Awaitable[None]] | None = None
    """Runs before it takes writes again, since it may cut a damaged file short as it starts."""
    _log_read: int = 0

    async def start(self) -> None:
        self.environment = {**os.environ, "STORE_BYTES": str(1 if self.read_only else _NO_LIMIT)}
        self.new_log_output()
        await super().start()

    async def restart(self) -> None:
        while self.check_files and not self.read_only:
            with contextlib.suppress(NoRoom):
                self.folder.require_room()
                await self.check_files()
                break
            await asyncio.sleep(_DISK_SECONDS)
        await self.start()

    async def keep_alive(self, say: Callable[[str], None], restarted: Callable[[], None]) -> None:
        await until_first_ends(super().keep_alive(say, restarted), self._watch_disk(say))

    async def _watch_disk(self, say: Callable[[str], None]) -> None:
        while True:
            await asyncio.sleep(_DISK_SECONDS)
            full = self.folder.free_bytes() < (ROOMY_BYTES if self.read_only else FULL_BYTES)
            if full != self.read_only:
                self.read_only = full
                say(self.folder.no_room() if full else "The disk has room again. Play goes on.")
                await self.stop()
            elif not full and b"no space left" in self.new_log_output():
                await self.stop()  # The disk was full between two polls.

    def new_log_output(self) -> bytes:
        """What it has logged since this was last asked."""
        try:
            with self.log_file.open("rb") as log:
                log.seek(min(self._log_read, log.seek(0, os.SEEK_END)))
                output, self._log_read = log.read(), log.tell()
        except OSError:
            return b""
        return output


class _OpeningStreams:
    """Which streams a starting nats-server has begun to open, by its log."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._due: dict[str, float] = {}

    def overdue(self, log_output: bytes) -> str | None:
        for begins, stream in _OPENING.findall(log_output.decode(errors="replace")):
            if begins:
                size = sum(
                    path.stat().st_size for path in self._folder.files_of(stream).rglob("*.blk")
                )
                self._due[stream] = time.monotonic() + _OPEN_SECONDS + size / _SLOW_DISK_BYTES
            else:
                self._due.pop(stream, None)
        return next((stream for stream, due in self._due.items() if due < time.monotonic()), None)


def nats_child(binary: Path, folder: DataFolder, group: int, lock: int) -> NatsChild:
    places = ["-c", folder.nats_config, "-sd", folder.path, "--ports_file_dir", folder.run]
    command = [str(word) for word in [binary, *places, "-p", _ANY_PORT]]
    log_file = folder.logs / "nats.log"
    return NatsChild("nats", command, log_file, group, inherit=[lock], folder=folder)


async def start_nats(child: NatsChild) -> str:
    """Returns its URL, password included. When it is started again, it takes the same port."""
    folder = child.folder
    if not child.read_only:
        folder.require_room()
    for stale in folder.run.glob("*.ports"):
        stale.unlink()
    with folder.needing_room():
        folder.nats_config.touch(mode=0o600)
        sync = "always" if child.synced else '"1h"'
        folder.nats_config.write_text(_CONFIG.format(password=secrets.token_hex(16), sync=sync))
    await child.start()
    opening = _OpeningStreams(folder)
    while child.process.returncode is None:
        if url := nats_url(folder):
            child.command = [*child.command[:-1], url.rpartition(":")[2]]
            with folder.needing_room():  # On a full disk it cannot write the file again.
                (folder.run / "first.ports").hardlink_to(next(folder.run.glob("*.ports")))
            return url
        if not folder.free_bytes():
            raise NoRoom(folder.no_room())
        if stream := opening.overdue(child.new_log_output()):
            child.process.kill()
            await child.process.wait()
            raise NatsHangs(stream)
        await asyncio.sleep(_POLL_SECONDS)
    raise NatsDidNotStart(child)


def nats_url(folder: DataFolder) -> str | None:
    """The URL of the server that was last started in a folder."""
    for ports in folder.run.glob("*.ports"):
        with contextlib.suppress(ValueError, FileNotFoundError):
            address: str = json.loads(ports.read_text())["nats"][0]
            [password] = re.findall(r'password: "(\w+)"', folder.nats_config.read_text())
            return address.replace("//", f"//matchlog:{password}@")
    return None


@contextlib.asynccontextmanager
async def nats_alone(
    folder: DataFolder, say: Callable[[str], None], *, read_only: bool, synced: bool = True
) -> AsyncIterator[str]:
    """Locks a folder, and serves its streams with no service running. Yields the URL."""
    with folder.locked() as lock:
        async with serving(folder, lock, say, read_only=read_only, synced=synced) as url:
            yield url


@contextlib.asynccontextmanager
async def serving(
    folder: DataFolder,
    lock: int,
    say: Callable[[str], None],
    *,
    read_only: bool = True,
    synced: bool = True,
) -> AsyncIterator[str]:
    """`nats_alone`, for a caller who has the lock."""
    binary = find_nats_server(say)
    folder.create()
    async with process_group() as group:
        child = nats_child(binary, folder, group, lock)
        child.read_only, child.synced = read_only, synced
        try:
            yield await start_nats(child)
        finally:
            await child.stop()
