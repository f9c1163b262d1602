"""What a program says of itself, and whether it will do as nats-server."""

import re
import subprocess
from pathlib import Path

from matchlog.runtime.messaging.nats_version import Version, parse_version, too_old


class NoNatsServer(Exception):
    """The message names the cause and is fit to show as it is."""


class Unreachable(NoNatsServer):
    """A source gave nothing, so the next may be tried."""


def version_of(path: Path) -> Version | None:
    try:
        said = subprocess.run([path, "--version"], capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(rb"nats-server: v(\d+\.\d+\.\d+)", said.stdout)
    return parse_version(found[1].decode()) if found else None


def unfit(path: Path) -> str | None:
    version = version_of(path)
    if version is None:
        return "is not a nats-server that runs here"
    return too_old(version)
