"""Users' bots, each with a habit that `matchlog simulate` must cope with."""

import os
import random
import sys

from matchlog.games.mine_map import Buy


def raises(sight):
    if sight.view.turns > 4:
        return {}["<plan>"]
    return sight.legal[0]


def exits(sight):
    sys.exit(0)


def crashes(sight):
    os._exit(3)


def hangs(sight):
    print("thinking", flush=True)
    while True:
        try:
            sum(range(1000))
        except Exception:
            continue


def waits(sight):
    return None


def overspends(sight):
    return Buy(sight.view.market[0].name)


def babbles(sight):
    return "\x1b[2Jwin"


class Unbuildable:
    def __init__(self):
        raise RuntimeError("no weights")


def careless(sight):
    """Prints, answers in notation, and leans on the global generator and the order of a set."""
    print("my turn")
    return random.choice(list({str(action) for action in sight.legal}))
