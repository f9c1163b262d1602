"""Rulings in the log, at exact match times."""

import pytest

from matchlog.core import InputError, find_game, open_table
from matchlog.log.audit import audit
from matchlog.log.history import History
from matchlog.log.record import BrokenLog
from matchlog.log.recorder import Recorder
from matchlog.log.transcript import to_script
from matchlog.script import run_script
from matchlog.v1.log_pb2 import Entry, Nothing, Person, Result, Ruling, TakeBack


class Refereed(Recorder):
    def append(self, entry):
        if entry.HasField("opened"):
            entry.opened.arbiters.append(Person(person_id="arbiter", name="Arbiter"))
        return super().append(entry)

    def rule(self, wall_ms, actor="arbiter", **kind):
        self.wait(wall_ms)
        entry = self.history.head.stamp(wall_ms)
        entry.MergeFrom(Entry(actor=actor, ruling=Ruling(name="Arbiter", reason="test", **kind)))
        return self.append(entry).entry

    def dig(self, wall_ms):
        legal = self.history.head.position.legal(0)
        return self.act(0, str(next(one for one in legal if "dig" in str(one))), wall_ms).entry


@pytest.fixture
def match():
    return Refereed(open_table(find_game("mine-map"), 1, {"turn_seconds": 30}), bytes(32))


def test_a_pause_stops_the_clock_and_refuses_actions(match):
    match.rule(10_000, hold=Nothing())
    refused = match.dig(500_000)
    assert (refused.refusal.code, refused.match_time_ms) == ("match/held", 10_000)
    assert match.rule(600_000, resume=Nothing()).deadline_ms == 30_000
    in_time = match.dig(619_999)
    assert (in_time.match_time_ms, in_time.HasField("refusal")) == (29_999, False)


def test_added_time_moves_the_deadline_and_cannot_be_a_script(match):
    added = match.rule(29_000, add_time_ms=15_000)
    assert added.deadline_ms == 45_000
    with pytest.raises(InputError, match=f"entry {added.index}: an arbiter adds time"):
        to_script(match.history)


def test_a_takeback_restores_the_position_and_the_time_then_left(match):
    first = match.dig(1000)
    then = match.history.head.position.state()
    match.dig(5000)
    back = match.rule(20_000, take_back=TakeBack(to_entry=first.index))
    assert back.deadline_ms == 20_000 + 30_000
    restored = match.history.head.position.state()
    assert [restored[key] for key in ("row", "seats", "deck")] == [
        then[key] for key in ("row", "seats", "deck")
    ]

    match.dig(22_000)
    script = to_script(audit(match.export().to_bytes()).history)
    assert [line.time_ms for line in script.lines] == [1000, 3000]
    assert run_script(script).position.state()["row"] == match.history.head.position.state()["row"]


def test_an_action_meant_for_the_position_before_a_takeback_is_late(match):
    first = match.dig(1000)
    seen = match.history.head.newest_update[0]
    match.rule(2000, take_back=TakeBack(to_entry=first.index - 1))
    assert match.act(0, "refresh", 2001, seen).entry.refusal.code == "match/late"


def test_a_takeback_can_deal_the_hidden_order_afresh(match):
    before = match.history.head.position.state()
    match.rule(1, take_back=TakeBack(to_entry=len(match.history) - 1, fresh_deal=b"x" * 32))
    after = match.history.head.position.state()
    assert after["row"] == before["row"]
    assert after["deck"] != before["deck"]
    assert sorted(after["deck"]) == sorted(before["deck"])


def test_a_long_chain_of_takebacks_can_be_read(match):
    for wall_ms in range(100):
        match.rule(wall_ms, take_back=TakeBack(to_entry=len(match.history) - 1))
    assert History.read(match.export().entries).at(99).length == 100


def test_a_result_ends_the_match_and_can_be_corrected(match):
    match.rule(1000, result=Result(places=[1], scores=[12], won=False))
    assert match.dig(2000).refusal.code == "match/over"
    match.rule(3000, result=Result(places=[1], scores=[30], won=True))
    info = audit(match.export().to_bytes()).history.head.info
    assert (info.result.won, info.sealed) == (True, False)


@pytest.mark.parametrize(
    ("kind", "problem"),
    [
        ({"actor": "person-0", "hold": Nothing()}, "no arbiter"),
        ({"actor": "organizer", "hold": Nothing()}, "no arbiter"),
        ({"resume": Nothing()}, "not paused"),
        ({"take_back": TakeBack(to_entry=0)}, "before the deal"),
        ({"take_back": TakeBack(to_entry=99)}, "no entry 99"),
        ({"result": Result(places=[2], scores=[0], won=False)}, "places start at 1"),
        ({"close_deal": Nothing()}, "no open shared deal"),
    ],
)
def test_a_ruling_that_cannot_be_made_breaks_the_log(match, kind, problem):
    with pytest.raises(BrokenLog, match=problem):
        match.rule(1000, **kind)
