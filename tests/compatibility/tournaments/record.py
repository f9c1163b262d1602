"""Records eventful tournaments of version 1, each with what the first release made of it.

It imports that release's modules, so it runs only with the Python of a checkout of release 0.1.0:

    RELEASE/.venv/bin/python tests/compatibility/tournaments/record.py
"""

import base64
import contextlib
import json
import lzma
import random
from pathlib import Path

from matchlog.tournament.report import report

from matchlog.core.errors import InputError
from matchlog.core.game import deal_from_seed
from matchlog.tournament import (
    Tournament,
    apply,
    duties,
    entering,
    export,
    pairing,
    results,
    running,
    stamp,
)
from matchlog.tournament.settings import TIE_BREAKS, Settings
from matchlog.tournament.state import ACTIVE, DISQUALIFIED, WITHDRAWN
from matchlog.v1.log_pb2 import Result

MINUTE_MS = 60_000
TIMED = {"round_limit_ms": 20 * MINUTE_MS}
LEAGUE = {"tie_breaks": TIE_BREAKS}
DUPLICATE = {"game": "mine-map", "format": "duplicate", "rounds": 4}

EVENTS = {
    "swiss": (11, {"rounds": 5, **LEAGUE, **TIMED}),
    "swiss-own-points": (9, {"points_by_place": [3, 0], "draw_points": 1, "bye_points": 2}),
    "swiss-of-three": (10, {"table_size": 3, "rounds": 4, **LEAGUE}),
    "swiss-of-four-with-cut": (14, {"table_size": 4, "rounds": 3, "top_cut": 8, **TIMED}),
    "swiss-with-cut": (13, {"top_cut": 6, "cut_best_of": 3, "cut_double": True}),
    "round-robin": (7, {"format": "round-robin", **LEAGUE, **TIMED}),
    "round-robin-head-to-head": (6, {"format": "round-robin"}),
    "round-robin-groups": (13, {"format": "round-robin", "groups": 3, "top_cut": 6}),
    "single-elimination": (13, {"format": "single-elimination", "best_of": 3, **TIMED}),
    "single-elimination-of-three": (14, {"format": "single-elimination", "table_size": 3}),
    "double-elimination-of-four": (15, {"format": "double-elimination", "table_size": 4}),
    "double-elimination-11": (11, {"format": "double-elimination", **TIMED}),
    "double-elimination-32": (32, {"format": "double-elimination"}),
    "double-elimination-64": (64, {"format": "double-elimination"}),
    "duplicate": (12, DUPLICATE | TIMED),
    "duplicate-by-size": (16, DUPLICATE | {"table_size": 3, "rank_by_size": True}),
}


class Evening:
    """One event, in which something goes wrong about once for every three results."""

    def __init__(self, name, players, settings):
        self.state, self.log, self.now_ms = Tournament(), [], 0
        self.chance = random.Random(name)
        settings = Settings(**{"game": "volt"} | settings)
        self.append(entering.create(name, settings, deal_from_seed(players)))
        self.enter(players)

    def append(self, entry):
        if entry is not None:
            self.now_ms += self.chance.randrange(20_000)
            self.log.append(stamp(self.state, entry, self.now_ms))
            apply(self.state, self.log[-1])

    def do(self, command, *arguments):
        self.append(command(self.state, *arguments))

    def enter(self, count):
        first = len(self.state.players) + 1
        names = [f"P{number}" for number in range(first, first + count)]
        self.do(entering.register, [entering.Registration(name=name) for name in names])
        if self.state.duplicate:
            self.do(entering.draw_teams)

    def result(self, seats):
        if self.state.duplicate:
            return Result(rank=[self.chance.randrange(4)])
        places = [self.chance.randint(1, len(seats) + 1) for _ in seats]
        scores = [self.chance.randrange(5) for _ in seats]
        return Result(places=[min(place, len(seats)) for place in places], scores=scores)

    def step(self):
        if openings := duties.pending(self.state).to_open:
            opening = self.chance.choice(openings)
            if self.chance.random() < 0.3:
                with contextlib.suppress(InputError):
                    self.chance.choice(self.mishaps())(opening.key)
            else:
                self.do(results.report_result, opening.key, self.result(opening.seats))
        else:
            self.do(running.pause, False)
            self.do(running.pair)
            self.do(running.start)

    def mishaps(self):
        usual = [self.no_show, self.no_show, self.leave, self.come_back, self.correct]
        clock = [self.pause, self.add_time, self.run_out_of_time]
        late = [self.come_late] if len(self.state.rounds) < 3 else []
        return usual + late + (clock if self.state.settings.round_limit_ms else [])

    def no_show(self, key):
        _, table, match = self.state.match(key)
        self.do(running.no_show, table.key, self.chance.choice(match.entrants))

    def leave(self, key):
        entrant = self.chance.choice(self.state.match(key)[2].entrants)
        status = self.chance.choice([WITHDRAWN, WITHDRAWN, DISQUALIFIED])
        if len(self.state.ready()) > 4:
            self.do(entering.set_status, entrant, status, "why")

    def come_back(self, key):
        entrants = self.state.teams or self.state.players
        if away := [id_ for id_, entrant in entrants.items() if entrant.status == WITHDRAWN]:
            self.do(entering.set_status, self.chance.choice(away), ACTIVE)

    def come_late(self, key):
        self.enter(2 if self.state.duplicate else 1)

    def correct(self, key):
        _, _, match = self.chance.choice(list(self.state.matches())[-12:])
        result = self.result(match.entrants) if self.chance.random() < 0.8 else None
        self.do(results.correct, match.key, result, "why", self.chance.choice(["keep", "replay"]))

    def pause(self, key):
        self.do(running.pause, self.state.paused_at_ms is None)

    def add_time(self, key):
        self.do(running.add_time, 2 * MINUTE_MS)

    def run_out_of_time(self, key):
        self.now_ms += 30 * MINUTE_MS
        self.do(duties.call_time, self.now_ms)


def facts(state):
    """What must never change of the report on this state."""
    shown = json.loads(export.to_json(report(state)))
    rounds = [
        pick(round_, "byes", "done", "starts_at_ms", "ends_at_ms", "time_called")
        | {"tables": [pick(t, "key", "entrants", "absent", "places") for t in round_["tables"]]}
        for round_ in shown["rounds"]
    ]
    return pick(shown, "standings", "bracket", "planned_rounds", "next_step") | {"rounds": rounds}


def pick(record, *names):
    return {name: record[name] for name in names}


def record(name, players, settings):
    """The whole log, and the facts after a third of it, two thirds, and all."""
    evening = Evening(name, players, settings)
    while not pairing.finished(evening.state):
        evening.step()
    state, stops = Tournament(), []
    for data in evening.log:
        apply(state, data)
        if state.length in [len(evening.log) * thirds // 3 for thirds in (1, 2, 3)]:
            stops.append({"length": state.length, "facts": facts(state)})
    return {"log": [base64.b64encode(data).decode() for data in evening.log], "stops": stops}


if __name__ == "__main__":
    recorded = {name: record(name, *event) for name, event in EVENTS.items()}
    path = Path(__file__).with_name("version-1.json.xz")
    path.write_bytes(lzma.compress(json.dumps(recorded).encode()))
