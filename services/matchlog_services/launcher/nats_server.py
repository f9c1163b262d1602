"""Starts one nats-server on loopback, behind a password, syncing every write."""

import asyncio
import json
import secrets
from pathlib import Path

from matchlog.core.errors import InputError
from matchlog_services.launcher.children import Child
from matchlog_services.launcher.data_folder import DataFolder

_ANY_PORT = -1
_POLL_SECONDS = 0.02
# By default JetStream syncs every two minutes, and would acknowledge what a power cut can lose.
_CONFIG = """\
host: 127.0.0.1
authorization {{ user: matchlog, password: "{password}" }}
jetstream {{ sync_interval: always }}
"""


def nats_child(binary: Path, folder: DataFolder, group: int, lock: int) -> Child:
    places = ["-c", folder.run / "nats.conf", "-sd", folder.path, "--ports_file_dir", folder.run]
    command = [str(word) for word in [binary, *places, "-p", _ANY_PORT]]
    return Child("nats", command, folder.logs / "nats.log", group, inherit=[lock])


async def start_nats(child: Child, folder: DataFolder) -> str:
    """Returns its URL, password included. When it is started again, it takes the same port."""
    password = secrets.token_hex(16)
    (folder.run / "nats.conf").write_text(_CONFIG.format(password=password))
    for stale in folder.run.glob("*.ports"):
        stale.unlink()
    await child.start()
    while child.process.returncode is None:
        if port := _reported_port(folder):
            child.command = [*child.command[:-1], port]
            return f"nats://matchlog:{password}@127.0.0.1:{port}"
        await asyncio.sleep(_POLL_SECONDS)
    raise InputError(f"nats-server did not start: {child.last_words()} (see {child.log_file})")


def _reported_port(folder: DataFolder) -> str | None:
    try:
        url: str = json.loads(next(folder.run.glob("*.ports")).read_text())["nats"][0]
    except (StopIteration, ValueError):
        return None
    return url.rpartition(":")[2]
