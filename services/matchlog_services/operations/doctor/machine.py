"""Checks of what is on this machine: the key's file, nats-server, the disk and the processes."""

import asyncio
import json
import stat
from pathlib import Path

from matchlog.core.errors import InputError
from matchlog.log.signing import Signer
from matchlog.runtime.messaging.nats_version import format_version
from matchlog_services.operations.doctor.findings import (
    Finding,
    Findings,
    ok,
    problem,
    size,
    unknown,
    warning,
)
from matchlog_services.operations.launcher.data_folder import FULL_BYTES, ROOMY_BYTES, DataFolder
from matchlog_services.operations.launcher.nats_binary import SETTING, find_nats_server, version_of

LOW_BYTES = 512 << 20


def check_key(path: Path) -> tuple[Signer | None, list[Finding]]:
    try:
        signer = Signer.load(path)
    except InputError as error:
        remedy = "`matchlog repair` takes it from the second copy, or `unzip BACKUP signing.key`"
        return None, [problem("key", str(error), remedy)]
    # A group may read it, since that is how Kubernetes hands a Secret to a user other than root.
    if path.stat().st_mode & (stat.S_IRWXO | stat.S_IWGRP):
        return signer, [warning("key", f"other users may open {path}", f"chmod 600 {path}")]
    return signer, [ok("key", f"{path} holds {signer.public_key.hex()}")]


def check_nats_server() -> Finding:
    try:
        path = find_nats_server(lambda _: None, fetch=False)
    except InputError as error:
        return problem("nats-server", str(error), f"install one, or name it in {SETTING}")
    return ok("nats-server", f"{path} is version {format_version(version_of(path) or ())}")


def check_disk(folder: DataFolder) -> Finding:
    free = folder.free_bytes()
    message = f"{size(free)} are free for {folder.path}"
    remedy = f"make room; old files in {folder.logs} can go"
    if free < ROOMY_BYTES:
        return problem("disk", f"{message}, and play stops below {size(FULL_BYTES)}", remedy)
    return warning("disk", message, remedy) if free < LOW_BYTES else ok("disk", message)


async def check_processes(folder: DataFolder) -> Findings:
    try:
        pids: dict[str, int] = json.loads((folder.run / "processes.json").read_text())
        listing = ("-o", "pid=", "-o", "stat=", "-p", ",".join(map(str, pids.values())))
        ps = await asyncio.create_subprocess_exec("ps", *listing, stdout=asyncio.subprocess.PIPE)
    except (OSError, ValueError) as error:
        yield unknown("processes", f"they cannot be listed: {error}")
        return
    lines = (await ps.communicate())[0].decode().splitlines()
    states = {int(pid): state[0] for pid, state in map(str.split, lines)}
    faulty = {name: pid for name, pid in pids.items() if states.get(pid, "Z") in "TZ"}
    for name, pid in faulty.items():
        if states.get(pid) == "T":
            yield problem("processes", f"{name} is frozen", f"kill -CONT {pid}")
        else:
            yield problem("processes", f"{name} is not running", f"see {folder.logs / name}.log")
    if not faulty:
        yield ok("processes", f"all {len(pids)} are running")
