"""Every text that a page shows reaches it as a code and values."""

import json
import re

import pytest

from matchlog.core.errors import InputError
from matchlog.core.wording import CodedText
from matchlog.tournament.commands import directing, registration, results
from matchlog.tournament.commands.registration import Registration
from matchlog.tournament.reports import export
from matchlog.tournament.reports.encoding import wording_json
from matchlog.tournament.rosters.roster import read_roster
from matchlog.tournament.settings import TIE_BREAKS
from matchlog.tournament.state import ACTIVE, DISQUALIFIED, WITHDRAWN
from matchlog.v1.log_pb2 import Result
from tests.libs.tournament.event import Event

ENGLISH_WORD = re.compile("[A-Za-z]{2}")
SHOWN = ("obstacle", "warnings", "title", "group", "working", "text")


def as_sent(report):
    """The report as a page reads it, with each coded text replaced by (code, values)."""
    data, wording = json.loads(export.to_json(report)), json.loads(wording_json(report))

    def expand(reference):
        if isinstance(reference, list):
            return [expand(one) for one in reference]
        if not isinstance(value := wording["values"][reference], list):
            return value
        code, *names = wording["codes"][value[0]]
        return code, dict(zip(names, map(expand, value[1:]), strict=True))

    def replace(part, paths):
        for name, inner in paths.items():
            key = int(name) if isinstance(part, list) else name
            part[key] = expand(inner) if isinstance(inner, int) else replace(part[key], inner)
        return part

    return replace(data, wording["paths"])


def uncoded(part, shown=False):
    """The strings that a page would show as they are."""
    if isinstance(part, tuple):
        yield from uncoded(part[1], shown)
    elif isinstance(part, dict):
        for key, inner in part.items():
            yield from uncoded(inner, shown or key in SHOWN)
    elif isinstance(part, list):
        for inner in part:
            yield from uncoded(inner, shown)
    elif shown and isinstance(part, str):
        yield part


def named(*names, **more):
    return [Registration(name=name, **more) for name in names]


@pytest.mark.parametrize(
    "settings",
    [
        {"rounds": 4, "top_cut": 4, "tie_breaks": TIE_BREAKS, "draw_points": 2, "bye_points": 2},
        {"rounds": 3, "table_size": 4, "points_by_place": [2, 3, 1, 0]},
        {"format": "round-robin", "groups": 3, "top_cut": 2},
        {"format": "single-elimination", "rounds": 2},
        {"format": "double-elimination"},
        {"format": "duplicate", "rank_by_size": True},
    ],
    ids=str,
)
def test_a_report_has_no_english_without_a_code(settings):
    teams = [Registration(name=f"{n}번", team=f"{n % 4}팀") for n in range(9)]
    event, reports = Event(teams, **settings), []
    for status in (WITHDRAWN, DISQUALIFIED, ACTIVE):
        event.do(registration.set_status, "p9", status, "사유")
    while event.report.next_step != "done":
        event.do(directing.pair)
        reports.append(event.report)
        event.do(directing.start)
        table = event.state.rounds[-1].tables[0]
        event.do(results.correct, table.matches[0].key, None, "사유")
        event.do(directing.no_show, table.key, table.entrants[0])
        reports.append(event.report)
        event.finish_round()
    for report in [*reports, event.report]:
        sent = as_sent(report) | {"rounds": []}  # Pages show no started round's warnings.
        assert not list(filter(ENGLISH_WORD.search, uncoded(sent)))


def test_a_stored_warning_has_its_code_after_a_swap_and_names_stay_whole():
    event = Event(named("A and B", "C", "A", "B and C"), rounds=4)
    for _ in range(3):
        event.play_round()
    event.do(directing.pair)
    first, second = (table.entrants[0] for table in event.state.proposal.tables)
    event.do(directing.swap, first, second)
    stored, *rematches = as_sent(event.report)["proposal"]["warnings"]
    assert stored == ("tournament/rematches-forced", {"count": 2})
    names = [values[seat] for _, values in rematches for seat in ("first", "second")]
    assert sorted(names) == ["A", "A and B", "B and C", "C"]


def test_a_stored_warning_that_cannot_be_derived_again_stays_in_english():
    event = Event(named("Ada", "Bo", "Cy", "Di"), rounds=1, top_cut=3)
    event.play_round(lambda _: Result(places=[1, 1]))
    [english] = event.do(directing.pair).paired.warnings
    [warning] = as_sent(event.report)["proposal"]["warnings"]
    assert warning == ("tournament/cut-by-seeding", {"name": "Di"})
    event.do(registration.register, named("Di"))
    assert as_sent(event.report)["proposal"]["warnings"] == [english]


@pytest.mark.parametrize(
    "roster", [b"name,id\nAda,1\nBo,1", b"name,seed\nAda,top", b'name,id\n"Ada,1\nBo,2']
)
def test_an_error_in_a_row_keeps_the_code_of_its_cause(roster):
    with pytest.raises(InputError) as raised:
        read_roster(roster)
    assert isinstance(str(raised.value).values["cause"], CodedText)
