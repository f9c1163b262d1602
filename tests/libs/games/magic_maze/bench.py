"""Random playouts of scenario 7 for four players: one of the team's legal actions each second."""

from functools import cache
from random import Random

from matchlog.core.game import deal_from_seed
from matchlog.core.selfplay import self_play
from tests.libs.games.magic_maze import reference
from tests.libs.games.magic_maze.playing import deal, planners

EXPLORED_TILES = 12


def core_playouts(count: int, seed: int) -> int:
    _, position = deal(seed, scenario=7)
    return position.engine.playouts(count, seed)


def explored_playouts(count: int, seed: int) -> int:
    """Random play lays hardly a tile, so these go on from a mall that planners have opened up."""
    position, now_ms = _explored()
    return position.engine.playouts(count, seed, now_ms)


@cache
def _explored():
    table, position = deal(0, scenario=7)
    for step in self_play(table, position, planners(table, 0)):
        if len(position.view(None).tiles) >= EXPLORED_TILES:
            return position, step.now_ms
    raise AssertionError("the planners' match ended early")


def reference_playouts(count: int, seed: int) -> int:
    table, _ = deal(seed, scenario=7)
    random, steps = Random(seed), 0
    for match in range(count):
        model = reference.Match(table.options, table.players, deal_from_seed(seed + match))
        now_ms = 0
        while model.result is None:
            now_ms += 1000
            seats = {action: seat for seat in range(table.players) for action in model.legal(seat)}
            action = random.choice(list(seats))
            steps += model.act(seats[action], action, now_ms)
    return steps
