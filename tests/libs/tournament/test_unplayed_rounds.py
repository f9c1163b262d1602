"""What forfeits, byes and missed rounds do to points and tie-breaks."""

import random
from fractions import Fraction
from statistics import mean

import pytest

from matchlog.core import InputError
from matchlog.tournament.commands import directing, registration, results
from matchlog.tournament.formats import pairing
from matchlog.tournament.state import WITHDRAWN
from matchlog.v1.log_pb2 import Result
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from tests.libs.tournament.crosstable import figures, forfeit, play, values
from tests.libs.tournament.event import Event, Registration, top_seed_wins

DRAWN = Result(places=[1, 1])


@pytest.mark.parametrize("format_", ["swiss", "round-robin"])
def test_a_table_where_both_stay_away_pays_nothing(format_):
    event = Event(2, format=format_, points_by_place=[3, 1])
    forfeit(event, event.start().tables[0], "p1", "p2")
    assert event.points == {"p1": 0, "p2": 0}
    assert figures(event, "points")["p2"].working == "0 (round 1: forfeited)"
    assert event.report.next_step == "done"


def test_in_a_round_robin_a_leaver_counts_the_same_whether_played_or_not():
    event = Event(4, format="round-robin")
    event.play_round(top_seed_wins)
    event.do(registration.set_status, "p4", WITHDRAWN)
    event.play_out(lambda seats: DRAWN if set(seats) == {"p1", "p2"} else top_seed_wins(seats))
    assert values(event, "points") == [2.5, 2.5, 1, 0]
    assert values(event, "sonneborn-berger") == [2.25, 2.25, 0, 0]
    working = figures(event, "sonneborn-berger")["p2"].working
    assert working == "1 (P3) + 1.25 (P1 2.5 × 1/2) + 0 (P4)"


def test_a_forfeit_is_their_game_in_a_round_robin_but_not_in_a_swiss():
    rounds = "1>2 3>4", "3>(1) 2>4", "2>3 1>4"
    round_robin = play(Event(4, format="round-robin"), *rounds)
    assert values(round_robin, "head-to-head") == [1, 1, 1, 0]
    assert figures(round_robin, "head-to-head")["p1"].working == "1 (P2) + 0 (P3)"
    swiss = play(Event(4, tie_breaks=["head-to-head"]), *rounds)
    assert figures(swiss, "head-to-head")["p1"].working == "those who are tied have not all met"


def test_two_who_both_forfeit_in_a_round_robin_have_met_and_take_nothing():
    event = play(Event(2, format="round-robin"), "(1)=(2)")
    assert figures(event, "head-to-head")["p1"].working == "0 (P2)"


def eventful_swiss():
    """5 comes late, 4 leaves, 6 forfeits and then leaves, and 2 asks for a bye."""
    return play(Event(6), "1>4 2>6 3", "1>3 4>(6) 2h 5", "1=2 3>5", "1>(5) 2>3")


def test_each_kind_of_unplayed_round_in_a_swiss():
    event = eventful_swiss()
    assert values(event, "points") == [3.5, 3, 2, 1, 1, 0]
    # To their rivals, 4 has 1 + 1 and 6 has 0 + 1. The forfeit of 5 is not adjusted.
    assert values(event, "buchholz") == [
        2 + 2 + 3 + 1,
        1 + 2 + 3.5 + 2,
        2 + 3.5 + 1 + 3,
        3.5 + 1 + 1 + 1,
        1 + 1 + 2 + 1,
        3 + 0 + 0 + 0,
    ]
    assert values(event, "buchholz-cut") == [7, 6.5, 8.5, 5.5, 4, 3]
    assert values(event, "sonneborn-berger") == [6.5, 5.75, 3, 1, 1, 0]


def test_the_workings_say_where_each_unplayed_round_got_its_value():
    event = eventful_swiss()
    assert figures(event, "points")["p5"].working == (
        "0 (round 1: missed) + 1 (round 2: bye) + 0 (round 3: lost) + 0 (round 4: forfeited)"
    )
    cut = figures(event, "buchholz-cut")
    assert cut["p1"].working == (
        "2 (P4: 1 + 1 for missed last rounds as draws) + 2 (P3) + 3 (P2),"
        " leaving out 1 (round 4: won by forfeit, so own points, capped by P5)"
    )
    assert cut["p2"].working == (
        "1 (P6: 0 + 1 for missed last rounds as draws) + 3.5 (P1) + 2 (P3),"
        " leaving out 2 (round 2: requested bye, so own points, capped at a draw for each round)"
    )


