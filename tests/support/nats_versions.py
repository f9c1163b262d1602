"""Chooses the nats-server of a whole test run or chaos run."""

import os
from pathlib import Path

from matchlog.runtime.messaging.nats_version import CURRENT, OLDEST, parse_version
from matchlog_services.operations.nats_install import debian, search
from matchlog_services.operations.nats_install.program import (
    NoNatsServer,
    version_of,
)
from matchlog_services.operations.nats_install.release import OFF, RELEASES_SETTING

WANTED = {
    "current": (debian.CURRENT_SUITE, lambda version: version >= parse_version(CURRENT)),
    "oldest": (debian.OLDEST_SUITE, lambda version: version == parse_version(OLDEST)),
}


def nats_program(which: str) -> Path:
    """The "current" or the "oldest" one. On Debian it is fetched if it is not here yet."""
    suite, wanted = WANTED[which]
    for path in search.installed():
        if wanted(version_of(path) or ()):
            return path
    if debian.is_debian():
        path = search.fetch(search.debian_sources(suite), print)
        if wanted(version_of(path)):
            return path
    raise NoNatsServer(f"the {which} nats-server is not here; name one in {search.SETTING}")


def use_nats(which: str | None = None) -> Path:
    """For this process and its children.

    With no choice made, it is the user's setting, or else the current one, or else any fit one.
    """
    os.environ[RELEASES_SETTING] = OFF  # No test calls on the NATS project's host.
    usual = search.find(print)
    if usual and not which and os.environ.get(search.SETTING):
        return usual
    try:
        path = nats_program(which or "current")
    except NoNatsServer:
        if which or not usual:
            raise
        return usual
    if path != usual:  # Only then, since the setting also keeps tests from using a container.
        os.environ[search.SETTING] = str(path)
    return path
