"""What the tests of Magic Maze share."""

from pathlib import Path

from matchlog.core import open_table
from matchlog.core.game import Sight, deal_from_seed
from matchlog.games.magic_maze import GAME

HERE = Path(__file__).parent
SCENARIOS = range(1, 18)


def deal(seed=0, players=4, setup=None, **options):
    """A table, and a position that has just been set up on it."""
    table = open_table(GAME, players, options)
    return table, GAME.start(table, deal_from_seed(seed), setup or {})[0]


def planners(table, seed=0):
    return [GAME.bot("planner", 100 * seed + seat) for seat in range(table.players)]


def sight(table, position, seat, now_ms):
    return Sight(table, seat, position.view(seat), position.legal(seat), now_ms)
