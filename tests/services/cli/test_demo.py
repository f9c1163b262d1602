"""`matchlog demo`, from nothing to an audited match and its fork."""

import pytest

from matchlog.core import game_names
from matchlog.log.audit import audit
from tests.services.cli.tools import output
from tests.support.harness import matchlog


@pytest.mark.parametrize("game", game_names())
def test_the_demo_plays_audits_and_forks_and_leaves_only_its_export(tmp_path, game):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    done = matchlog("demo", "--game", game, "--out", "kept", home=tmp_path, TMPDIR=str(scratch))
    story = output(done)
    info = audit((tmp_path / "kept").read_bytes()).history.head.info
    assert (info.game, info.HasField("result")) == (game, True)
    assert story.count(f"PASSED {game}-") == 2
    for words in (f"forked from {info.match_id}", "taken out fails: entry", "matchlog replay kept"):
        assert words in story
    assert list(scratch.iterdir()) == []
