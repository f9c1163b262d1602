"""What each format promises, for every size of field."""

import contextlib
from collections import Counter
from itertools import combinations

import pytest

from matchlog.core import InputError
from matchlog.tournament import Tournament, apply, fold
from matchlog.tournament.commands import directing, registration, results
from matchlog.tournament.formats import bracket
from matchlog.tournament.formats.pairing import obstacle
from matchlog.tournament.formats.round_robin import berger
from matchlog.tournament.reports.report import report
from matchlog.tournament.state import ACTIVE, DISQUALIFIED, WITHDRAWN
from matchlog.v1.log_pb2 import Result
from tests.libs.tournament.event import Event, Registration, top_seed_wins, won_by
from tests.tools.benchmarks.pairing import pairing_seconds

FIELDS = range(2, 66)


def tables(final):
    return [table for round_ in final.rounds for table in round_.tables]


def meetings(final):
    return Counter(frozenset(p) for t in tables(final) for p in combinations(t.entrants, 2))


def played_out(size, **settings):
    """Plays an event with random results, and checks what holds in every format."""
    event = Event(size, seed=size, **settings)
    if event.state.duplicate:
        event.do(registration.draw_teams)
    final = event.play_out()
    everyone = {entrant.id for entrant in final.teams or final.players}
    for round_ in final.rounds:
        seated = [e for table in round_.tables for e in table.entrants] + round_.byes
        assert len(seated) == len(set(seated)), size
        assert round_.knockout or settings.get("groups") or set(seated) == everyone, size
    assert sorted(row.id for row in final.standings) == sorted(everyone), size
    ranks = [row.rank for row in final.standings]
    assert ranks == [ranks.index(rank) + 1 for rank in ranks], size
    assert final.next_step == "done", size
    return final


def test_berger_tables_for_six():
    rounds = [" ".join(f"{a + 1}-{b + 1}" for a, b in berger(6, r)) for r in range(5)]
    assert rounds == ["1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1"]


