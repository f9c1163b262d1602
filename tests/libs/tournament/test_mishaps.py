"""Clocks, forfeits and changes to the list of players, case by case."""

import pytest

from matchlog.core.errors import InputError
from matchlog.tournament.commands import directing, registration, results, scheduling, timekeeping
from matchlog.tournament.settings import Settings
from matchlog.tournament.state import WITHDRAWN, Entry
from tests.libs.tournament.event import Event, Registration, top_seed_wins


def opened_round(event):
    tables = event.start().tables
    for opening in event.pending.to_open:
        event.do(scheduling.opened, opening.key, f"match-{opening.key}")
    return tables


def observe(event, table, **facts):
    return event.do(scheduling.observe, Entry.Observed(match=table.matches[-1].key, **facts))


def test_a_paused_table_plays_on_past_its_rounds_limit():
    event = Event(4, round_limit_ms=60_000)
    paused, other = opened_round(event)
    event.now_ms = 50_000
    observe(event, paused, paused_at_ms=40_000)
    event.now_ms = 90_000
    event.do(timekeeping.call_time, event.now_ms)
    assert (paused.time_called, other.time_called, paused.state) == (False, True, "paused")
    observe(event, paused)
    event.do(directing.add_time, 5_000, "", paused.key)
    assert list(timekeeping.times_up(event.state)) == [115_000]
    with pytest.raises(InputError, match="that table has no clock running"):
        event.do(directing.add_time, 5_000, "", other.key)
    event.do(timekeeping.call_time, 115_000)
    assert paused.time_called


def test_added_time_is_also_time_to_sit_down():
    event = Event(4, no_show_ms=60_000)
    one, other = opened_round(event)
    event.do(directing.add_time, 5_000, "", one.key)
    assert list(map(timekeeping.forfeits_at_ms, (one, other))) == [65_000, 60_000]


def test_an_outage_gives_back_only_the_time_that_a_clock_had_counted():
    event = Event(4, round_limit_ms=60_000)
    event.now_ms = 10_000
    paused, other = opened_round(event)
    event.now_ms = 20_000
    observe(event, paused, paused_at_ms=20_000)
    assert event.do(timekeeping.record_outage, 1_000, 9_000) is None
    event.do(timekeeping.record_outage, 15_000, 45_000)
    assert (paused.ends_at_ms, other.ends_at_ms) == (75_000, 100_000)


def test_a_reader_that_is_behind_does_not_take_back_an_observation():
    event = Event(2)
    [table] = opened_round(event)
    observe(event, table, entry=5, calling_seats=[1])
    assert observe(event, table, entry=4) is None
    assert observe(event, table, entry=9, calling_seats=[1]) is None
    assert table.state == "called"


def test_those_who_came_share_first_place_when_time_runs_out_on_an_empty_seat():
    event = Event(3, table_size=3, rounds=1, round_limit_ms=60_000)
    [table] = opened_round(event)
    event.do(timekeeping.forfeit_late, table.matches[0].key, {"p2"}, 60_000)
    assert (table.state, table.places()) == ("forfeited", {"p1": 1, "p2": 3, "p3": 1})


def test_those_who_must_sit_down_again_have_a_minute_for_it():
    event = Event(3, table_size=3, rounds=1, round_limit_ms=600_000)
    [table] = opened_round(event)
    event.now_ms = 590_000
    event.do(directing.no_show, table.key, "p2")
    event.do(scheduling.opened, table.matches[-1].key, "again")
    assert timekeeping.forfeits_at_ms(table) == 650_000


def test_a_match_that_is_opened_after_its_limit_leaves_time_to_sit_down():
    event = Event(2, round_limit_ms=600_000)
    [table] = event.start().tables
    event.now_ms = 700_000
    event.do(scheduling.opened, table.matches[0].key, "late")
    assert timekeeping.forfeits_at_ms(table) == 760_000


