"""Running an event: late-comers, no-shows, clocks, corrections and sealed deals."""

import pytest

from matchlog.core.errors import InputError, UnsupportedError
from matchlog.log.record import BrokenLog
from matchlog.tournament import apply, fold, stamp
from matchlog.tournament.commands import directing, registration, results, scheduling, timekeeping
from matchlog.tournament.reports.report import report
from matchlog.tournament.settings import Settings
from matchlog.tournament.state import ACTIVE, WITHDRAWN, Entry
from matchlog.v1.log_pb2 import Result
from tests.libs.tournament.event import Event, Registration, top_seed_wins, won_by


def begin_all(event):
    for opening in event.pending.to_open:
        event.do(scheduling.opened, opening.key, f"match-{opening.key}")
        event.do(scheduling.begun, opening.key)


def teams(*sizes, **settings):
    players = [Registration(name="A", team=f"T{t}") for t, n in enumerate(sizes) for _ in range(n)]
    return Event(players, format="duplicate", **settings)


def outcome(event):
    final = event.play_out(top_seed_wins)
    bracket = [(node.id, sorted(node.entrants), node.finish) for node in final.bracket]
    return bracket, final.standings


def test_a_result_counts_once_and_each_match_is_opened_and_closed_once():
    event = Event(2)
    event.start()
    (opening,) = event.pending.to_open
    begin_all(event)
    assert not event.pending.to_open
    assert event.do(results.report_result, opening.key, Result(places=[1, 2]))
    assert event.do(results.report_result, opening.key, Result(places=[2, 1])) is None
    assert event.points == {"p1": 1, "p2": 0}
    assert event.do(scheduling.closed, opening.key)
    assert event.do(scheduling.closed, opening.key) is None
    assert event.pending == scheduling.PendingWork()


def test_the_log_is_chained_and_remembers_requests():
    event = Event(4)
    event.append(directing.announce("Pizza"), actor="ana", request_id="r1", actor_name="Ana")
    event.play_round()
    assert fold(event.log).requests == {("ana", "r1"): b""}
    assert [(n.by, n.text) for n in event.report.notices] == [("Ana", "Pizza")]
    with pytest.raises(BrokenLog, match="entry 3"):
        fold([data.replace(b"Pizza", b"Pasta") for data in event.log])
    with pytest.raises(UnsupportedError, match="newer version"):
        apply(event.state, stamp(event.state, Entry(), 0))


def test_the_public_sees_the_past_and_no_proposal():
    event = Event(4)
    event.start()
    event.now_ms = 60_000
    event.finish_round()
    event.do(directing.pair)
    assert not report(fold(event.log, until_ms=59_999)).rounds[0].done
    assert event.report.proposal
    assert report(event.state, staff=False).proposal is None


def test_only_those_who_checked_in_are_paired_and_a_late_comer_is_pointed_out():
    event = Event(4, check_in=True)
    with pytest.raises(InputError, match="at least 2 players who have checked in"):
        event.do(directing.pair)
    event.do(registration.check_in, ["p1", "p3"])
    event.do(directing.pair)
    event.do(registration.check_in, ["p4"])
    assert [table.entrants for table in event.report.proposal.tables] == [["p1", "p3"]]
    assert "P4 came after these pairings" in event.report.proposal.warnings[0]


def test_the_swapped_pairings_are_the_ones_played():
    event = Event(5)
    event.do(directing.pair)
    event.do(directing.swap, "p1", "p5")
    event.do(directing.start)
    (round_,) = report(fold(event.log)).rounds
    assert ([t.entrants for t in round_.tables], round_.byes) == (
        [["p5", "p3"], ["p4", "p2"]],
        ["p1"],
    )


@pytest.mark.parametrize("size", [6, 7])
def test_a_round_robin_makes_up_for_a_swap_and_a_late_entry(size):
    event = Event(size, format="round-robin")
    event.do(directing.pair)
    event.do(directing.swap, "p2", "p3")
    event.do(directing.start)
    event.finish_round()
    event.do(registration.register, [Registration(name="Late")])
    assert [row.played for row in event.play_out().standings] == [size] * (size + 1)


