"""The game of docs/adding-a-game.md, installed by pip and hosted with no change to matchlog."""

import json
import os
import shutil

import pytest

from matchlog.core import game_names
from tests.support.harness import Platform, matchlog
from tests.system.plugins.examples import EXAMPLES, python


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder for PYTHONPATH that holds the installed package."""
    folder = tmp_path_factory.mktemp("bluff")
    source = shutil.copytree(EXAMPLES / "bluff", folder / "source")  # A build leaves files behind.
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    python("-m", "pip", "install", *offline, "--target", folder / "site", source)
    assert "bluff" not in game_names()
    return folder / "site"


@pytest.fixture(scope="module")
def run(site, tmp_path_factory):
    """Runs a command against a platform that has the game, and returns what it printed."""
    with Platform(tmp_path_factory.mktemp("platform"), PYTHONPATH=str(site)) as platform:

        def run(line):
            done = platform.run(*line.split(), PYTHONPATH=str(site))
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        yield run


def new_match(run, line):
    return json.loads(run(f"{line} --json"))["match_id"]


def test_it_passes_the_conformance_suite(site, tmp_path):
    shutil.copy(EXAMPLES / "bluff/test_bluff.py", tmp_path)
    printed = python("-m", "pytest", cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(site)})
    assert " passed" in printed


def test_it_is_simulated(site, tmp_path):
    line = "simulate bluff --games 30 --jobs 2 --players 2,4 --json"
    summary = json.loads(matchlog(*line.split(), home=tmp_path, PYTHONPATH=str(site)).stdout)
    assert summary["games"] == 60
    assert [len(group["figures"]["seats"]) for group in summary["groups"]] == [2, 4]
    assert 1 <= summary["groups"][0]["figures"]["match"]["bid"]["mean"] <= 18


def test_it_is_played_replayed_audited_and_forked(run):
    match_id = new_match(run, "new bluff --option turn_seconds=3600 --bot 1=random --pace 0")
    run(f"play {match_id} --name Ada --bot random")
    assert "PASSED" in run(f"audit {match_id}")
    story, as_ada = run(f"replay {match_id}"), run(f"replay {match_id} --seat 0")
    assert "doubts it, and the dice add up to" in story
    assert " rolls a " not in story
    assert as_ada.count(" rolls a ") == as_ada.count("Ada rolls a ") == 1

    first_bid = next(line for line in story.splitlines() if "Ada bids" in line)
    at = first_bid.split()[0]
    assert "turn: 1" in run(f"replay {match_id} --at {at}")
    fork_id = new_match(run, f"fork {match_id} --at {at} --bot 0=random --pace 0")
    run(f"play {fork_id} --name Bo --bot random")
    assert "PASSED" in run(f"audit {fork_id}")
    fork_story = run(f"replay {fork_id}")
    assert first_bid in fork_story
    assert " loses" in fork_story.partition(f"forked from {match_id}")[2]


def test_its_clock_runs_out(run):
    match_id = new_match(run, "new bluff --option turn_seconds=1 --bot 0=random --pace 60000")
    assert "1. Ada, 1 point" in run(f"play {match_id} --name Ada --bot random")
    assert "runs out of time" in run(f"replay {match_id}")
    assert "PASSED" in run(f"audit {match_id}")
