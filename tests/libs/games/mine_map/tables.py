"""Seeded tables that reach the corners of the rules: rich seats, a bare bag, odd prices, clocks."""

from random import Random

from matchlog.core import open_table
from matchlog.games.mine_map import GAME
from tests.libs.games.mine_map.reference import KINDS, PRICES, SUPPORT


def varied_match(seed):
    """The players, options, set-up and deal of one match. Every fourth is a standard one."""
    random = Random(seed)
    players, deal = random.randint(1, 4), random.randbytes(32)
    if seed % 4 == 0:
        return players, {}, {"seats": [], "map": []}, deal

    supports = random.sample(list(SUPPORT), len(SUPPORT))
    options = {
        "refill": random.choice(["players", "one"]),
        "max_rounds": random.choice([6, 100, 100]),
        "prices": {name: random.randint(0, 20) for name in random.sample(list(PRICES), 6)},
        "without": [supports.pop() for _ in range(random.choice([0, 0, 2]))],
    }
    if random.random() < 0.5:
        options["turn_seconds"] = 10
    seats = [{"money": random.randint(0, 40), "gems": [], "support": []} for _ in range(players)]
    for name in supports[: random.randint(0, len(supports))]:
        random.choice(seats)["support"].append(name)
    for gem in random.sample(KINDS * 15, random.choice([0, 8, 50, 58])):
        random.choice(seats)["gems"].append(gem)
    placed = random.sample(range(1, 31), random.choice([0, 10, 24]))
    return players, options, {"seats": seats, "map": placed}, deal


def start(players, options, setup, deal):
    table = open_table(GAME, players, options)
    return table, GAME.start(table, deal, setup)[0]


def random_positions(seeds):
    """Every position of some random matches, with its table."""
    for seed in seeds:
        random = Random(seed)
        table, position = start(*varied_match(seed))
        while position.result is None:
            yield table, position
            position.engine.apply(random.choice(position.engine.legal()))
        yield table, position
