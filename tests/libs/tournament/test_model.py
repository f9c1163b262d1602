"""Every organizer's, arbiter's and player's step, thrown at an event in any order.

Beside the event runs a plain model, which counts each table's time and remembers its pauses and
calls. `MATCHLOG_MODEL_SEEDS=500` runs more evenings than the usual few of each format.
"""

import contextlib
import copy
import os
from collections import Counter

import pytest

from matchlog.core.errors import InputError
from matchlog.tournament import fold
from matchlog.tournament.commands import directing, registration, results, scheduling, timekeeping
from matchlog.tournament.concerned import concerned_players
from matchlog.tournament.reports.audiences import written_report
from matchlog.tournament.reports.export import to_json
from matchlog.tournament.reports.report import report
from matchlog.tournament.reports.rounds import calls, round_report
from matchlog.tournament.reports.whereabouts import last_tables, open_tables, outcome_kind
from matchlog.tournament.state import ACTIVE, DISQUALIFIED, WITHDRAWN, Entry
from matchlog.v1.log_pb2 import Person
from tests.libs.tournament.event import Event, Registration

SEEDS = range(int(os.environ.get("MATCHLOG_MODEL_SEEDS", "2")))
STEPS = 250
MINUTE_MS = 60_000
LIMIT_MS, NO_SHOW_MS = 20 * MINUTE_MS, 5 * MINUTE_MS
FORMATS = {
    "swiss": {"rounds": 5},
    "swiss-of-three-with-a-cut": {"rounds": 3, "table_size": 3, "top_cut": 4, "cut_table_size": 2},
    "swiss-series": {"rounds": 4, "best_of": 3, "check_in": True},
    "groups-with-a-cut": {"format": "round-robin", "groups": 2, "top_cut": 4, "cut_double": True},
    "single-elimination": {"format": "single-elimination", "best_of": 3},
    "double-elimination": {"format": "double-elimination"},
    "double-elimination-of-four": {"format": "double-elimination", "table_size": 4},
    "duplicate": {"format": "duplicate", "table_size": 2, "rounds": 5},
}