def test_leaving_and_joining_again_earns_no_points():
    event = Event(5, rounds=4)
    event.start()
    event.do(registration.set_status, "p4", WITHDRAWN)
    event.finish_round(top_seed_wins)
    event.play_round(top_seed_wins)
    with pytest.raises(InputError, match="already entered"):
        event.do(registration.register, [Registration(name="New name", person_id="u4")])
    event.do(registration.set_status, "p4", ACTIVE)
    assert event.points["p4"] == 0
    final = event.play_out(lambda seats: won_by(min(set(seats) - {"p4"}), seats))
    assert all("p4" not in round_.byes for round_ in final.rounds)
    assert event.points["p4"] == 0


def test_a_no_show_leaves_the_others_a_new_match_and_can_be_taken_back():
    event = Event(4, table_size=4, rounds=1)
    table = event.start().tables[0]
    first = table.matches[0]
    event.do(scheduling.opened, first.key, "m")
    event.do(directing.no_show, table.key, "p1")
    assert first.cancelled
    assert {seat.id for seat in event.pending.to_open[0].seats} == {"p2", "p3", "p4"}
    event.finish_round(top_seed_wins)
    assert event.points == {"p2": 3, "p3": 2, "p4": 1, "p1": 0}
    event.do(results.correct, first.key, top_seed_wins(first.entrants), "they did play")
    assert event.points == {"p1": 3, "p2": 2, "p3": 1, "p4": 0}


def test_leaving_in_the_middle_of_a_game_resigns_one_seat():
    event = Event(3, table_size=3, rounds=1)
    match = event.start().tables[0].matches[0]
    begin_all(event)
    event.do(registration.set_status, "p1", WITHDRAWN)
    assert match.live
    event.do(results.report_result, match.key, top_seed_wins(match.entrants))
    assert event.points == {"p2": 2, "p3": 1, "p1": 0}


def test_time_is_called_after_pauses_and_added_time_and_ends_a_series():
    event = Event(2, best_of=3, rounds=2, round_limit_ms=60_000)
    assert event.report.estimate_ms == 2 * (60_000 + 180_000)
    match = event.start().tables[0].matches[0]
    begin_all(event)
    event.now_ms = 10_000
    event.do(directing.pause)
    assert event.do(timekeeping.call_time, 99_000) is None
    event.now_ms = 30_000
    event.do(directing.pause, False)
    event.do(directing.add_time, 5_000)
    assert set(timekeeping.times_up(event.state)) == {85_000}
    assert event.do(timekeeping.call_time, 84_999) is None
    event.do(timekeeping.call_time, 85_000)
    assert (event.state.rounds[0].time_called, match.live) == (True, True)
    event.do(results.report_result, match.key, Result(places=[2, 1]))
    assert (event.report.next_step, event.points["p2"]) == ("pair", 1)


@pytest.mark.parametrize("rounds_later", [0, 1, 2])
@pytest.mark.parametrize(
    "settings",
    [
        {"format": "swiss", "rounds": 3, "top_cut": 4},
        {"format": "round-robin", "top_cut": 4},
        {"format": "single-elimination"},
        {"format": "double-elimination"},
        {"format": "double-elimination", "table_size": 4},
    ],
)
def test_a_correction_gives_what_the_right_result_would_have(settings, rounds_later):
    def upset(seats):
        return Result(places=[len(seats) + 1 - place for place in top_seed_wins(seats).places])

    right, wrong = Event(8, **settings), Event(8, **settings)
    for event, decide in ((right, upset), (wrong, top_seed_wins)):
        match = event.start().tables[0].matches[0]
        event.do(results.report_result, match.key, decide(match.entrants))
        event.finish_round(top_seed_wins)
    for _ in range(rounds_later):
        wrong.play_round(top_seed_wins)
    ruling = match.key, upset(match.entrants), "entered the wrong way round"
    if rounds_later and settings["format"] != "round-robin":
        with pytest.raises(results.LaterPlayBegun):
            wrong.do(results.correct, *ruling)
        wrong.do(results.correct, *ruling, later="replay")
        assert "are annulled" in wrong.report.notices[-1].consequence
    else:
        wrong.do(results.correct, *ruling)
    assert outcome(wrong) == outcome(right)


