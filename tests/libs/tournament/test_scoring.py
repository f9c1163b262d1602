"""Points, tie-breaks and ratings, against sums that are worked out here."""

import pytest

from matchlog.core.errors import InputError
from matchlog.tournament.ratings import RatedResult, rate
from matchlog.tournament.settings import Settings, points_for, settle, warnings
from matchlog.v1.log_pb2 import Result
from tests.libs.tournament.event import Event, won_by

# p1 and p2 end on 2 points, p3 and p4 on 1.
WINNERS = {"p1p2": "p2", "p1p3": "p1", "p1p4": "p1", "p2p3": "p2", "p2p4": "p4", "p3p4": "p3"}


def standings(*tie_breaks):
    event = Event(4, format="round-robin", tie_breaks=tie_breaks)
    return event.play_out(lambda seats: won_by(WINNERS["".join(sorted(seats))], seats)).standings


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("buchholz", [4, 4, 5, 5]),
        ("buchholz-cut", [3, 3, 4, 4]),
        ("sonneborn-berger", [2, 3, 1, 2]),
        ("head-to-head", [0, 1, 1, 0]),
        ("wins", [2, 2, 1, 1]),
    ],
)
def test_each_tie_break(name, values):
    rows = sorted(standings(name), key=lambda row: row.id)
    assert [row.figures[1].value for row in rows] == values


def test_tie_breaks_decide_in_the_order_chosen_and_show_their_working():
    assert [r.id for r in standings("head-to-head", "sonneborn-berger")] == ["p2", "p1", "p3", "p4"]
    assert [r.id for r in standings("sonneborn-berger", "head-to-head")] == ["p2", "p1", "p4", "p3"]
    assert [row.rank for row in standings("none")] == [1, 1, 3, 3]
    assert [figure.working for figure in standings("buchholz-cut")[0].figures] == [
        "1 (round 1: won) + 0 (round 2: lost) + 1 (round 3: won)",
        "1 (P4) + 2 (P2), leaving out 1 (P3)",
    ]


@pytest.mark.parametrize(
    ("places", "paid"),
    [([1, 2, 3, 4], [7, 4, 2, 0]), ([1, 1, 3, 3], [5.5, 5.5, 1, 1]), ([1, 2, 3], [7, 3, 0])],
)
def test_ties_share_their_places_and_a_short_table_spans_a_full_one(places, paid):
    settings = settle(Settings(game="volt", table_size=4, points_by_place=[7, 4, 2, 0]))
    assert [points_for(settings, place, places) for place in places] == paid


def test_a_draw_that_pays_more_than_a_win_draws_a_warning():
    event = Event(2, points_by_place=[2, 0], draw_points=3)
    assert event.report.warnings == ["A draw pays 3, more than a win (2)."]
    event.play_out(lambda seats: Result(places=[1, 1]))
    assert event.points == {"p1": 3, "p2": 3}
    assert not warnings(settle(Settings(game="volt", points_by_place=[3, 0], draw_points=1)))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"format": "swis"}, "did you mean swiss"),
        ({"format": "duplicate"}, "co-operative games"),
        ({"game": "mine-map", "format": "swiss"}, "its format is duplicate"),
        ({"format": "round-robin", "table_size": 4}, "tables of two"),
        ({"table_size": 5}, "from 2 to 4"),
        ({"points_by_place": [1, float("nan")]}, "points must be from 0"),
        ({"points_by_place": [3, 1, 0]}, "points for 2 places"),
        ({"tie_breaks": ["luck"]}, "unknown tie-break"),
        ({"options_json": '{"colour": 1}'}, "unknown option"),
    ],
)
def test_bad_settings_name_their_cause(settings, words):
    with pytest.raises(InputError, match=words):
        settle(Settings(**{"game": "volt"} | settings))


def test_ratings_keep_tied_places_in_order_and_count_a_match_once():
    result = RatedResult("m", "abcd", [1, 2, 2, 4])
    a, b, c, d = rate([result]).values()
    assert a.mu > b.mu == c.mu > d.mu
    assert rate([result, result]) == rate([result])


def test_a_corrected_result_is_rated_where_it_first_stood():
    wrong, right = RatedResult("m", "ab", [1, 2]), RatedResult("m", "ab", [2, 1])
    later = RatedResult("n", "ac", [1, 2])
    assert rate([wrong, later, right]) == rate([right, later]) != rate([later, right])
