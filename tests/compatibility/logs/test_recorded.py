"""Logs that were once written must pass for ever. A change that fails one needs a rules version."""

import gzip
import json
from functools import cache

import pytest

from matchlog.core import find_game
from matchlog.games.magic_maze.scenarios import LAST_SCENARIO
from matchlog.games.mine_map.position import MinePosition
from matchlog.log.audit import audit
from matchlog.log.record import BrokenLog
from tests.compatibility.logs.record import HERE, OUTCOMES, SUFFIX, outcome_of

EXPECTED = {
    one["name"]: one["outcome"] for one in map(json.loads, OUTCOMES.read_text().splitlines())
}


def export_of(name):
    return gzip.decompress((HERE / f"{name}{SUFFIX}").read_bytes())


@cache
def audited(name):
    return audit(export_of(name)).history


def test_every_recording_has_an_outcome():
    assert {path.name.removesuffix(SUFFIX) for path in HERE.glob(f"*{SUFFIX}")} == set(EXPECTED)


@pytest.mark.parametrize("name", EXPECTED)
def test_it_passes_its_audit_and_ends_as_it_did(name):
    assert outcome_of(audited(name)) == EXPECTED[name]


@pytest.mark.parametrize("game", ["volt", "magic-maze", "mine-map"])
def test_every_rules_version_is_recorded(game):
    tables = [audited(name).head.table for name in EXPECTED]
    versions = {table.rules_version for table in tables if table.game.name == game}
    assert versions == set(range(1, find_game(game).rules_version + 1))


def test_every_scenario_of_magic_maze_is_won():
    matches = [audited(name).head for name in EXPECTED if name.startswith("magic-maze")]
    won = {match.table.options.scenario.number for match in matches if match.position.result.won}
    assert won == set(range(1, LAST_SCENARIO + 1))


def test_a_change_of_rules_fails_a_recording(monkeypatch):
    act = MinePosition.act
    monkeypatch.setattr(MinePosition, "act", lambda *arguments: act(*arguments)[::-1])
    with pytest.raises(BrokenLog):
        audit(export_of("mine-map-v1-full-map"))
