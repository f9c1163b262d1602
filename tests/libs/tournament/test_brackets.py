"""Brackets with places that nobody takes, and how late the losers' side has a rematch."""

import random
from itertools import combinations

import pytest

from matchlog.tournament import fold
from matchlog.tournament.commands import registration, results
from matchlog.tournament.formats import bracket, pairing, version_1
from matchlog.tournament.reports.report import report
from matchlog.tournament.state import WITHDRAWN
from tests.libs.tournament.crosstable import figures, forfeit
from tests.libs.tournament.event import Event, top_seed_wins, won_by


def single(players, **settings):
    return Event(players, format="single-elimination", **settings)


def double(players, **settings):
    return Event(players, format="double-elimination", **settings)


def reach(event, node):
    """Plays until this node's table has started."""
    while True:
        event.finish_round(top_seed_wins)
        for table in event.start().tables:
            if table.node == node:
                return table


def desert(event, node):
    table = reach(event, node)
    forfeit(event, table, *table.entrants)
    return table


def ranks(event):
    """Plays to the end, and gives the ranks by seed."""
    final = event.play_out(top_seed_wins)
    by_id = {row.id: row.rank for row in final.standings}
    return [by_id[id_] for id_ in event.state.players]


def nodes(event):
    return {node.id: node for node in event.report.bracket}


def test_when_both_stay_away_neither_goes_on_and_the_next_table_is_a_bye():
    event = single(8)
    desert(event, "W1.1")
    assert ranks(event) == [4, 1, 3, 2, 4, 4, 4, 4]
    assert event.report.rounds[1].byes == ["p4"]
    assert figures(event, "knockout")["p1"].working == "Quarter-final: forfeited"


def test_the_report_puts_neither_of_them_first():
    event = single(4)
    desert(event, "W1.1")
    assert event.report.rounds[0].tables[0].places == [2, 2]
    assert (nodes(event)["W1.1"].finish, nodes(event)["F"].entrants) == ([], [None])


def test_a_table_that_nobody_reaches_is_skipped():
    event = single(8)
    for table in event.start().tables[:2]:
        forfeit(event, table, *table.entrants)
    assert ranks(event) == [3, 1, 2, 3, 3, 3, 3, 3]
    assert nodes(event)["W2.1"].entrants == []
    assert event.report.rounds[2].byes == ["p2"]


def test_a_final_that_both_forfeit_leaves_no_champion():
    event = single(4)
    desert(event, "F")
    assert ranks(event) == [2, 2, 3, 3]


def test_an_event_that_everyone_forfeits_ends_there():
    event = double(4)
    for table in event.start().tables:
        forfeit(event, table, *table.entrants)
    assert ranks(event) == [2, 2, 2, 2]
    assert (len(event.state.rounds), event.report.planned_rounds) == (1, 1)


def test_one_who_has_left_does_not_win_by_a_bye_in_the_final():
    event = single(4)
    desert(event, "W1.1")
    event.finish_round(top_seed_wins)
    event.do(registration.set_status, "p2", WITHDRAWN)
    assert ranks(event) == [2, 2, 2, 2]


def test_two_who_forfeit_the_winners_final_are_out_and_the_losers_champion_wins():
    event = double(4)
    desert(event, "W2.1")
    assert ranks(event) == [2, 2, 1, 4]
    assert "R" not in nodes(event)


def test_a_grand_final_that_both_forfeit_has_no_reset():
    event = double(4)
    desert(event, "F")
    assert ranks(event) == [2, 2, 3, 4]
    assert "R" not in nodes(event)


def test_the_unbeaten_finalist_who_forfeits_has_the_reset_left():
    event = double(4)
    forfeit(event, reach(event, "F"), "p1")
    desert(event, "R")
    assert ranks(event) == [2, 2, 3, 4]


@pytest.mark.parametrize(("absent", "going_on"), [(2, 2), (3, 1), (4, 0)])
def test_only_those_who_came_go_on_from_a_table_of_four(absent, going_on):
    event = single(8, table_size=4)
    table = event.start().tables[0]
    forfeit(event, table, *table.entrants[:absent])
    final = event.play_out(top_seed_wins).rounds[1].tables[0]
    assert len(final.entrants) == 2 + going_on
    assert table.absent.isdisjoint(final.entrants)


