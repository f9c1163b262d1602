"""Measures one bot level against another: `python -m tests.libs.games.volt.duels [MATCHES]`."""

import sys
import time
from dataclasses import dataclass

from matchlog.core import Refusal, open_table
from matchlog.core.game import deal_from_seed
from matchlog.core.selfplay import self_play
from matchlog.games.volt import GAME
from matchlog.simulation.estimates import rate_of


@dataclass
class Record:
    matches: int
    wins: int = 0
    """First places that were not shared."""
    decisions: int = 0
    cpu_seconds: float = 0

    @property
    def interval(self):
        """The 95% interval for the rate of wins."""
        rate = rate_of([1] * self.wins + [0] * (self.matches - self.wins))
        return rate.low, rate.high

    def timed(self, bot):
        def decide(sight):
            began = time.process_time()
            action = bot(sight)
            self.cpu_seconds += time.process_time() - began
            self.decisions += 1
            return action

        return decide


def duel(level, rivals_level, players, matches, first_seed=0):
    """One bot against a table of another level. Each match has a new deal, and the next seat."""
    table, record = open_table(GAME, players), Record(matches)
    for seed in range(first_seed, first_seed + matches):
        seat = seed % players
        bots = [GAME.bot(rivals_level, seed * players + other) for other in range(players)]
        bots[seat] = record.timed(GAME.bot(level, seed * players + seat))
        position, _ = GAME.start(table, deal_from_seed(seed), {})
        for step in self_play(table, position, bots):
            assert not isinstance(step.outcome, Refusal), step
        places = position.result.places
        record.wins += places[seat] == 1 and places.count(1) == 1
    return record


def main(matches):
    for level, rivals_level in [("greedy", "random"), ("search", "random"), ("search", "greedy")]:
        for players in GAME.players:
            record = duel(level, rivals_level, players, matches, first_seed=10_000)
            low, high = record.interval
            print(
                f"{level} against {players - 1} {rivals_level}:",
                f"{record.wins / matches:.1%} ({low:.1%} to {high:.1%}),",
                f"{1000 * record.cpu_seconds / record.decisions:.1f} ms a decision",
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
