"""What the command line remembers for this user: local servers, identities and receipts."""

import contextlib
import json
import os
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from platformdirs import user_state_path

from matchlog.client import Identity, Seat
from matchlog.core.errors import InputError
from matchlog.log.signing import sha256


@contextlib.contextmanager
def advertising(address: str, organizer_token: str) -> Iterator[None]:
    """While `up` runs, other commands find it, and act as its organizer."""
    path = _folder("servers") / f"{address.rpartition(':')[2]}.json"
    _write(path, {"address": address, "token": organizer_token, "pid": os.getpid()})
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def local_servers() -> dict[str, str]:
    """Each running platform's address with its organizer's token, the last started first."""
    paths = sorted(_folder("servers").glob("*.json"), key=lambda path: -path.stat().st_mtime)
    servers = [server for server in map(_read, paths) if server and _is_running(server["pid"])]
    return {server["address"]: server["token"] for server in servers}


def remember(server_key: bytes, identity: Identity) -> None:
    _write(_people(server_key) / f"{identity.person_id.encode().hex()}.json", asdict(identity))


def people(server_key: bytes) -> list[Identity]:
    """This user's identities on a server, found by its first key, since addresses get reused."""
    saved = map(_read, sorted(_people(server_key).glob("*.json")))
    return [Identity(**fields) for fields in saved if fields]


def keep_receipts(seat: Seat[Any, Any]) -> Path:
    """Writes a new file each time, so that returning to a seat overwrites nothing."""
    path = _folder("receipts") / f"{seat.match_id}-seat-{seat.number}-{time.time_ns()}.json"
    _write(path, json.loads(seat.evidence()))
    return path


def _people(server_key: bytes) -> Path:
    return _folder("people") / sha256(server_key).hex()[:16]


def _folder(name: str) -> Path:
    return user_state_path("matchlog") / name


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True


def _read(path: Path) -> Any:
    with contextlib.suppress(OSError, ValueError):
        return json.loads(path.read_text())


def _write(path: Path, value: object) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(json.dumps(value))
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
