"""An operator who holds the key rewrites a match. The file alone passes; a receipt does not."""

from dataclasses import replace

import pytest

from matchlog.core import InputError
from matchlog.log.audit import audit
from matchlog.log.evidence import check_evidence, parse_evidence, write_evidence
from matchlog.log.history import History
from matchlog.log.record import BrokenLog
from matchlog.log.recorder import Recorder
from matchlog.log.signing import Signer
from matchlog.log.statements import opening, receipt_for
from matchlog.v1.log_pb2 import Called, Entry, Forked, Joined, SeatPlan
from tests.libs.log.disputed import PLAY, TABLE, evidence_of, honest_match, place_both, rewritten


@pytest.fixture
def honest():
    return honest_match()


@pytest.fixture
def evidence(honest):
    return evidence_of(honest)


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
