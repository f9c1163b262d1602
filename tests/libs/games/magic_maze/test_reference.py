"""The compiled core and the naive model, side by side.

Random play seldom gets far, so the planner leads the way, with random legal actions and random
attempts, most of them illegal, in between.
"""

import os
from collections import Counter
from random import Random

import pytest

from matchlog.core import Refusal
from matchlog.core.game import deal_from_seed
from matchlog.games.magic_maze import GAME
from matchlog.games.magic_maze.scenarios import RULES
from tests.libs.games.magic_maze import reference
from tests.libs.games.magic_maze.playing import SCENARIOS, deal, planners, sight

MATCHES = int(os.environ.get("MAGIC_MAZE_MATCHES", "3"))
OWN = 0
"""In place of a scenario's number: any mix of rules, as a user might write."""


def attempt(random, model):
    colour = random.choice(reference.COLOURS)
    tile = random.choice(model.tiles)
    special = [cell for cell, code in tile.codes.items() if code[0] in "EV^"]
    cell = reference.written(random.choice([*special, *special, (40, 40, 0), tile.corner]))
    origin = random.choice(
        ["", f" from {cell}", f" from {reference.written(model.heroes[colour])}"]
    )
    return random.choice(
        [
            f"move {colour} {random.choice('NESW')} {random.randint(1, 4)}{origin}",
            f"escalator {colour}{origin}",
            f"vortex {colour} {cell}{origin}",
            f"explore {colour}{origin}",
            f"explore at {cell}",
            f"discard {random.choice([tile.id, '24'])}",
            f"point {cell}",
            f"{random.choice(['stare', 'nudge'])} {random.randrange(4)}",
            *("start", "steal", "next", "say hello", "gesture no"),
        ]
    )


def random_table(scenario, seed, random):
    options = {
        "scenario": scenario,
        "solo": random.choice(["pile", "free"]),
        "talk": random.random() < 0.5,
        "auto_steal": random.random() < 0.3,
        "sand_seconds": random.choice([40, 120, 180]),
    }
    if scenario == OWN:
        rules = random.sample(RULES, random.randint(0, 8))
        deck = [*range(2, 13), *random.sample(range(13, 25), 3)]
        options["scenario"] = f"side = '{random.choice('ab')}'\ndeck = {deck}\nrules = {rules}\n"
        return deal(seed, random.randint(3 if "leader" in rules else 1, 8), **options)
    if scenario >= 8:
        options |= {"side": random.choice("ab"), "last_tile": random.choice([12, 19, 24])}
    players = random.randint(3, 9) if scenario == 9 else random.choice([1, 1, *range(2, 9)])
    return deal(seed, players, **options)


def compare(scenario, seed):
    """Plays one match in both, and counts the effects and refusals that it saw."""
    random = Random(seed)
    table, position = random_table(scenario, seed, random)
    model = reference.Match(table.options, table.players, deal_from_seed(seed))
    bots, seen, now_ms = planners(table, seed), Counter(), 0
    after_the_end = 10
    while after_the_end:
        now_ms += random.randrange(600 // table.players)
        if position.deadline_ms is not None and position.deadline_ms <= now_ms:
            position.expire()
        after_the_end -= position.result is not None
        seat, luck = random.randrange(table.players), random.random()
        legal = position.legal(seat)
        if luck < 0.3 or not legal:
            action = GAME.parse(attempt(random, model))
        elif luck < 0.32:
            action = random.choice(legal)
        elif (action := bots[seat](sight(table, position, seat, now_ms))) is None:
            continue
        place = f"scenario {scenario}, seed {seed}, @{now_ms} {seat}: {action}"
        outcome = position.act(seat, action, now_ms)
        refused = isinstance(outcome, Refusal)
        seen.update([outcome.code] if refused else [effect.code for effect in outcome])
        assert model.act(seat, str(action), now_ms) != refused, place
        if not refused or position.result:
            assert model.state().items() <= position.state().items(), place
            assert model.result == (position.result and position.result.sheet), place
            seat = random.randrange(table.players)
            assert model.legal(seat) == sorted(map(str, position.legal(seat))), place
    return seen


@pytest.mark.parametrize("scenario", [OWN, *SCENARIOS])
def test_the_core_agrees_with_the_reference(scenario):
    seeds = range(1000 * scenario, 1000 * scenario + MATCHES * (4 if scenario == OWN else 1))
    seen = sum((compare(scenario, seed) for seed in seeds), Counter())
    assert seen["tile-laid"] >= 8
    assert seen["stole"] or seen["flipped"]
