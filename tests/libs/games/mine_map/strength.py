"""Measures the bots on the same deals: `python -m tests.libs.games.mine_map.strength [MATCHES]`."""

import sys
import time
from math import sqrt
from statistics import mean, stdev

from matchlog.core import Refusal
from matchlog.core.game import deal_from_seed
from matchlog.core.selfplay import self_play
from matchlog.games.mine_map import GAME
from tests.libs.games.mine_map.tables import start

Z_95 = 1.96


def play(level, players, seed, options=None):
    """The result of one match of a team of bots, and their actions."""
    table, position = start(players, options, {}, deal_from_seed(seed))
    bots = [GAME.bot(level, seed * players + seat) for seat in range(players)]
    steps = list(self_play(table, position, bots))
    assert not any(isinstance(step.outcome, Refusal) for step in steps)
    return position.result, [step.action for step in steps]


def interval(values):
    """The mean, and the half-width of its 95% interval."""
    return mean(values), Z_95 * stdev(values) / sqrt(len(values))


def lead(results, others):
    """On each deal, 1 if the first team ranks higher, -1 if lower: the mean and its margin."""
    pairs = zip(results, others, strict=True)
    return interval([(one.rank > other.rank) - (one.rank < other.rank) for one, other in pairs])


def main(matches):
    print("| Players | Bot | Wins | Score | Turns | Lead over the bot above | CPU s a match |")
    for players in GAME.players:
        weaker = None
        for level in GAME.bot_levels:
            began = time.process_time()
            results = [play(level, players, seed)[0] for seed in range(matches)]
            cells = [
                str(players),
                level,
                f"{mean(result.won for result in results):.1%}",
                "{:.2f} ± {:.2f}".format(*interval([result.scores[0] for result in results])),
                "{:.1f} ± {:.1f}".format(*interval([result.sheet["turns"] for result in results])),
                "{:+.2f} ± {:.2f}".format(*lead(results, weaker)) if weaker else "",
                f"{(time.process_time() - began) / matches:.3f}",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)
            weaker = results


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
