"""The folder that a platform keeps. Only `jetstream/` and `signing.key` need a backup."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from matchlog.core.errors import InputError
from matchlog.log.signing import Signer


@dataclass(frozen=True, slots=True)
class DataFolder:
    path: Path

    @property
    def key_file(self) -> Path:
        return self.path / "signing.key"

    @property
    def index_file(self) -> Path:
        return self.path / "index.sqlite"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def run(self) -> Path:
        """What holds only while the platform runs."""
        return self.path / "run"

    @contextlib.contextmanager
    def locked(self) -> Iterator[int]:
        """Creates the folder and holds it. A process that inherits the descriptor holds it too."""
        try:
            for folder in (self.path, self.logs, self.run):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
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
            print(os.getpid(), file=lock, flush=True)
            yield lock.fileno()

    def signer(self) -> Signer:
        if self.key_file.exists():
            return Signer.load(self.key_file)
        if (self.path / "jetstream").exists():
            # A new key would sign the rest of each open match, and all their audits would fail.
            raise InputError(f"{self.key_file} is missing; restore it from a backup")
        signer = Signer()
        signer.save(self.key_file)
        return signer