class Evening(Event):
    def __init__(self, seed, settings):
        self.all_paused, self.pages = False, {}
        self.held, self.calling, self.seated = set(), set(), set()
        """Keys of matches, and pairs of such a key and an entrant."""
        self.left_ms = {}
        """By table, for as long as it has a limit."""
        super().__init__(9, seed, round_limit_ms=LIMIT_MS, no_show_ms=NO_SHOW_MS, **settings)
        self.do(registration.check_in, list(self.state.players))

    def append(self, entry, **stamps):
        if super().append(entry, **stamps) is not None:
            before, self.pages = self.pages, own_pages(self.state)
            told = concerned_players(self.state, entry)
            changed = {id_ for id_, page in self.pages.items() if page != before.get(id_)}
            assert told is None or changed <= set(told), "a player's page changed unannounced"
        return entry

    def step(self):
        usual = [self.go_on] * 6 + [self.sit] * 8 + [self.finish] * 5 + [self.wait] * 3
        staff = [self.no_show, self.correct, self.pause, self.hold, self.answer, self.add_time]
        rare = [self.enter, self.remove, self.rename, self.excuse, self.change_status, self.swap]
        rare += [self.check_in, self.move, self.announce, self.call, self.stand_in, self.outage]
        with contextlib.suppress(InputError):
            self.chance.choice(usual + staff + rare)()
        self.serve()

    def pick(self, things):
        if not (things := list(things)):
            raise InputError("there is none to pick")
        return self.chance.choice(things)

    def a_match(self, live=True):
        opened = (found for found in self.state.matches() if found[2].match_id)
        return self.pick(found[1:] for found in opened if found[2].live or not live)

    def a_table(self):
        return self.pick([table for _, table in self.state.tables.values()][-10:])

    def tables_in_play(self):
        return [table for _, table in self.state.tables.values() if not table.done]

    def stands(self, table):
        return self.all_paused or table.live_match.key in self.held

    # The organizer

    def go_on(self):
        if self.all_paused:
            self.pause()
        elif not self.state.proposal:
            if self.state.duplicate:
                self.do(registration.draw_teams)
            self.do(directing.pair)
        else:
            self.do(directing.start, countdown_ms=0)
            self.left_ms |= {table.key: LIMIT_MS for table in self.state.rounds[-1].tables}

    def swap(self):
        self.do(directing.swap, self.pick(self.state.players), self.pick(self.state.players))

    def enter(self):
        self.do(registration.register, [Registration(name=self.chance.choice(["Kim", "Lee"]))])

    def remove(self):
        self.do(registration.remove, self.pick(list(self.state.players)[-2:]))

    def rename(self):
        self.do(registration.rename, self.pick([*self.state.players, *self.state.teams]), "Kim")

    def excuse(self):
        self.do(registration.excuse, self.pick(self.state.players), self.chance.random() < 0.7)

    def move(self):
        self.do(registration.join_team, self.pick(self.state.players), self.pick(["Team 1", ""]))

    def change_status(self):
        entrants = self.state.players | self.state.teams
        away = [id_ for id_, entrant in entrants.items() if entrant.status != ACTIVE]
        if len(away) > 1:
            self.do(registration.set_status, self.pick(away), ACTIVE)
            self.do(registration.come_back, self.pick(self.state.players))
        else:
            status = self.pick([WITHDRAWN, WITHDRAWN, DISQUALIFIED])
            self.do(registration.set_status, self.pick(entrants), status, "Why")

    # Arbiters

    def no_show(self):
        table = self.a_table()
        first, *others = self.chance.sample(table.entrants, self.pick([1, len(table.entrants)]))
        self.do(directing.no_show, table.key, first, "", others)

    def correct(self):
        table = self.a_table()
        match = self.pick(table.matches)
        result = self.at_random(match.entrants) if self.chance.random() < 0.7 else None
        entry = self.do(results.correct, match.key, result, "Why", self.pick(["keep", "replay"]))
        if entry.corrected.limit_ms and table.live_match and table.live_match.match_id:
            self.left_ms[table.key] = LIMIT_MS
        elif entry.corrected.limit_ms:
            self.left_ms.pop(table.key, None)

    def pause(self):
        self.all_paused = not self.all_paused
        self.do(directing.pause, self.all_paused)

    def hold(self):
        key = self.pick([*sorted(self.held), self.a_match()[1].key])
        self.held ^= {key}

    def answer(self):
        self.calling.remove(self.pick(sorted(self.calling)))

    def stand_in(self):
        _, match = self.a_match()
        observed = copy.copy(match.observed)
        observed.match = match.key
        observed.stand_ins.add(seat=0, person=Person(person_id="sam", name="Sam"))
        self.do(scheduling.observe, observed)

    def add_time(self):
        key = self.pick(["", self.a_table().key])
        self.do(directing.add_time, MINUTE_MS, "", key)
        for one in self.left_ms:
            self.left_ms[one] += MINUTE_MS * (key in ("", one) and self.left_ms[one] > 0)

    def announce(self):
        self.append(directing.announce("Pizza"))
        if self.chance.random() < 0.5:
            self.do(directing.retract)
            assert not [notice for notice in self.report.notices if notice.kind == "announced"]

    # Players

    def check_in(self):
        self.do(registration.check_in, [self.pick(self.state.players)], self.chance.random() < 0.8)

    def sit(self):
        _, match = self.a_match()
        self.seated |= {(match.key, one) for one in match.entrants if self.chance.random() < 0.8}

    def call(self):
        self.calling.add(self.a_match(live=False)[1].key)

    def finish(self):
        table, match = self.a_match()
        if match.begun and not self.stands(table):
            self.do(results.report_result, match.key, self.at_random(match.entrants))

    # Time

    def wait(self):
        passed_ms = self.chance.randrange(4 * MINUTE_MS)
        self.now_ms += passed_ms
        for table in self.tables_in_play():
            if table.key in self.left_ms and not self.stands(table):
                self.left_ms[table.key] -= passed_ms

    def outage(self):
        from_ms, self.now_ms = self.now_ms, self.now_ms + 30 * MINUTE_MS
        self.do(timekeeping.record_outage, from_ms, self.now_ms)
        assert self.do(timekeeping.record_outage, from_ms, self.now_ms) is None

    # The server

    def serve(self):
        for _ in range(20):
            length = self.state.length
            playing = self.tables_in_play()
            self.do(timekeeping.call_time, self.now_ms)
            for table in playing:
                assert table.time_called == (self.left_ms.get(table.key, 1) <= 0)
            for opening in self.pending.to_open:
                self.open(opening.key)
            for _, table, match in list(self.state.matches()):
                if match.match_id and (match.needs_staff or match.key in self.held | self.calling):
                    self.follow(table, match)
            if self.state.length == length:
                return
        raise AssertionError("the server never runs out of things to do")

    def open(self, key):
        _, table, _ = self.state.match(key)
        if table.replay_limit_ms:
            self.left_ms[table.key] = LIMIT_MS
        self.do(scheduling.opened, key, f"match-{key}")

    def follow(self, table, match):
        self.held -= set() if match.live else {match.key}
        paused_at_ms = self.now_ms if match.held_since_ms is None else match.held_since_ms
        observed = Entry.Observed(
            match=match.key,
            paused_at_ms=paused_at_ms if match.key in self.held else None,
            calling_seats=[0] * (match.key in self.calling),
            stand_ins=match.observed.stand_ins,
        )
        self.do(scheduling.observe, observed)
        self.do(scheduling.forfeit_deserted, match.key)
        late = {one for one in match.entrants if (match.key, one) not in self.seated}
        self.do(timekeeping.forfeit_late, match.key, late, self.now_ms)
        if match.live and not (late or self.stands(table)):
            self.do(scheduling.begun, match.key)
            if table.time_called:
                self.do(results.report_result, match.key, self.at_random(match.entrants))

    # What must hold

    def true_state(self, table):
        live = [match for match in table.matches if match.result is None and not match.cancelled]
        if any(match.key in self.calling for match in table.matches):
            return "called"
        if table.annulled:
            return "void"
        if not live:
            return (
                "finished"
                if any(m.result and not m.cancelled for m in table.matches)
                else "forfeited"
            )
        if self.all_paused or live[0].key in self.held:
            return "paused"
        return "playing" if live[0].begun else "waiting"

    def check(self):
        assert {call.match for call in calls(self.state)} == self.calling
        assert len(set(map(self.state.labels().get, self.state.players))) == len(self.state.players)
        for round_ in (round_report(self.state, one, 1, {}) for one in self.state.rounds):
            for table in (*round_.tables, *round_.annulled):
                assert table.state == self.true_state(self.state.table(table.key)[1])
                if not table.done:
                    self.check_clock(table)
        seats = Counter(
            one for t in self.tables_in_play() if t.live_match.match_id for one in t.present
        )
        assert max(seats.values(), default=1) == 1, "someone has two tables at once"
        for id_ in (*seats, *open_tables(self.state)):
            assert self.state.entrant(id_).status == ACTIVE, "someone who has left is waited for"

    def check_clock(self, table):
        is_stopped = self.stands(self.state.table(table.key)[1])
        assert (table.paused_at_ms is not None) == is_stopped
        now_ms = table.paused_at_ms if is_stopped else self.now_ms
        if (left_ms := self.left_ms.get(table.key)) is None:
            assert (table.ends_at_ms, table.matches[-1].match_id) == (None, "")
        elif left_ms > 0:
            assert table.ends_at_ms - now_ms == left_ms
        if table.forfeits_at_ms is not None and not is_stopped:
            assert table.forfeits_at_ms > now_ms


