"""Random matches of two players with the standard options. A step is an action."""

from random import Random

from matchlog.core import open_table
from matchlog.core.game import deal_from_seed
from matchlog.games.mine_map import GAME
from tests.libs.games.mine_map.reference import Match

PLAYERS = 2


def _engine(seed):
    return GAME.start(open_table(GAME, PLAYERS), deal_from_seed(seed), {})[0].engine


def core_playouts(count: int, seed: int) -> int:
    return _engine(seed).random_playouts(count, seed)


def matches(count: int, seed: int):
    """For a loop in Python: the functions that list and apply actions, each time on a new deal."""
    random, start = Random(seed), _engine(seed)
    for _ in range(count):
        engine = start.copy()
        engine.redeal(random.randbytes(32))
        yield engine.legal, engine.apply


def reference_playouts(count: int, seed: int) -> int:
    random, steps = Random(seed), 0
    for _ in range(count):
        match = Match(PLAYERS, random.randbytes(32))
        while match.result is None:
            match.resume(random.choice(match.legal(match.decider)))
            steps += 1
    return steps
