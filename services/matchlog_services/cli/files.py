"""The files that commands write."""

import os
from collections.abc import Iterable
from pathlib import Path

from matchlog.core.errors import InputError


def save(path: Path, data: bytes) -> None:
    """Writes a file atomically."""
    try:
        if path.exists() and not path.is_file():  # Such as /dev/stdout, which must not be replaced.
            path.write_bytes(data)
            return
        partial = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def check_writable(path: Path | None) -> None:
    """Fails before long work, rather than after it."""
    if path and (path.is_dir() or not os.access(path.parent, os.W_OK)):
        cause = "it is a folder" if path.is_dir() else f"{path.parent} is no folder to write in"
        raise InputError(f"cannot write {path}: {cause}")


def check_not_input(path: Path | None, inputs: Iterable[str | Path]) -> None:
    if path and path.exists() and any(Path(one).exists() and path.samefile(one) for one in inputs):
        raise InputError(f"{path} is being read, and would be lost; name another file")
