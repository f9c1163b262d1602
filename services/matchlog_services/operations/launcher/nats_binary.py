"""Finds a nats-server that is recent enough, and on Debian fetches one if there is none."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from platformdirs import user_cache_path

from matchlog.core.errors import InputError
from matchlog.runtime.messaging.nats_version import OLDEST, too_old

SETTING = "MATCHLOG_NATS_SERVER"

_DEBIAN_SUITE = "trixie"  # Debian 13. Its build runs on Debian 12 too, whose own is too old.
_DEBIAN_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_APT_SECONDS = 600


def find_nats_server(say: Callable[[str], None], *, fetch: bool = True) -> Path:
    if named := os.environ.get(SETTING):
        path = Path(shutil.which(named) or named)
        if problem := _unfit(path):
            raise InputError(f"{SETTING} names {path}, which {problem}")
        return path
    cached = user_cache_path("matchlog") / "nats-server"
    for path in _candidates(cached):
        if not (problem := _unfit(path)):
            return path
        say(f"Passing over {path}, which {problem}.")
    if not _is_debian():
        raise InputError(f"matchlog needs nats-server {OLDEST} or later. {_how_to_install()}")
    if not fetch:
        raise InputError(f"there is no nats-server {OLDEST} or later. `matchlog up` fetches one")
    say(f"Fetching Debian's build of nats-server into {cached.parent}; this happens once.")
    _fetch_from_debian(cached)
    return cached


def version_of(path: Path) -> tuple[int, ...] | None:
    try:
        said = subprocess.run([path, "--version"], capture_output=True, text=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(r"nats-server: v(\d+)\.(\d+)\.(\d+)", said.stdout)
    return tuple(map(int, found.groups())) if found else None


def _unfit(path: Path) -> str | None:
    version = version_of(path)
    if version is None:
        return "is not a nats-server that runs here"
    return too_old(version)


def _candidates(cached: Path) -> Iterator[Path]:
    # Debian installs it in /usr/sbin, and the optional wheel beside this Python's own scripts.
    folders = [*os.get_exec_path(), "/usr/sbin", sysconfig.get_path("scripts")]
    paths = [*(Path(folder, "nats-server") for folder in folders), cached]
    return iter({path.resolve(): None for path in paths if path.is_file()})


def _is_debian() -> bool:
    return _DEBIAN_KEYRING.exists() and _system() == "debian" and bool(shutil.which("apt-get"))


def _system() -> str:
    try:
        return platform.freedesktop_os_release()["ID"]
    except OSError:
        return sys.platform


def _how_to_install() -> str:
    if sys.platform == "darwin":
        return "Install it with: brew install nats-server"
    return (
        "With Go, install it with: GOBIN=~/.local/bin go install "
        f"github.com/nats-io/nats-server/v2@latest\nOr set {SETTING} to one from nats.io/download."
    )


def _fetch_from_debian(target: Path) -> None:
    """apt checks the signatures. Its lists go in our own folder, so the system is unchanged."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as name:
        work = Path(name)
        (work / "lists/partial").mkdir(parents=True)
        source = f"deb [signed-by={_DEBIAN_KEYRING}] {_debian_mirror(work)} {_DEBIAN_SUITE} main\n"
        (work / "sources.list").write_text(source)
        # Without the system's hooks, which would tidy or refresh the system's own caches.
        (work / "apt.conf").write_text(
            "#clear APT::Update::Pre-Invoke;\n"
            "#clear APT::Update::Post-Invoke;\n"
            "#clear APT::Update::Post-Invoke-Success;\n"
        )
        settings = {
            "Dir::Etc::sourcelist": work / "sources.list",
            "Dir::Etc::sourceparts": "-",
            "Dir::State::lists": work / "lists",
            "Dir::State::status": os.devnull,
            "Dir::Cache": work,
            "Acquire::Languages": "none",
            "APT::Update::Error-Mode": "any",
        }
        apt = ["apt-get", "-q", "-c", "apt.conf"]
        apt += [f"-o{key}={value}" for key, value in settings.items()]
        _run([*apt, "update"], work)
        _run([*apt, "download", "nats-server"], work)
        _run(["dpkg-deb", "--extract", next(work.glob("*.deb")).name, "package"], work)
        binary = work / "package/usr/sbin/nats-server"
        if problem := _unfit(binary):
            raise InputError(f"Debian's nats-server {problem}. {_how_to_install()}")
        binary.replace(target)


def _debian_mirror(work: Path) -> str:
    """The mirror that this machine already uses for Debian's main archive."""
    listing = ["apt-get", "indextargets", "--no-release-info", "--format"]
    targets = _run([*listing, "$(REPO_URI) $(RELEASE) $(COMPONENT)"], work)
    codename = platform.freedesktop_os_release().get("VERSION_CODENAME", "sid")
    releases = f"{re.escape(codename)}|sid|(old)*stable|testing|unstable"
    # Other vendors' archives use Debian's release names too, but have no -updates suite.
    suites = {tuple(line.split()[:2]) for line in targets.splitlines() if line.endswith(" main")}
    mirrors = [uri for uri, release in sorted(suites) if re.fullmatch(releases, release)]
    if mirrors:
        return max(mirrors, key=lambda uri: (uri, f"{codename}-updates") in suites)
    raise InputError(f"apt names no Debian mirror to fetch nats-server from. {_how_to_install()}")


def _run(command: list[str], folder: Path) -> str:
    try:
        done = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, timeout=_APT_SECONDS
        )
        if done.returncode == 0:
            return done.stdout
        cause = done.stderr.strip()
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = str(error)
    raise InputError(f"could not fetch nats-server: {cause}\n{_how_to_install()}")
