"""A stored event keeps the standings and the bracket that it had.

`record.py` made the samples of version 1, and `record_current.py` the later ones.
"""

import base64
import gzip
import json
import lzma
from pathlib import Path

import pytest

from matchlog.tournament import Tournament, apply, fold
from matchlog.tournament.audit import audit_tournament
from matchlog.tournament.commands import directing, results
from matchlog.tournament.formats.pairing import next_round
from matchlog.tournament.machine import decode
from matchlog.tournament.reports import export
from matchlog.tournament.reports.report import report
from tests.libs.tournament.event import Event

RECORDED = {
    name: event
    for path in sorted(Path(__file__).parent.glob("version-*.json.xz"))
    for name, event in json.loads(lzma.decompress(path.read_bytes())).items()
}


def log_of(name):
    return [base64.b64decode(data) for data in RECORDED[name]["log"]]


def without_new_fields(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_new_fields(now[name], then[name]) for name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_fields, now, then))
    return now


@pytest.mark.parametrize("name", RECORDED)
def test_it_reads_as_it_did_while_in_play_and_at_its_end(name):
    for stop in RECORDED[name]["stops"]:
        shown = json.loads(export.to_json(report(fold(log_of(name)[: stop["length"]]))))
        assert without_new_fields(shown, stop["facts"]) == stop["facts"], stop["length"]


@pytest.mark.parametrize(
    "name", [n for n in RECORDED if RECORDED[n]["stops"][-1]["facts"]["bracket"]]
)
def test_its_knockout_is_seeded_and_paired_as_it_was(name):
    state = Tournament()
    for data in log_of(name):
        if (stored := decode(data, state.length).paired).seeds:
            assert next_round(state) == stored, state.length
        apply(state, data)


@pytest.mark.parametrize("name", RECORDED)
def test_one_that_was_left_unfinished_can_be_played_to_its_end(name):
    stop, event = RECORDED[name]["stops"][1], Event(2)
    event.log = log_of(name)[: stop["length"]]
    event.state = fold(event.log)
    event.now_ms = event.state.wall_time_ms
    version = event.state.version
    event.do(directing.pause, False)
    while live := [match for _, _, match in event.state.matches() if match.live]:
        event.do(results.report_result, live[0].key, event.at_random(live[0].entrants))
    if event.state.proposal:
        event.do(directing.start)
    final = event.play_out()
    assert (event.state.version, final.next_step) == (version, "done")
    wiring = {node["id"]: list(map(tuple, node["sources"])) for node in stop["facts"]["bracket"]}
    assert all(node.sources == wiring[node.id] for node in final.bracket if wiring)


def test_forfeits_that_the_server_made_by_the_clock_still_pass_the_audit():
    """The audit works their deadlines out again, here after added time and for a second match."""
    signed = gzip.decompress(Path(__file__).with_name("version-2.matchlog.gz").read_bytes())
    notices = audit_tournament(signed).report.notices
    assert [(notice.kind, notice.by) for notice in notices] == [("forfeited", "")] * 3