def test_a_correction_puts_at_stake_only_the_tables_that_it_touches_and_they_can_be_kept():
    event = Event(8, format="single-elimination")
    match = event.play_round(top_seed_wins).tables[0].matches[0]
    semi_final = event.start().tables[0]
    event.do(results.correct, match.key, Result(places=[1, 2], scores=[5, 0]), "only the score")
    with pytest.raises(results.LaterPlayBegun) as question:
        event.do(results.correct, match.key, won_by("p8", match.entrants), "misread")
    assert question.value.tables == [semi_final.key]
    event.do(results.correct, match.key, won_by("p8", match.entrants), "misread", "keep")
    assert event.play_out(top_seed_wins).standings[0].id == "p1"
    assert event.report.rounds[0].tables[0].matches[0].places == [2, 1]


def test_a_correction_can_end_a_series_sooner_or_open_it_again():
    event = Event(2, format="single-elimination", best_of=3)
    table = event.play_round(top_seed_wins).tables[0]
    second = table.matches[1]
    event.do(results.correct, second.key, won_by("p2", second.entrants), "misread")
    assert len(event.pending.to_open) == 1
    event.do(results.correct, second.key, won_by("p1", second.entrants), "it was right")
    assert event.report.next_step == "done"


def test_a_deal_is_shared_and_stays_sealed_until_every_team_is_through():
    event = teams(2, 2, 2, 2)
    round_ = event.start()
    openings = event.pending.to_open
    assert len({(opening.deal_seed, opening.starts_at_ms) for opening in openings}) == 1
    begin_all(event)
    event.do(results.report_result, openings[0].key, Result(rank=[7], scores=[7, 7]))
    event.do(results.report_result, openings[1].key, Result(rank=[9], scores=[9, 9]))
    event.do(directing.no_show, round_.tables[2].key, "t3")
    shown = event.report.rounds[0]
    assert (shown.sealed, shown.boards_public, shown.tables[0].matches[0].scores) == (
        True,
        False,
        [],
    )
    assert not event.state.rounds[0].deal_closed
    assert set(event.points.values()) == {0}
    event.do(registration.set_status, "t4", WITHDRAWN)
    assert event.state.rounds[0].deal_closed
    assert event.points == {"t2": 6, "t1": 4, "t3": 0, "t4": 0}
    with pytest.raises(InputError, match="cannot be replayed"):
        event.do(results.correct, openings[0].key, None, "again")
    assert event.start().deal_seed not in (round_.deal_seed, event.state.seed)


def test_a_players_randomness_changes_the_deal():
    def deal(randomness):
        event = teams(2, 2)
        event.do(registration.check_in, ["p1"], randomness=randomness)
        return event.start().deal_seed

    assert deal(b"a") == deal(b"a") != deal(b"b")


def test_boards_are_shown_only_once_all_teams_have_begun():
    event = teams(2, 2, show_boards=True)
    event.start()
    assert not event.report.rounds[0].boards_public
    begin_all(event)
    assert event.report.rounds[0].boards_public


@pytest.mark.parametrize(("by_size", "points"), [(False, [0, 2, 4, 6]), (True, [0, 2, 0, 2])])
def test_unequal_teams_draw_a_warning_or_are_ranked_by_size(by_size, points):
    event = teams(2, 2, 3, 3, rounds=1, rank_by_size=by_size)
    assert bool(event.report.warnings) != by_size
    event.play_out(lambda seats: Result(rank=[int(seats[0][1:])]))
    assert [event.points[f"t{n}"] for n in range(1, 5)] == points


def test_a_refused_command_names_its_cause():
    event = Event(4, format="single-elimination")
    key = event.start().tables[0].matches[0].key
    for words, command, *arguments in [
        ("still to come from 2", directing.pair),
        ("pair the round first", directing.start),
        ("no match '9-9-9'", results.report_result, "9-9-9", Result()),
        ("a place from 1 to 2", results.report_result, key, Result(places=[1, 3])),
        ("needs a reason", results.correct, key, None, " "),
        ("knockout has begun", registration.register, [Registration(name="Late")]),
        ("so format.* can no longer change", registration.configure, Settings(game="volt")),
        ("only a duplicate event", registration.draw_teams),
        ("already plays here", registration.link, "p1", "u2"),
    ]:
        with pytest.raises(InputError, match=words):
            event.do(command, *arguments)
    with pytest.raises(InputError, match="'T0' would have 5 players"):
        teams(5, 2)