def test_a_round_robin_has_everyone_meet_once_on_even_sides():
    for size in (*range(2, 26), 64, 65):  # Its tables grow with the square of the field.
        final = played_out(size, format="round-robin")
        assert list(meetings(final).values()) == [1] * (size * (size - 1) // 2), size
        assert len(final.rounds) == final.planned_rounds == size - 1 + size % 2
        first = Counter(table.entrants[0] for table in tables(final))
        assert all(abs(2 * first[p.id] - (size - 1)) <= 1 for p in final.players), size


@pytest.mark.parametrize("table_size", [2, 3, 4])
def test_swiss_shares_byes_and_avoids_rematches(table_size):
    for size in FIELDS:
        final = played_out(size, format="swiss", table_size=table_size, rounds=3 * (table_size > 2))
        byes = Counter(e for round_ in final.rounds for e in round_.byes)
        assert set(byes.values()) <= {1}, size
        if table_size == 2 or size >= 2 * table_size**2:
            assert set(meetings(final).values()) == {1}, size
        if table_size > 2 and size > 5:
            assert not byes, size
            assert {len(t.entrants) for t in tables(final)} <= {table_size, table_size - 1}
        warned = any(round_.warnings for round_ in final.rounds)
        assert warned == (max(meetings(final).values()) > 1), size
        paid = sum(len(t.entrants) for t in tables(final)) + len(byes) * (1 + (table_size == 2))
        assert sum(r.points for r in final.standings) == pytest.approx(paid * (table_size - 1) / 2)


@pytest.mark.parametrize("table_size", [2, 3, 4])
@pytest.mark.parametrize(
    ("format_", "lives"), [("single-elimination", 1), ("double-elimination", 2)]
)
def test_a_knockout_puts_out_only_those_who_have_lost(format_, lives, table_size):
    for size in FIELDS:
        final = played_out(size, format=format_, table_size=table_size)
        losses = Counter()
        for table in tables(final):
            assert 2 <= len(table.entrants) <= table_size, size
            assert all(losses[entrant] < lives for entrant in table.entrants), size
            going_on = 1 if table.node in "FR" else table_size // 2
            losses.update(
                e for e, p in zip(table.entrants, table.places, strict=True) if p > going_on
            )
        winner, *others = final.standings
        assert (winner.rank, others[0].rank) == (1, 2), size
        assert losses[winner.id] < lives, size
        finalists = {
            e for t in tables(final) if t.node == "F" and table_size > 2 for e in t.entrants
        }
        assert all(losses[row.id] == lives for row in others if row.id not in finalists), size
        assert len(final.rounds) == final.planned_rounds, size


@pytest.mark.parametrize(
    "settings",
    [
        {"format": "swiss", "rounds": 2, "top_cut": 8, "cut_best_of": 3},
        {"format": "swiss", "rounds": 2, "top_cut": 10, "table_size": 4},
        {"format": "round-robin", "groups": 8, "top_cut": 16, "cut_double": True},
    ],
)
def test_a_cut_takes_as_many_as_it_should_and_they_rank_first(settings):
    for size in FIELDS:
        final = played_out(size, **settings)
        cut = {entrant for node in final.bracket for entrant in node.entrants}
        assert len(cut) == min(size, settings["top_cut"]), size
        assert {row.id for row in final.standings[: len(cut)]} == cut, size


def test_duplicate_pays_two_matchpoints_for_each_pair_of_teams():
    for size in FIELDS:
        final = played_out(size, format="duplicate", table_size=3)
        teams, sizes = len(final.teams), [len(team.members) for team in final.teams]
        assert sum(row.points for row in final.standings) == 3 * teams * (teams - 1), size
        assert sum(sizes) == size
        assert max(sizes) - min(sizes) <= 1


@pytest.mark.parametrize(
    "settings",
    [
        {"format": "swiss", "rounds": 4, "top_cut": 4},
        {"format": "swiss", "table_size": 4, "best_of": 2},
        {"format": "round-robin", "groups": 2, "top_cut": 3},
        {"format": "double-elimination", "best_of": 3},
        {"format": "double-elimination", "table_size": 4},
        {"format": "single-elimination", "table_size": 3},
        {"format": "duplicate"},
    ],
)
def test_a_chaotic_event_ends_and_its_log_folds_to_the_same_state(settings):
    for seed in range(12):
        event = Event(5 + seed, seed, **settings)
        if event.state.duplicate:
            event.do(registration.draw_teams)
        for _ in range(50):
            disturb(event)
            called = [seat.id for opening in event.pending.to_open for seat in opening.seats]
            assert len(called) == len(set(called)), seed
            assert all(not m.live or m is t.live_match for _, t, m in event.state.matches()), seed
        for id_ in [*event.state.players, *event.state.teams]:
            event.do(registration.set_status, id_, ACTIVE)
        final = event.play_out()
        assert report(fold(event.log)) == final, seed
        assert final.next_step == "done", seed
        for round_ in final.rounds:
            seated = [e for table in round_.tables for e in table.entrants] + round_.byes
            assert len(seated) == len(set(seated)), seed
        if final.bracket:
            assert all(len(set(node.entrants)) == len(node.entrants) for node in final.bracket)
            assert not any(f.working == "still in" for r in final.standings for f in r.figures), (
                seed
            )


@pytest.mark.parametrize("format_", ["swiss", "round-robin", "double-elimination", "duplicate"])
def test_an_entry_that_is_tried_on_a_copy_leaves_the_original_as_it_was(format_):
    for seed in range(5):
        players = [
            Registration(name=f"P{n}", team=f"T{n // 2}" * (format_ == "duplicate"))
            for n in range(8)
        ]
        event, state = Event(players, seed, format=format_), Tournament()
        for _ in range(40):
            with contextlib.suppress(InputError):
                disturb(event)
        assert len(event.log) > 10
        for data in event.log:
            before, trial = repr(state), state.copy()
            apply(trial, data)
            assert repr(state) == before
            apply(state, data)
            assert repr(trial) == repr(state)
        assert report(trial) == report(state)


def disturb(event):
    state, chance = event.state, event.chance
    matches = [(table, match) for _, table, match in state.matches() if not table.annulled]
    roll = chance.random()
    if roll < 0.1:
        id_ = chance.choice([*state.players, *state.teams])
        event.do(
            registration.set_status, id_, chance.choice([ACTIVE, WITHDRAWN, DISQUALIFIED]), "why"
        )
    elif roll < 0.14 and not state.seeds:
        event.do(registration.register, [Registration(name="Late")])
    elif roll < 0.3 and matches:
        table, match = chance.choice(matches)
        if match.live:
            event.do(directing.no_show, table.key, chance.choice(match.entrants))
        else:
            later = chance.choice(["keep", "replay"])
            event.do(results.correct, match.key, event.at_random(match.entrants), "why", later)
    elif not all(round_.done for round_ in state.rounds):
        for opening in event.pending.to_open:
            if chance.random() < 0.7:
                event.do(results.report_result, opening.key, event.at_random(opening.seats))
    elif not obstacle(state):
        event.do(directing.pair)
        first, *others = state.proposal.tables
        if others and others[0].node[:2] == first.node[:2] and state.settings.groups == 1:
            event.do(directing.swap, first.entrants[0], others[0].entrants[-1])
        event.do(directing.start)


@pytest.mark.parametrize(("size", "rounds"), [(5, 5), (6, 5), (7, 7), (8, 7), (10, 9)])
def test_a_swiss_as_long_as_a_round_robin_has_no_rematch_and_one_bye_each(size, rounds):
    for seed in range(20):
        final = Event(size, seed, rounds=rounds).play_out()
        assert set(meetings(final).values()) == {1}, seed
        byes = sorted(entrant for round_ in final.rounds for entrant in round_.byes)
        assert byes == sorted(player.id for player in final.players) * (size % 2), seed


def test_a_rematch_that_cannot_be_avoided_is_paired_with_a_warning():
    event = Event(4, rounds=4)
    for _ in range(3):
        assert not event.play_round().warnings
    event.do(directing.pair)
    proposal = event.report.proposal
    assert len(proposal.tables) == 2
    assert "No pairing without a rematch" in proposal.warnings[0]
    assert "meet again at table 1" in proposal.warnings[1]


def test_swiss_seats_equal_points_together_and_rotates_sides():
    event = Event(16, rounds=4)
    assert sorted(event.play_round(top_seed_wins).tables[0].entrants) == ["p1", "p9"]
    for _ in range(3):
        points = event.points
        assert all(
            len({points[e] for e in t.entrants}) == 1
            for t in event.play_round(top_seed_wins).tables
        )
    first = Counter(table.entrants[0] for table in tables(event.report))
    assert all(1 <= first[id_] <= 3 for id_ in event.state.players)


def test_sixteen_at_tables_of_four_play_three_rounds_without_a_rematch():
    for seed in range(5):
        assert set(meetings(Event(16, seed, table_size=4, rounds=3).play_out()).values()) == {1}


def test_seeds_meet_as_late_as_they_can_and_the_best_get_the_byes():
    final = Event(6, format="single-elimination").play_out(top_seed_wins)
    assert final.rounds[0].byes == ["p1", "p2"]
    pairs = ["".join(sorted(table.entrants)) for table in tables(final)]
    assert pairs == ["p4p5", "p3p6", "p1p4", "p2p3", "p1p2"]
    assert [row.rank for row in final.standings] == [1, 2, 3, 3, 5, 5]


@pytest.mark.parametrize(("grand_final", "finals"), [("p1", 1), ("p2", 2)])
def test_seven_in_a_double_elimination_play_the_final_twice_only_if_the_unbeaten_loses(
    grand_final, finals
):
    event = Event(7, format="double-elimination")
    while event.start().tables[0].node != "F":
        event.finish_round(top_seed_wins)
    final = event.play_out(lambda seats: won_by(grand_final, seats))
    assert final.rounds[1].byes == ["p5"]  # The loser whose rival would have lost to a bye.
    assert sum(table.node in "FR" for table in tables(final)) == finals
    assert final.standings[0].id == grand_final


def test_a_disqualified_player_forfeits_in_the_losers_bracket_too():
    event = Event(8, format="double-elimination")
    event.start()
    event.do(registration.set_status, "p1", DISQUALIFIED, "outside help")
    final = event.play_out(top_seed_wins)
    theirs = [table for table in tables(final) if "p1" in table.entrants]
    assert [(table.node[0], table.absent) for table in theirs] == [("W", ["p1"]), ("L", ["p1"])]
    assert (final.standings[0].id, final.standings[-1].id) == ("p2", "p1")


@pytest.mark.parametrize(
    ("groups", "cut"), [(2, 4), (3, 6), (4, 8), (5, 10), (8, 16), (2, 8), (4, 16)]
)
def test_group_mates_are_spread_apart_in_the_cut(groups, cut):
    for seed in range(6):
        event = Event(groups * 5, seed, format="round-robin", groups=groups, top_cut=cut)
        final = event.play_out()
        group_of = {e: n for n, group in enumerate(event.state.rounds[0].groups) for e in group}
        for node in final.bracket:
            if node.id != "F" and (cut == 2 * groups or node.level == 1):
                assert len({group_of[e] for e in node.entrants}) == len(node.entrants), seed


@pytest.mark.parametrize(
    ("size", "first"), [(22, [3, 3, 4, 4, 4, 4]), (23, [3] + [4] * 5), (24, [4] * 6)]
)
def test_tables_of_four_reach_a_final_table(size, first):
    final = Event(size, format="single-elimination", table_size=4).play_out(top_seed_wins)
    sizes = [[len(table.entrants) for table in round_.tables] for round_ in final.rounds]
    assert sizes == [first, [4, 4, 4], [3, 3], [4]]
    assert [row.id for row in final.standings[:2]] == ["p1", "p2"]


def test_a_tied_knockout_goes_to_the_higher_score_and_then_to_the_higher_seed():
    for scores, winner in (([1, 2], "p2"), ([2, 2], "p1")):
        event = Event(2, format="single-elimination")
        match = event.start().tables[0].matches[0]
        assert match.entrants == ("p1", "p2")
        event.do(results.report_result, match.key, Result(places=[1, 1], scores=scores))
        assert event.report.standings[0].id == winner


def test_a_series_changes_sides_and_stops_once_it_is_decided():
    table = (
        Event(2, format="single-elimination", best_of=5).play_out(top_seed_wins).rounds[0].tables[0]
    )
    assert [match.seats for match in table.matches] == [["p1", "p2"], ["p2", "p1"], ["p1", "p2"]]
    assert table.series == [3, 0]


def test_stored_logs_keep_their_bracket():
    def wiring(*shape):
        return "; ".join(
            " ".join([node.id, *(f"{source.node}#{source.position}" for source in node.sources)])
            for node in bracket.build(*shape)
        )

    assert wiring(4, 2, True) == (
        "W1.1 #0 #3; W1.2 #1 #2; W2.1 W1.1#0 W1.2#0; L1.1 W1.1#1 W1.2#1; L2.1 W2.1#1 L1.1#0;"
        " F W2.1#0 L2.1#0; R"
    )
    assert wiring(7, 4, False) == "W1.1 #0 #3 #4; W1.2 #1 #2 #5 #6; F W1.1#0 W1.2#0 W1.2#1 W1.1#1"


def test_the_benchmark_times_every_round():
    assert len(pairing_seconds(players=100, rounds=3)) == 3
