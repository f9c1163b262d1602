"""Records a data folder of the installed release. Run it as a module, with the version.

What is recorded is never recorded again, since later releases must open what that one wrote.
"""

import asyncio
import json
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.services.operations.backups.season import holdings, play_season
from tests.support.harness import Platform

RECORDED = Path(__file__).with_name("recorded")


def unpack(version, folder):
    with tarfile.open(RECORDED / f"{version}.tar.gz") as tar:
        tar.extractall(folder, filter="data")


async def _play(platform):
    return {"live": await play_season(platform), "holdings": await holdings(platform)}


def _anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def record(version):
    with tempfile.TemporaryDirectory() as home:
        with Platform(Path(home)) as platform:
            facts = asyncio.run(_play(platform))
        with tarfile.open(RECORDED / f"{version}.tar.gz", "x:gz") as tar:
            for name in ("jetstream", "signing.key", "index.sqlite"):
                tar.add(platform.data / name, name, filter=_anonymous)
    (RECORDED / f"{version}.json").write_text(json.dumps(facts, indent=2) + "\n")


if __name__ == "__main__":
    record(sys.argv[1])