def test_a_missed_round_stops_counting_as_a_draw_once_the_player_sits_down_again():
    event = play(Event(4, rounds=3), "1>2 3>4", "1>3 4")
    assert values(event, "buchholz")[0] == 0.5 + 1
    event.start()
    assert figures(event, "buchholz")["p1"].working.startswith("0 (P2) + ")


def test_those_whose_time_ran_out_before_a_game_share_its_points_and_have_not_met():
    event = Event(3, table_size=3)
    table = event.start().tables[0]
    event.append(Entry(forfeited=Entry.Forfeited(table=table.key, entrant="p3", ends_table=True)))
    assert values(event, "points") == [1.5, 1.5, 0]
    assert figures(event, "points")["p1"].working == "1.5 (round 1: won by forfeit)"
    assert figures(event, "head-to-head")["p1"].working == "those who are tied have not all met"
    assert not event.do(directing.pair).paired.warnings


def random_rounds(chance, players, size):
    """Each round as tables of (player, place), where place 0 is a forfeit, and as byes."""
    for _ in range(chance.randint(1, 6)):
        here = [player for player in range(1, players + 1) if chance.random() < 0.8]
        chance.shuffle(here)
        tables, requested = [], here[: chance.randrange(3)]
        del here[: len(requested)]
        while len(here) > 1:
            seated, here = here[:size], here[size:]
            places = [chance.randint(1, size) if chance.random() < 0.8 else 0 for _ in seated]
            tables.append(dict(zip(seated, places, strict=True)))
        if tables:
            yield tables, here, requested


def written(tables, byes, requested):
    def table_text(table):
        tiers = sorted(set(table.values()), key=lambda place: (not place, place))
        names = (
            [str(p) if tier else f"({p})" for p in table if table[p] == tier] for tier in tiers
        )
        return ">".join(map("=".join, names))

    return " ".join([*map(table_text, tables), *map(str, byes), *(f"{p}h" for p in requested)])


def article_16(rounds, points, draw, bye):
    """Buchholz, Cut-1 and Sonneborn-Berger, by the numbered categories of article 16.2."""

    def table_of(player, round_):
        return next((table for table in rounds[round_][0] if player in table), {})

    def category(player, round_):
        if table := table_of(player, round_):
            alone = sum(map(bool, table.values())) == 1
            return 4 if not table[player] else 2 if alone else None
        if player in rounds[round_][1]:
            return 1
        later = [category(player, after) for after in range(round_ + 1, len(rounds))]
        return 5 if set(later) <= {3, 4, 5} else 3

    def adjusted(player):
        last = [r for r in range(len(rounds)) if category(player, r) == 5]
        return points[player] + draw * sum(player not in rounds[r][2] for r in last)

    def contribution(player, round_):
        table, kind = table_of(player, round_), category(player, round_)
        others = [other for other in table if other != player]
        if kind is None:
            rivals = [(adjusted(r), table[r] - table[player]) for r in others if table[r]]
            taken = [score * (1 if lead > 0 else 0 if lead else 0.5) for score, lead in rivals]
            return mean(score for score, _ in rivals), mean(taken), False
        cap = mean(map(adjusted, others)) if kind in (2, 4) else draw * len(rounds)
        half = player in rounds[round_][2] or (kind == 1 and bye == draw)
        result = 0.5 if half else kind == 2 or (kind == 1 and bye > draw)
        dummy = min(points[player], cap)
        return dummy, dummy * result, kind >= 3

    for player in points:
        terms = [contribution(player, round_) for round_ in range(len(rounds))]
        buchholz = sum(term for term, _, _ in terms)
        lowest_voluntary = min((term for term, _, voluntary in terms if voluntary), default=0)
        cut = max(lowest_voluntary, min(term for term, _, _ in terms))
        yield from (buchholz, buchholz - cut, sum(taken for _, taken, _ in terms))


