"""Settling a dispute with the commands, from an export and a player's receipts."""

import json
from dataclasses import replace

import pytest

from matchlog.log.audit import audit
from matchlog.log.evidence import check_evidence, parse_evidence, write_evidence
from matchlog.log.recorder import Recorder
from matchlog_services.cli.explanation import explain
from tests.libs.log.disputed import (
    PLAY,
    TABLE,
    Sent,
    evidence_of,
    honest_match,
    place_both,
    play_on,
    rewritten,
)
from tests.support.harness import matchlog


@pytest.fixture
def honest():
    return honest_match()


@pytest.fixture
def evidence(honest):
    return evidence_of(honest)


def test_every_late_action_is_timed_against_the_deadline_that_it_missed():
    again = replace(PLAY[3], request_id="again", time_ms=30_070)
    illegal = Sent("illegal", 1, "place 4,4", 30_100, seen_update=99)
    history = play_on(place_both(Recorder(TABLE, bytes(32))), [*PLAY[:4], again, illegal]).history
    timings = [explain(history, len(history) - back, None)["timing"] for back in (3, 2, 1)]
    assert [timing["ms_to_spare"] for timing in timings] == [
        -40,
        -70,
        None,
    ]  # Placing has no clock.


def test_the_commands_settle_a_late_move_from_files_alone(honest, evidence, tmp_path):
    (tmp_path / "match.matchlog").write_bytes(honest.export().to_bytes())
    (tmp_path / "forged.matchlog").write_bytes(rewritten(honest, PLAY[1:]))
    (tmp_path / "ada.json").write_text("\ufeff" + write_evidence(evidence).replace("\n", "\r\n"))

    def run(*arguments):
        done = matchlog(*arguments, "--json", home=tmp_path)
        return done.returncode, json.loads(done.stdout)

    checked = ["--receipts", "ada.json", "--key", honest.signer.public_key.hex()]
    status, report = run("audit", "match.matchlog", *checked)
    assert (status, report["key_named"], report["receipts"][0]["note"]) == (0, True, evidence.note)
    assert run("audit", "forged.matchlog", *checked)[0] == 1
    assert run("audit", "match.matchlog", "--key", "0" * 64)[0] == 1

    marked = report["receipts"][0]["marked_entry"]
    _, late = run("explain", "match.matchlog", "--at", marked)
    assert (late["entry"]["accepted"], late["timing"]["ms_to_spare"]) == (False, -40)
    assert "timed_out" in [one["cause"] for one in late["around"]]
    _, timed_out = run("explain", "match.matchlog", "--at", marked - 1)
    assert {"Clocks", "Move", "Fire"} <= {effect["rule"] for effect in timed_out["effects"]}
    assert "round" in [change["path"] for change in timed_out["changes"]]
    assert "move N" not in json.dumps(run("explain", "match.matchlog", "--at", 7, "--seat", 1)[1])

    _, parted = run("diff", "match.matchlog", "forged.matchlog")
    assert parted["shared_entries"] == 6
    assert [branch[0]["action"] for branch in parted["branches"]] == [one.text for one in PLAY[:2]]
    for command in (
        ["explain", "match.matchlog", "--at", marked],
        ["diff", *["match.matchlog"] * 2],
    ):
        told = matchlog(*command, home=tmp_path)
        assert "40 ms after the deadline" in told.stdout or "the same log" in told.stdout


async def test_a_client_saves_receipts_that_its_match_bears_out(platform):
    async with platform.client() as client:
        match_id = (await client.create_match("mine-map", players=1)).match_id
        seat = await client.join(match_id)
        await seat.act("refresh")
        await seat.resign()
        await seat.play(lambda sight: None)
        audited = audit(await client.export(match_id))
    assert len(check_evidence(audited, parse_evidence(seat.evidence("note")))) == 4


def test_a_report_is_one_file_in_which_users_text_stays_text(honest, evidence, tmp_path):
    evidence.note = "<script>alert(1)</script>"
    (tmp_path / "match.matchlog").write_bytes(honest.export().to_bytes())
    (tmp_path / "forged.matchlog").write_bytes(rewritten(honest, PLAY[1:]))
    (tmp_path / "ada.json").write_text(write_evidence(evidence))

    def report(export, out="report.html"):
        done = matchlog("report", export, "--receipts", "ada.json", "--out", out, home=tmp_path)
        return done.returncode, (tmp_path / out).read_text()

    status, page = report("match.matchlog")
    assert (status, "The audit passed" in page, "40 ms after the deadline" in page) == (
        0,
        True,
        True,
    )
    assert "&lt;script&gt;" in page
    assert not any(markup in page for markup in ("<script", "href=", "src="))
    status, page = report("forged.matchlog")
    assert (status, "signed two histories" in page) == (1, True)
    assert report("match.matchlog", out="ada.json") == (2, write_evidence(evidence))
