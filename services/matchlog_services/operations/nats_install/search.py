"""Takes a nats-server that is on this machine already, and otherwise fetches one."""

import contextlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from matchlog.runtime.messaging.nats_version import CURRENT, OLDEST, format_version
from matchlog_services.operations.nats_install import debian
from matchlog_services.operations.nats_install.program import (
    NoNatsServer,
    Unreachable,
    unfit,
    version_of,
)
from matchlog_services.operations.nats_install.release import fetch_release

SETTING = "MATCHLOG_NATS_SERVER"
# Debian installs it in /usr/sbin, and the optional wheel beside this Python's own scripts.
SYSTEM_FOLDERS = ["/usr/sbin", sysconfig.get_path("scripts")]

Say = Callable[[str], None]
Source = Callable[[Path], Path]
"""Fetches the program into an empty folder, and returns its path."""


def find(say: Say) -> Path | None:
    if named := os.environ.get(SETTING):
        path = Path(shutil.which(named) or named).absolute()
        if problem := unfit(path):
            raise NoNatsServer(f"{SETTING} names {path}, which {problem}")
        return path
    for path in installed():
        if not (problem := unfit(path)):
            return path
        say(f"Passing over {path}, which {problem}.")
    return None


def find_or_fetch(say: Say) -> Path:
    return find(say) or fetch(sources(), say)


def installed() -> list[Path]:
    """The user's own come first, and then those in the cache, from the newest."""
    folders = [*os.get_exec_path(), *SYSTEM_FOLDERS, *_go_folders()]
    own = [Path(folder, "nats-server") for folder in folders]
    cached = sorted(_cached(), key=lambda path: version_of(path) or ())
    # Unlike Path's, this `isfile` takes a folder that the user may not enter for an empty one.
    paths = filter(os.path.isfile, [*own, *reversed(cached)])
    return list({path.resolve(): None for path in paths})


def sources() -> dict[str, Source]:
    """By name, from the most preferred."""
    release: dict[str, Source] = {f"nats-server {CURRENT} from the NATS project": fetch_release}
    return release | debian_sources(debian.CURRENT_SUITE, debian.OLDEST_SUITE)


def debian_sources(*suites: str) -> dict[str, Source]:
    return {
        f"nats-server from Debian {suite}": partial(debian.fetch_package, suite)
        for suite in suites
        if debian.is_debian()
    }


def fetch(sources: dict[str, Source], say: Say) -> Path:
    """Keeps the first that arrives and runs here."""
    for name, source in sources.items():
        say(f"Fetching {name} into {cache_folder()}.")
        try:
            return _install(source)
        except Unreachable as error:
            say(f"That failed: {error}")
        except OSError as error:
            raise NoNatsServer(f"cannot keep nats-server in {cache_folder()}: {error}") from None
    raise NoNatsServer(f"nats-server {OLDEST} or later is needed. {_how_to_install()}")


def _install(source: Source) -> Path:
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_folder()) as work:
        program = source(Path(work))
        if problem := unfit(program):
            raise Unreachable(f"it {problem}")
        folder = cache_folder() / f"v{format_version(version_of(program) or ())}"
        folder.mkdir(exist_ok=True)
        return program.replace(folder / "nats-server")


def _cached() -> list[Path]:
    """Each is in a folder named for its version, but for the one that matchlog 0.1.0 fetched."""
    return [cache_folder() / "nats-server", *cache_folder().glob("v*/nats-server")]


def cache_folder() -> Path:
    return user_cache_path("matchlog")


def _go_folders() -> list[str]:
    """Where `go install` puts a program, which is seldom on the PATH."""
    named, roots = os.environ.get("GOBIN", ""), os.environ.get("GOPATH", "")
    # Go also knows what `go env -w` has set. It must not fetch another toolchain to say so.
    asking = {**os.environ, "GOTOOLCHAIN": "local"}
    with contextlib.suppress(OSError, ValueError, subprocess.SubprocessError):
        said = subprocess.check_output(
            ["go", "env", "GOBIN", "GOPATH"], env=asking, text=True, timeout=10
        )
        named, roots = said.splitlines()
    root = roots.split(os.pathsep)[0] or os.environ.get("HOME", "") + "/go"
    return [folder for folder in (named, f"{root}/bin") if folder]


def _how_to_install() -> str:
    install = (
        "brew install nats-server"
        if sys.platform == "darwin"
        else f"go install github.com/nats-io/nats-server/v2@v{CURRENT}"
    )
    return f"Install it with: {install}\nOr set {SETTING} to one from nats.io/download."
