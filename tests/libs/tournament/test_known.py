"""Who in an updated list has entered already."""

import pytest

from matchlog.tournament.commands import registration
from matchlog.tournament.rosters.known import known_players
from tests.libs.tournament.event import Event, Registration


def listed(*entries):
    """Each is a name, with its id after a "#"."""
    parts = (entry.partition("#") for entry in entries)
    return [Registration(name=name, external_id=id_) for name, _, id_ in parts]


@pytest.mark.parametrize(
    ("entered", "given", "known"),
    [
        (["Ana Reed", "Bo"], ["Cy", "ana  reed"], ["", "p1"]),
        (["Kim", "Bo"], ["Kim", "Kim"], ["p1", ""]),
        (["Kim#1", "Bo"], ["Kim#2", "Kimberly#1"], ["", "p1"]),
        (["Kim#1", "Bo"], ["Kim", "Bo#2"], ["p1", "p2"]),
        (["Kim#1", "Bo"], ["Kim", "Kim#1"], ["", "p1"]),
        (["Kim", "Kim#1"], ["Kim", "Kim#2"], ["p2", "p1"]),
    ],
)
def test_ids_decide_where_both_have_one_and_names_otherwise(entered, given, known):
    assert known_players(Event(listed(*entered)).state, listed(*given)) == known


def test_a_rating_tells_which_namesake_is_new():
    old, new = Registration(name="Kim", rating=1500), Registration(name="Kim", rating=900)
    assert known_players(Event([old]).state, [new, old]) == ["", "p1"]


def test_the_renamed_and_the_withdrawn_are_known():
    event = Event(listed("Anna", "Bo"))
    event.do(registration.rename, "p1", "Ana")
    event.do(registration.set_status, "p2", registration.WITHDRAWN)
    assert known_players(event.state, listed("Anna", "Bo")) == ["p1", "p2"]
    assert known_players(event.state, listed("Anna", "Ana")) == ["", "p1"]
