"""The member ids and the scores in a tournament's result files."""

import csv
import io

import pytest
from python_calamine import CalamineWorkbook

from matchlog.tournament.commands.registration import Registration
from matchlog.tournament.reports import export
from matchlog.tournament.reports.audiences import written_report
from matchlog.v1.log_pb2 import Result
from tests.libs.tournament.event import Event


def csv_rows(report):
    return list(csv.reader(io.StringIO(export.to_csv(report).decode("utf-8-sig"))))


def results_rows(report):
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(export.to_xlsx(report)))
    return workbook.get_sheet_by_name("Results").to_python()


@pytest.fixture
def teams():
    members = [
        ("Ada", "007", "Ants"),
        ("Bo", "", "Ants"),
        ("Cy", "=9", "Bees"),
        ("Di", "8", "Bees"),
    ]
    players = [Registration(name=n, person_id=n, external_id=i, team=t) for n, i, t in members]
    event = Event(players, format="duplicate", rounds=3, table_size=2)
    for ants, bees in ((12, 0), (5, 4)):
        scores = {"p1": ants, "p3": bees}
        event.play_round(lambda s, of=scores: Result(rank=[of[s[0]]], scores=[of[s[0]]] * 2))
    return event


def test_teams_have_their_members_ids_and_their_scores_after_the_standings(teams):
    standings = export.standings_sheet(teams.report)[0]
    header, *rows = csv_rows(teams.report)
    assert header == [*standings, "Member id", "Deal 1 score", "Deal 2 score", "Total score"]
    assert [row[-4:] for row in rows] == [["007, –", "12", "5", "17"], ["'=9, 8", "0", "4", "4"]]

    header, *rows = results_rows(teams.report)
    assert header == ["Round", "Table", "Name", "Place", "Note", "Matches", "Score", "Member id"]
    assert [row[-2:] for row in rows if row[2] == "Ants"] == [[12, "007, –"], [5, "007, –"]]


def test_the_public_gets_the_scores_and_no_ids(teams):
    assert written_report(teams.state, set(), csv_rows)[0][-3:] == [
        "Deal 1 score",
        "Deal 2 score",
        "Total score",
    ]
    for write in (csv_rows, results_rows, export.to_json):
        assert "=9" in str(written_report(teams.state, None, write))
        assert "=9" not in str(written_report(teams.state, set(), write))


def test_a_players_score_follows_them_from_seat_to_seat_in_a_series():
    players = [Registration(name=name, person_id=name, external_id=f"0{name}") for name in "AB"]
    event = Event(players, format="single-elimination", best_of=3)
    places, scores = {"p1": 1, "p2": 2}, {"p1": 3, "p2": 1}
    final = event.play_out(lambda s: Result(places=map(places.get, s), scores=map(scores.get, s)))
    assert [row[-2:] for row in results_rows(final)[1:]] == [[6, "0A"], [2, "0B"]]
    assert [row[-1] for row in csv_rows(final)] == ["Member id", "0A", "0B"]