def own_pages(state):
    """What each player's own page says of their table."""
    seats, lasts = open_tables(state), last_tables(state)
    return {
        id_: (seats[id_][2].key, seats[id_][1].state, seats[id_][1].ends_at_ms)
        if id_ in seats
        else id_ in lasts and outcome_kind(player, lasts[id_][1])
        for id_, player in state.players.items()
    }


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", FORMATS)
def test_an_evening_stays_right_and_can_be_finished(name, seed):
    evening = Evening(seed, FORMATS[name])
    for number in range(STEPS):
        evening.step()
        evening.check()
        if number % 25 == 0:  # The standings are slow to work out.
            assert all(row.rank > 0 for row in evening.report.standings)

    copied, kept = evening.state.copy(), to_json(evening.report)
    assert to_json(report(fold(evening.log))) == kept
    assert written_report(evening.state, {"sam"}, to_json).count(b'"Sam"') == 0
    evening.do(directing.pause, False)
    if evening.state.duplicate:
        evening.do(registration.draw_teams)
    while tables := evening.tables_in_play():
        match = tables[0].live_match
        evening.do(results.report_result, match.key, evening.at_random(match.entrants))
    final = evening.play_out()
    assert final.next_step == "done"
    assert to_json(report(copied)) == kept, "a copy shares what has since changed"
    rounds = evening.state.rounds
    for number, round_ in enumerate(rounds, 1):
        for table in round_.tables:
            if table.node and not (table.bye or table.present or table.kept_order):
                later = (id_ for r in rounds[number:] for one in r.tables for id_ in one.entrants)
                assert table.absent.isdisjoint(later), "someone went on from an empty table"