@pytest.mark.parametrize(
    ("settings", "draw", "bye"),
    [
        ({}, 0.5, 1),
        ({"points_by_place": [3, 0], "draw_points": 1, "bye_points": 1}, 1, 1),
        ({"table_size": 3, "bye_points": 0}, 1, 0),
        ({"table_size": 4, "points_by_place": [7, 4, 2, 1]}, 3.5, 3.5),
    ],
)
def test_swiss_tie_breaks_agree_with_a_plain_model(settings, draw, bye):
    names = ["buchholz", "buchholz-cut", "sonneborn-berger"]
    for seed in range(25):
        event = Event(9, tie_breaks=names, **settings)
        rounds = list(random_rounds(random.Random(seed), 9, event.state.settings.table_size))
        rows = play(event, *(written(*round_) for round_ in rounds)).report.standings
        expected = article_16(rounds, {int(row.id[1:]): row.points for row in rows}, draw, bye)
        found = [figure.value for row in rows for figure in row.figures[1:]]
        assert found == pytest.approx(list(expected)), seed


def excuse(event, *players):
    for player in players:
        event.do(registration.excuse, player)


@pytest.mark.parametrize(
    ("settings", "paid"),
    [({}, 0.5), ({"points_by_place": [3, 0], "draw_points": 1}, 1), ({"table_size": 4}, 1.5)],
)
def test_a_requested_bye_pays_a_draw_and_the_others_are_paired_without_them(settings, paid):
    event = Event(9, **settings)
    excuse(event, "p1")
    round_ = event.play_round()
    assert [(t.entrants, t.requested) for t in round_.tables if t.bye] == [(["p1"], True)]
    assert event.points["p1"] == paid
    assert event.report.planned_rounds == 4
    assert not any(table.bye and "p1" in table.entrants for table in event.start().tables)


def test_a_round_needs_two_who_have_not_asked_for_a_bye():
    event = Event(3)
    event.play_round()
    excuse(event, "p1", "p2")
    assert not pairing.finished(event.state)
    with pytest.raises(InputError, match="2 players who have not asked for a bye, and there are 1"):
        event.do(directing.pair)


def duplicate(sizes, **settings):
    return Event(members(sizes), format="duplicate", **settings)


def members(sizes, first=1):
    teams = (team for team, size in enumerate(sizes, first) for _ in range(size))
    return [Registration(name="P", team=f"T{team}") for team in teams]


def deal(event, *scores):
    """The teams' scores, in the order of their tables. None is a forfeit."""
    for table, score in zip(event.start().tables, scores, strict=True):
        if score is None:
            forfeit(event, table, *table.entrants)
        else:
            event.do(results.report_result, table.matches[0].key, Result(rank=[score]))


def test_neubergs_formula_gives_the_english_bridge_unions_figures_for_ten_results_of_eleven():
    event = duplicate([2] * 11)
    deal(event, *[0] * 11)
    event.do(registration.set_status, "t11", WITHDRAWN)
    deal(event, *range(10, 0, -1))
    second = [total - 10 for total in values(event, "matchpoints")]
    assert second == pytest.approx([19.9, 17.7, 15.5, 13.3, 11.1, 8.9, 6.7, 4.5, 2.3, 0.1, 0])


def test_a_late_team_makes_the_earlier_deals_weigh_as_much_as_its_own():
    event = duplicate([2, 2, 2])
    deal(event, 5, 3, None)
    assert values(event, "matchpoints") == [4, 2, 0]
    event.do(registration.register, members([2], first=4))
    deal(event, 1, 1, 2, 3)
    expected = [Fraction(17, 3) + 1, 3 + 1, 0 + 4, 6]
    assert values(event, "matchpoints") == list(map(float, expected))
    assert figures(event, "matchpoints")["t1"].working == (
        "5.67 (deal 1: beat 2, tied 0, behind 0; 3 of 4 teams, so by Neuberg's formula"
        " (4 + 1) × 4 ÷ 3 - 1) + 1 (deal 2: beat 0, tied 1, behind 2)"
    )


def test_teams_that_are_ranked_by_size_are_scaled_within_their_size():
    event = duplicate([2, 2, 3, 3, 3], rank_by_size=True)
    deal(event, 2, 1, 3, 2, 1)
    event.do(registration.set_status, "t5", WITHDRAWN)
    deal(event, 2, 1, 3, 2)
    assert values(event, "matchpoints") == [2 + 2, 0, 4 + 3.5, 2 + 0.5, 0]
