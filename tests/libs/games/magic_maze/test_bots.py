"""The planner: that it wins, and that it behaves at a table with people."""

from random import Random

import pytest

from matchlog.core import Refusal
from matchlog.core.selfplay import self_play
from matchlog.games.magic_maze import GAME, Nudge, Stare
from matchlog.games.magic_maze.notation import HeroAction
from tests.libs.games.magic_maze.playing import SCENARIOS, deal, planners, sight
from tests.libs.games.magic_maze.rates import planner_sheets


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_planners_win(scenario):
    deals, needed = (40, 36) if scenario == 1 else (12, 6)
    assert sum(sheet.won for sheet in planner_sheets(scenario, deals)) >= needed


@pytest.mark.parametrize("players", range(1, 10))
def test_planners_fill_every_table_and_are_never_refused(players):
    table, position = deal(1, players, scenario=9 if players == 9 else 7)
    pace_ms = 300 if players == 1 else 1000  # Alone, most actions only turn the pile.
    for step in self_play(table, position, planners(table), pace_ms):
        assert not isinstance(step.outcome, Refusal), step
        assert not isinstance(step.action, HeroAction) or step.action.origin
    assert position.result.won


def test_planners_fetch_a_timer_only_when_the_sand_is_low():
    table, position = deal(2, scenario=7)
    steps = self_play(table, position, planners(table))
    flips = [effect for step in steps for effect in step.outcome if effect.code == "flipped"]
    assert flips
    assert all(GAME.phrasebook.values(flip)["sand_ms"] > 150_000 for flip in flips)


def test_a_planner_needs_no_memory():
    table, position = deal(3, scenario=7)
    newcomers = [lambda sight: GAME.bot("planner", 0)(sight)] * table.players
    twin = position.copy()
    assert list(self_play(table, position, newcomers)) == list(
        self_play(table, twin, planners(table))
    )


def test_planners_recover_from_a_careless_partner():
    wins = 0
    for seed in range(10):
        table, position = deal(seed, scenario=2)
        random, bots = Random(seed), planners(table, seed)

        def careless(sight, random=random, careful=bots[0]):
            return random.choice(sight.legal) if random.random() < 0.1 else careful(sight)

        list(self_play(table, position, [careless, *bots[1:]]))
        wins += position.result.won
    assert wins >= 7


def test_planners_that_act_at_once_on_stale_views_still_win():
    table, position = deal(4, 8, scenario=7)
    bots, refusals = planners(table), set()
    for now_ms in range(1000, 900_000, 1000):
        if position.result or now_ms >= (position.deadline_ms or now_ms + 1):
            break
        sights = [sight(table, position, seat, now_ms) for seat in range(table.players)]
        for seat, seen in enumerate(sights):
            if seen.legal and (action := bots[seat](seen)):
                outcome = position.act(seat, action, now_ms)
                refusals |= {outcome.code} if isinstance(outcome, Refusal) else set()
    assert position.result.won
    assert "hero-moved" in refusals


@pytest.mark.parametrize(("scenario", "kinds"), [(2, {Nudge, Stare}), (9, {Stare}), (15, {Stare})])
def test_planners_prompt_a_seat_that_holds_the_team_up(scenario, kinds):
    table, position = deal(1, scenario=scenario)
    idle = next(seat for seat, hand in enumerate(position.view(0).hands) if "explore" in hand)
    bots = planners(table)
    bots[idle] = lambda sight: None
    steps = [step for step in self_play(table, position, bots) if step.now_ms < 120_000]
    prompts = [step for step in steps if GAME.is_chatter(step.action)]
    assert {type(step.action) for step in prompts} == kinds
    assert {step.action.seat for step in prompts} == {idle}
    assert not any(isinstance(step.outcome, Refusal) for step in prompts)
    assert len(prompts) < 60
