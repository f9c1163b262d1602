"""A platform's data folder. All else in it can be rebuilt from `jetstream/` and `signing.key`."""

import contextlib
import errno
import fcntl
import os
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from matchlog.core.errors import InputError
from matchlog.log.signing import Signer

FULL_BYTES = 16 << 20
"""With less room than this, nothing more is stored. NATS needs some to stop and start cleanly."""
ROOMY_BYTES = 2 * FULL_BYTES
"""With this much, storing begins again."""


class NoRoom(InputError):
    """The folder's disk is full."""


@dataclass(frozen=True, slots=True)
class DataFolder:
    path: Path
    run_name: str = "run"
    """Another name lets a second nats-server read the streams while `up`'s own is down."""

    @property
    def key_file(self) -> Path:
        return self.path / "signing.key"

    @property
    def streams(self) -> Path:
        return self.path / "jetstream"

    def files_of(self, stream: str) -> Path:
        return self.streams / "$G/streams" / stream

    @property
    def copy(self) -> Path:
        """The usual place of the second copy."""
        return self.path / "copy"

    @property
    def inventory(self) -> Path:
        return self.path / "inventory"

    @property
    def index_file(self) -> Path:
        return self.path / "index.sqlite"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def run(self) -> Path:
        """Files that are valid only while the platform runs."""
        return self.path / self.run_name

    @property
    def nats_config(self) -> Path:
        return self.run / "nats.conf"

    @property
    def quoted(self) -> str:
        """For a command that is suggested."""
        return shlex.quote(str(self.path))

    def free_bytes(self) -> int:
        return shutil.disk_usage(_nearest_existing(self.path)).free

    def no_room(self) -> str:
        return (
            f"The disk of {self.path} is full: nothing can be played until "
            f"{ROOMY_BYTES >> 20} MiB are free. No match is lost, and the clocks stand still."
        )

    def require_room(self) -> None:
        if self.free_bytes() < FULL_BYTES:
            raise NoRoom(self.no_room())

    @contextlib.contextmanager
    def needing_room(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            raise NoRoom(self.no_room()) from None

    def in_use(self) -> bool:
        try:
            with (self.run / "lock").open() as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except (FileNotFoundError, NotADirectoryError):
            pass
        return False

    def create(self) -> None:
        for folder in (self.path, self.logs, self.run):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    @contextlib.contextmanager
    def locked(self) -> Iterator[int]:
        """Creates the folder and locks it. A child that inherits the descriptor shares it."""
        try:
            self.create()
            lock = (self.run / "lock").open("a+")
        except OSError as error:
            raise InputError(f"cannot use {self.path} for data: {error.strerror}") from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                lock.seek(0)
                holder = f"another matchlog (process {lock.read().strip()})"
                raise InputError(
                    f"the data folder {self.path} is in use by {holder}; stop it, or pass --data"
                ) from None
            lock.truncate(0)
            with self.needing_room():
                os.write(lock.fileno(), f"{os.getpid()}\n".encode())
            yield lock.fileno()

    def signer(self) -> Signer:
        if self.key_file.exists():
            return Signer.load(self.key_file)
        if self.streams.exists():
            # A new key would sign the rest of each open match, and all their audits would fail.
            raise InputError(f"{self.key_file} is missing; restore it from a backup")
        signer = Signer()
        with self.needing_room():
            signer.save(self.key_file)
        return signer


def same_disk(first: Path, second: Path) -> bool:
    return _nearest_existing(first).stat().st_dev == _nearest_existing(second).stat().st_dev


def _nearest_existing(path: Path) -> Path:
    return next(one for one in (path, *path.parents) if one.exists())


def sync(path: Path) -> None:
    """Makes a file, or the names in a folder, outlast a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        _flush(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # Not every file system can sync a folder.
            raise
    finally:
        os.close(descriptor)


def _flush(descriptor: int) -> None:
    if full_sync := getattr(fcntl, "F_FULLFSYNC", None):  # macOS's fsync stops at the cache.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, full_sync)
            return
    os.fsync(descriptor)
