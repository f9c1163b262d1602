"""An operator who holds the key rewrites a match. The file alone passes; a receipt does not."""

import json
from dataclasses import dataclass, replace

import pytest

from matchlog.core import InputError, find_game, open_table
from matchlog.log.audit import audit
from matchlog.log.evidence import check_evidence, parse_evidence, write_evidence
from matchlog.log.history import History
from matchlog.log.record import BrokenLog
from matchlog.log.recorder import Recorder
from matchlog.log.signing import Signer
from matchlog.log.statements import opening, receipt_for
from matchlog.v1.evidence_pb2 import Evidence
from matchlog.v1.log_pb2 import Action, Called, Entry, Forked, Joined, SeatPlan
from matchlog_services.cli.explaining import explain
from tests.support.harness import matchlog

TABLE = open_table(find_game("volt"), 2, {"place_seconds": 0, "program_seconds": 30})


@dataclass(frozen=True)
class Sent:
    request_id: str
    seat: int
    text: str
    time_ms: int
    seen_update: int | None = None


PLAY = [
    Sent("a", 0, "draft move N 1, -, -", 1000),
    Sent("b", 0, "draft move N 2, -, -", 1000),
    Sent("c", 1, "program fire S 1, -, -", 2000),
    Sent("late", 0, "program move N 3, -, -", 30_040, seen_update=1),
    Sent("end", 1, "resign", 40_000),
]


def play_on(recorder, actions):
    for sent in actions:
        recorder.wait(sent.time_ms)
        entry = recorder.history.head.stamp(sent.time_ms)
        action = Action(seat=sent.seat, text=sent.text, seen_update=sent.seen_update)
        entry.MergeFrom(
            Entry(actor=f"person-{sent.seat}", request_id=sent.request_id, action=action)
        )
        recorder.append(entry)
        recorder.wait(sent.time_ms)
    return recorder


def place_both(recorder):
    for _ in range(2):
        position = recorder.history.head.position
        seat = position.view(None).placing_seat
        recorder.act(seat, str(position.legal(seat)[0]), 0)
    return recorder


@pytest.fixture
def honest():
    return play_on(place_both(Recorder(TABLE, bytes(32), ["Ada", "Bo"])), PLAY)


@pytest.fixture
def evidence(honest):
    info = honest.history.head.info
    own = [one for one in honest.history.records if one.entry.actor == "person-0"]
    receipts = [honest.signer.sign(receipt_for(info.match_id, 0, record)) for record in own]
    return Evidence(
        format_version=1,
        commitment=info.commitment,
        receipts=receipts,
        note="I moved in time",
        marked_entry_hash=own[-1].hash,
    )


def rewritten(honest, actions):
    """The honest log up to the programming, then other actions, under the same key."""
    forger = Recorder(TABLE, bytes(32))
    first = next(one.entry.index for one in honest.history.records if one.entry.request_id == "a")
    forger.signer, forger.history = honest.signer, History.read(honest.export().entries[:first])
    return play_on(forger, actions).export().to_bytes()


def test_an_honest_log_bears_out_every_receipt(honest, evidence):
    saved = parse_evidence(write_evidence(evidence))
    held = check_evidence(audit(honest.export().to_bytes()), saved)
    assert [record.entry.request_id for record in held][-3:] == ["a", "b", "late"]


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        (PLAY[1:], "was dropped from the log"),
        ([PLAY[1], PLAY[0], *PLAY[2:]], "after an action that was sent later"),
        ([replace(PLAY[0], text="draft move S 1, -, -"), *PLAY[1:]], "log has 'draft move S 1"),
        ([replace(PLAY[0], time_ms=999), *PLAY[1:]], "the log stamps it 999 ms"),
        (PLAY, "differs in or before that entry"),
    ],
    ids=["dropped", "swapped", "altered", "restamped", "salted again"],
)
def test_a_rewritten_log_is_caught_by_a_receipt(honest, evidence, actions, words):
    forged = audit(rewritten(honest, actions))
    with pytest.raises(BrokenLog, match=f"signed two histories.*{words}"):
        check_evidence(forged, evidence)


def test_another_seed_is_caught_by_the_commitment(honest, evidence):
    forger = Recorder(TABLE, bytes(32))
    forger.signer, forger.history = honest.signer, History()
    match_id = honest.history.head.info.match_id
    forger.append(
        Entry(opened=opening(honest.signer, match_id, TABLE, b"x" * 32, [SeatPlan()] * 2))
    )
    forger.append(Entry(actor="person-0", joined=Joined(name="Ada", randomness=bytes(32))))
    with pytest.raises(BrokenLog, match="promised another seed"):
        check_evidence(audit(forger.export().to_bytes()), evidence)


def test_an_export_that_stops_early_is_not_called_a_second_history(honest, evidence):
    with pytest.raises(BrokenLog, match="cut short, or was made earlier"):
        check_evidence(audit(rewritten(honest, [])), evidence)


def test_a_receipt_newer_than_the_export_frames_nobody_by_reusing_a_request_id(honest, evidence):
    audited = audit(honest.export().to_bytes())
    entry = Entry(actor="person-0", request_id="a", match_time_ms=50_000, called=Called(seat=0))
    claim = receipt_for(audited.history.head.info.match_id, 0, honest.append(entry))
    claim.request_id = "a"
    evidence.receipts.append(honest.signer.sign(claim))
    with pytest.raises(BrokenLog, match="was made earlier"):
        check_evidence(audited, evidence)


def test_signing_again_with_a_newer_key_is_two_histories(honest, evidence):
    signer = honest.signer.rotated()
    forger = Recorder(TABLE, bytes(32))
    forger.signer, forger.history = signer, History()
    match_id = honest.history.head.info.match_id
    forger.append(Entry(opened=opening(signer, match_id, TABLE, bytes(32), [SeatPlan()] * 2)))
    with pytest.raises(BrokenLog, match="signed two histories"):
        check_evidence(audit(forger.export().to_bytes()), evidence, signer.public_keys)


def test_a_match_cannot_be_forked_into_itself_to_deal_it_afresh():
    forger = place_both(Recorder(TABLE, bytes(32)))
    info = forger.history.head.info
    own = {"match_id": info.match_id, "parent_id": info.match_id, "commitment": info.commitment}
    with pytest.raises(BrokenLog, match="no id of its own"):
        forger.append(Entry(forked=Forked(seats=[SeatPlan()] * 2, fresh_deal=b"x" * 32, **own)))


def test_only_a_tournament_leaves_the_players_randomness_out():
    opened = opening(Signer(), "volt-aaaaaaaaaaaa", TABLE, bytes(32), [SeatPlan()] * 2)
    opened.shared_deal = True
    with pytest.raises(BrokenLog, match="shares no event's deal"):
        History().propose(Entry(opened=opened))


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


def test_a_player_cannot_frame_the_server(honest, evidence):
    audited = audit(honest.export().to_bytes())
    claim = receipt_for(audited.history.head.info.match_id, 0, audited.history.records[-1])
    claim.entry_hash = bytes(32)
    evidence.receipts.append(Signer().sign(claim))
    with pytest.raises(InputError, match="signed by the key"):
        check_evidence(audited, evidence)
    evidence.receipts[-1].public_key = audited.public_key
    with pytest.raises(InputError, match="damaged or forged"):
        check_evidence(audited, evidence)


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