def test_a_match_that_is_played_again_has_no_limit_once_the_event_has_none():
    event = Event(2, round_limit_ms=60_000)
    [table] = opened_round(event)
    event.do(timekeeping.call_time, 60_000)
    event.do(registration.configure, Settings(game="volt"))
    event.do(results.correct, table.matches[0].key, None, "Wrong options")
    event.do(scheduling.opened, table.matches[-1].key, "again")
    assert (table.time_called, timekeeping.forfeits_at_ms(table)) == (False, None)


def test_a_match_that_is_played_again_after_time_gets_a_whole_limit():
    event = Event(2, round_limit_ms=60_000)
    [table] = opened_round(event)
    event.do(timekeeping.call_time, 60_000)
    event.do(results.correct, table.matches[0].key, None, "Wrong options")
    event.now_ms = 100_000
    event.do(scheduling.opened, table.matches[-1].key, "again")
    assert list(timekeeping.times_up(event.state)) == [160_000]


def test_the_second_absentee_forfeits_too_until_the_bracket_has_gone_on():
    event = Event(8, format="single-elimination")
    one, two, *_ = event.start().tables
    for table in (one, two):
        event.do(directing.no_show, table.key, table.entrants[0])
    event.finish_round(top_seed_wins)
    event.do(directing.pair)
    event.do(directing.no_show, one.key, one.entrants[1])
    assert (one.present, event.report.proposal) == ([], None)
    assert event.report.discarded == "The pairings were discarded, because a result changed."
    event.start()
    with pytest.raises(InputError, match="the bracket has gone on"):
        event.do(directing.no_show, two.key, two.entrants[1])


def test_a_bye_alone_is_not_offered_as_a_round_while_tables_play():
    event = Event(6, format="double-elimination")
    empty = event.start().tables[1]
    event.do(directing.no_show, empty.key, empty.entrants[0], "", empty.entrants[1:])
    event.finish_round(top_seed_wins)
    event.start()
    with pytest.raises(InputError, match="results are still to come"):
        event.do(directing.pair)


def test_the_organizer_is_told_of_a_late_arrival_and_of_a_discarded_proposal():
    event = Event(4)
    event.do(directing.pair)
    event.do(registration.register, [Registration(name="Late")])
    assert event.report.proposal.left_out == ["p5"]
    event.do(registration.remove, "p5")
    assert event.report.proposal.left_out == []
    event.do(registration.set_status, "p2", WITHDRAWN)
    assert "because P2 is no longer playing" in event.report.discarded
    event.do(registration.remove, "p2")
    assert event.report.notices == []
    event.do(directing.pair)
    assert event.report.discarded == ""


def test_one_announcement_or_all_can_be_retracted():
    event = Event(2)
    for text in "abc":
        event.append(directing.announce(text))
    event.do(directing.retract, [event.report.notices[1].index])
    assert [notice.text for notice in event.report.notices] == ["a", "c"]
    event.do(directing.retract)
    assert (event.report.notices, event.do(directing.retract)) == ([], None)


def test_a_requested_bye_lasts_for_one_round():
    event = Event(4, rounds=2)
    event.do(registration.excuse, "p3")
    event.play_round(top_seed_wins)
    assert (event.report.rounds[0].requested_byes, event.points["p3"]) == (["p3"], 0.5)
    event.play_round(top_seed_wins)
    assert event.report.rounds[1].byes == []
    with pytest.raises(InputError, match="only while a Swiss round is to come"):
        event.do(registration.excuse, "p3")


def test_a_new_name_is_checked_as_any_other_is():
    event = Event([Registration(name="A", team=team) for team in "XY"], format="duplicate")
    for id_, name, words in [("t1", "y", "a team 'Y' already"), ("p1", "Organizer", "Organizer")]:
        with pytest.raises(InputError, match=words):
            event.do(registration.rename, id_, name)
    event.do(registration.rename, "p1", " Ana ")
    assert [player.label for player in event.report.players] == ["Ana", "A"]
