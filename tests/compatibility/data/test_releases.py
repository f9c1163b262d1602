"""What a release stored opens under today's code, which answers as that release did."""

import asyncio
import gzip
import json
import shutil
import time

import pytest

from tests.compatibility.data.record import RECORDED, unpack
from tests.compatibility.data.sample import answers, outcome, play_on
from tests.support.harness import PATIENCE_SECONDS, Platform, matchlog

RELEASES = sorted(path.parent for path in RECORDED.glob("*/facts.json.gz"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def as_it_was_left(release, platform):
    unpack(release / "data.tar.xz", platform.data)


def without_derived_data(release, platform):
    as_it_was_left(release, platform)
    (platform.data / "index.sqlite").unlink()
    for stream in ("BOOKMARKS", "OBJ_PARCELS"):
        shutil.rmtree(platform.data / "jetstream/$G/streams" / stream)


def from_the_backup(release, platform):
    restored = platform.run("restore", release / "backup.zip", "--data", platform.data)
    assert restored.returncode == 0, restored.stderr


def without_new_keys(now, recorded):
    """JSON may gain keys, so only the recorded ones are compared."""
    if isinstance(now, dict) and isinstance(recorded, dict):
        return {key: without_new_keys(now[key], recorded[key]) for key in recorded if key in now}
    if isinstance(now, list) and isinstance(recorded, list) and len(now) == len(recorded):
        return list(map(without_new_keys, now, recorded))
    return now


async def check_settles_on(recorded, ask):
    """The projections may still be catching up. The failure shows how the last answer differs."""
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while (now := without_new_keys(await ask(), recorded)) != recorded:
        if time.monotonic() > give_up_at:
            break
        await asyncio.sleep(0.1)
    assert now == recorded


@pytest.mark.parametrize("lay_out", [as_it_was_left, without_derived_data, from_the_backup])
async def test_a_platform_answers_as_it_did_and_plays_on(tmp_path, release, lay_out):
    facts = json.loads(gzip.decompress((release / "facts.json.gz").read_bytes()))
    platform, sample = Platform(tmp_path), facts["sample"]
    lay_out(release, platform)
    with platform:
        await check_settles_on(facts["answers"], lambda: answers(platform, sample))
        await play_on(platform, sample)
        await check_settles_on(facts["outcome"], lambda: outcome(platform, sample))


def test_exports_and_evidence_pass_their_audit(tmp_path, release):
    for name in ("match.export", "match.evidence", "tournament.export"):
        (tmp_path / name).write_bytes(gzip.decompress((release / f"{name}.gz").read_bytes()))
    for arguments in (["match.export", "--receipts", "match.evidence"], ["tournament.export"]):
        audited = matchlog("audit", *arguments, "--json", home=tmp_path)
        assert json.loads(audited.stdout)["passed"], audited.stdout