@pytest.mark.parametrize(("later", "champion"), [("replay", "p1"), ("keep", "p2")])
def test_correcting_a_double_forfeit_reaches_the_bye_that_came_of_it(later, champion):
    event = single(4)
    match = desert(event, "W1.1").matches[0]
    event.play_out(top_seed_wins)
    with pytest.raises(results.LaterPlayBegun):
        results.correct(event.state, match.key, won_by("p1", match.entrants), "they did play")
    event.do(results.correct, match.key, won_by("p1", match.entrants), "they did play", later)
    assert event.play_out(top_seed_wins).standings[0].id == champion


def play_with_absentees(event, chance):
    for table in event.start().tables:
        if not table.bye and chance.random() < 0.4:
            count = chance.choice([1, len(table.entrants) - 1, len(table.entrants)])
            forfeit(event, table, *chance.sample(table.entrants, count))
    event.finish_round()


@pytest.mark.parametrize("table_size", [2, 3, 4])
@pytest.mark.parametrize("knockout", [single, double])
def test_whoever_stays_away_the_bracket_ends_and_no_absentee_goes_on(knockout, table_size):
    for seed in range(20):
        event, chance = knockout(2 + seed, table_size=table_size), random.Random(seed)
        while not pairing.finished(event.state):
            play_with_absentees(event, chance)
            played = [match for _, table, match in event.state.matches() if not table.annulled]
            if played and chance.random() < 0.3:
                match = chance.choice(played)
                result = event.at_random(match.entrants)
                event.do(results.correct, match.key, result, "why", "replay")
                event.finish_round()
        final, by_id = event.report, nodes(event)
        tables = {table.node: table for round_ in event.state.rounds for table in round_.tables}
        for node in (node for node in final.bracket if node.id != "R"):
            seats = [e for id_, p in node.sources if id_ for e in by_id[id_].finish[p : p + 1]]
            assert not node.sources[0][0] or set(node.entrants) >= set(seats), seed
            assert len(node.entrants) == len(seats) + sum(not id_ for id_, _ in node.sources), seed
            going_on = node.finish[: 1 if node.id == "F" else table_size // 2]
            assert not going_on or tables[node.id].absent.isdisjoint(going_on), seed
        champions = [row.id for row in final.standings if row.rank == 1]
        assert champions == final.bracket[-1].finish[:1], seed
        assert all(row.figures[0].working != "still in" for row in final.standings), seed
        assert final.planned_rounds == len(final.rounds), seed
        assert report(fold(event.log)) == final, seed


def first_rematch(built):
    """The first losers' round in which two who have met can meet again.

    They met at a winners' table, where one lost, and the other lost further along the same path.
    """
    onward = {source: node for node in built for source in node.sources}

    def path(source):
        while (node := onward.get(source)) and node.side != bracket.FINAL:
            yield node
            source = bracket.SeatSource(node.id, 0)

    def losers_path(node):
        return {(one.level, one.id) for one in path(bracket.SeatSource(node.id, 1))}

    return min(
        min(losers_path(one) & losers_path(other))[0]
        for first in built
        if first.side == bracket.WINNERS and first.level == 1
        for one, other in combinations([first, *path(bracket.SeatSource(first.id, 0))], 2)
        if len(one.sources) == 2
    )


def latest_possible(built):
    """The losers of one path must be kept apart, and that takes a table for each of them."""
    rounds = max(node.level for node in built if node.side == bracket.WINNERS)
    for level in range(1, 2 * rounds):
        dropped, tables = level // 2 + 1, 2 ** (rounds - 1 - (level + 1) // 2)
        if dropped > tables:
            return level
    raise AssertionError("the losers' final is always a possible rematch")


@pytest.mark.parametrize(("size", "round_"), [(8, 3), (16, 4), (32, 5), (64, 7), (128, 8)])
def test_the_first_possible_rematch_on_the_losers_side(size, round_):
    assert first_rematch(bracket.build(size, 2, True)) == round_


def test_no_bracket_could_have_its_first_rematch_later():
    for size in [*range(3, 66), 100, 256]:
        built = bracket.build(size, 2, True)
        assert first_rematch(built) == latest_possible(built), size


@pytest.mark.parametrize("size", [32, 64])
def test_version_1_keeps_its_earlier_rematches(size):
    assert first_rematch(bracket.build(size, 2, True, version_1.drop_order)) == 4


def test_a_new_event_is_played_on_that_bracket():
    for seed in range(3):
        event, met = double(32, seed=seed), set()
        for table in (table for round_ in event.play_out().rounds for table in round_.tables):
            pair = frozenset(table.entrants)
            assert pair not in met or table.node[:2] not in ("L1", "L2", "L3", "L4"), seed
            met.add(pair)
    assert nodes(event)["L4.1"].sources == [("W3.2", 1), ("L3.1", 0)]
