"""Random matches of two players on the standard board. A step is a die that ran."""

from random import Random

from matchlog.core import open_table
from matchlog.core.game import deal_from_seed
from matchlog.games.volt import GAME
from tests.libs.games.volt.reference import COMPASS, STRAIGHT, Match

PLAYERS = 2


def core_playouts(count: int, seed: int) -> int:
    position, _ = GAME.start(open_table(GAME, PLAYERS), deal_from_seed(seed), {})
    return position.engine.playouts(count, seed)


def reference_playouts(count: int, seed: int) -> int:
    random = Random(seed)
    return sum(play_out(Match(PLAYERS, random.randbytes(32)), random) for _ in range(count))


def play_out(match, random):
    while match.phase != "over":
        seat = random.choice([seat for seat in range(PLAYERS) if match.legal(seat)])
        if match.phase == "place":
            match.place(seat, random.choice(match.free_starts(match.players[seat])), 0)
        else:
            match.lock(seat, random_program(random), None, 0)
    return match.dice_run


def random_program(random):
    ways = {"move": STRAIGHT, "fire": list(COMPASS)}
    kinds = random.sample(["move", "move", "fire", "fire"], 3)
    return [[(kind, random.choice(ways[kind]), random.randint(1, 6))] for kind in kinds]
