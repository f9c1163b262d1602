"""Drives a tournament as a host would, with results that a test chooses."""

import random

from matchlog.core.game import deal_from_seed
from matchlog.tournament import Tournament, apply, stamp
from matchlog.tournament.commands import directing, registration, results, scheduling
from matchlog.tournament.commands.registration import Registration
from matchlog.tournament.formats import pairing
from matchlog.tournament.reports.report import report
from matchlog.tournament.settings import Settings
from matchlog.v1.log_pb2 import Result


def top_seed_wins(seats):
    numbers = [int(seat[1:]) for seat in seats]
    return Result(places=[sorted(numbers).index(number) + 1 for number in numbers])


def won_by(winner, seats):
    return Result(places=[1 if seat == winner else 2 for seat in seats])


class Event:
    def __init__(self, players, seed=0, **settings):
        self.state, self.log, self.now_ms = Tournament(), [], 0
        self.chance = random.Random(seed)
        game = "mine-map" if settings.get("format") == "duplicate" else "volt"
        self.append(
            registration.create("t", Settings(**{"game": game} | settings), deal_from_seed(seed))
        )
        if isinstance(players, int):
            players = [Registration(name=f"P{n}", person_id=f"u{n}") for n in range(1, players + 1)]
        self.do(registration.register, players)

    def append(self, entry, **stamps):
        if entry is not None:
            self.log.append(stamp(self.state, entry, self.now_ms, **stamps))
            apply(self.state, self.log[-1])
        return entry

    def do(self, command, *arguments, **keywords):
        return self.append(command(self.state, *arguments, **keywords))

    @property
    def report(self):
        return report(self.state)

    @property
    def pending(self):
        return scheduling.pending(self.state)

    @property
    def points(self):
        return {row.id: row.points for row in self.report.standings}

    def at_random(self, seats):
        if self.state.duplicate:
            return Result(rank=[self.chance.randrange(4)])
        return Result(places=[self.chance.randint(1, len(seats)) for _ in seats])

    def start(self):
        self.do(directing.pair)
        self.do(directing.start)
        return self.state.rounds[-1]

    def finish_round(self, decide=None):
        while openings := self.pending.to_open:
            for opening in openings:
                result = (decide or self.at_random)([seat.id for seat in opening.seats])
                self.do(results.report_result, opening.key, result)

    def play_round(self, decide=None):
        round_ = self.start()
        self.finish_round(decide)
        return round_

    def play_out(self, decide=None):
        self.finish_round(decide)
        while not pairing.finished(self.state):
            assert len(self.state.rounds) < 200, "it does not end"
            self.play_round(decide)
        return self.report
