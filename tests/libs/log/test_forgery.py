"""Someone with the server's key rewrites a log, mends its chain and signs it again."""

import pytest

from matchlog.core import UnsupportedError
from matchlog.log.audit import audit
from matchlog.log.export import Export
from matchlog.log.record import BrokenLog
from matchlog.log.signing import BadSignature, sha256, verify
from matchlog.log.statements import receipt_for
from matchlog.v1.log_pb2 import Entry, Receipt, Trailer
from tests.libs.log.recorded import short_match

RECORDER = short_match()
MATCH_ID = RECORDER.history.head.info.match_id
OPENED, JOINED, DEALT, REFUSED, TIMED_OUT, DRAFT, PROGRAM, RESIGNED = 0, 1, 3, 4, 5, 7, 9, 10
FIELD_1000 = b"\xc2\x3e\x00"


def honest_entries():
    return [Entry.FromString(record.data) for record in RECORDER.history.records]


def signed_again(entries):
    chain = []
    for index, entry in enumerate(entries):
        entry.index, entry.previous_hash = index, sha256(chain[-1]) if chain else b""
        chain.append(entry.SerializeToString())
    trailer = Trailer(match_id=MATCH_ID, entry_count=len(chain), last_hash=sha256(chain[-1]))
    return Export(chain, RECORDER.signer.sign(trailer)).to_bytes()


def forged(index, field, value):
    """Sets a field by its dotted path or, with None, clears it."""
    entries = honest_entries()
    message, (*parents, name) = entries[index], field.split(".")
    for parent in parents:
        message = message[int(parent)] if parent.isdigit() else getattr(message, parent)
    if value is None:
        message.ClearField(name)
    else:
        setattr(message, name, value)
    return signed_again(entries)


def test_signing_again_with_no_change_gives_the_same_file():
    assert signed_again(honest_entries()) == RECORDER.export().to_bytes()


@pytest.mark.parametrize(
    ("index", "field", "value", "cause"),
    [
        (REFUSED, "refusal", None, "its verdict is not"),
        (PROGRAM, "refusal.code", "match/late", "its verdict is not"),
        (PROGRAM, "action.text", "place 3,8", "its verdict is not"),
        (PROGRAM, "action.text", "program move N 2, -, -", "its effects are not"),
        (PROGRAM, "action.text", "fly", "'fly'"),
        (PROGRAM, "action.seat", 1, "does not hold seat 1"),
        (PROGRAM, "action.seat", 2**32 - 1, "does not hold seat"),
        (PROGRAM, "actor", "somebody", "does not hold seat 0"),
        (PROGRAM, "request_id", str(DRAFT), "judged before"),
        (PROGRAM, "effects", None, "its effects are not"),
        (PROGRAM, "effects.0.code", "other", "its effects are not"),
        (DRAFT, "effects.0.private_to", None, "its effects are not"),
        (PROGRAM, "position_hash", bytes(32), "its position is not"),
        (PROGRAM, "deadline_ms", 999_999, "its deadline is not"),
        (RESIGNED, "result", None, "its result is not"),
        (PROGRAM, "match_time_ms", 100_000, "100000 was the deadline"),
        (PROGRAM, "match_time_ms", 41_999, "time runs back"),
        (TIMED_OUT, "match_time_ms", 19_999, "no clock ran out"),
        (JOINED, "match_time_ms", 1, "time passed while"),
        (JOINED, "joined.seat", 2, "seat 2 is not free"),
        (JOINED, "joined.name", "\x1b[2J", "control character"),
        (JOINED, "joined.randomness", b"", "its randomness"),
        (OPENED, "opened.seed", bytes(32), "not the one that the server committed to"),
        (OPENED, "opened.commitment.signature", bytes(64), "signature is wrong"),
        (OPENED, "opened.match_id", "log.>", "not a match id"),
        (OPENED, "opened.options_json", '{"max_rounds": 0}', "max_rounds"),
    ],
)
def test_a_forgery_is_pinned_on_its_entry(index, field, value, cause):
    with pytest.raises(BrokenLog, match=f"^entry {index}: .*{cause}"):
        audit(forged(index, field, value))


def test_a_match_cannot_be_dealt_before_time_zero_to_lengthen_its_first_clock():
    entries = honest_entries()[: DEALT + 1]
    for entry in entries:
        entry.match_time_ms = -1_000_000
    entries[DEALT - 1].deadline_ms = -1_000_000
    with pytest.raises(BrokenLog, match=f"^entry {OPENED}: "):
        audit(signed_again(entries))


def test_a_players_randomness_cannot_be_swapped():
    with pytest.raises(BrokenLog, match=f"^entry {DEALT}: "):
        audit(forged(JOINED, "joined.randomness", b"x" * 32))


def test_a_time_out_cannot_be_left_out():
    entries = honest_entries()
    del entries[TIMED_OUT]
    with pytest.raises(BrokenLog, match=f"^entry {TIMED_OUT}: .*20000 was the deadline"):
        audit(signed_again(entries))


@pytest.mark.parametrize(
    ("cause", "words"),
    [
        ("released", "no time to release"),
        ("inspected", "no arbiter"),
        ("dealt", "no time to deal"),
        ("opened", "only entry 0"),
    ],
)
def test_a_step_cannot_be_slipped_in(cause, words):
    entries = honest_entries()
    entries.insert(PROGRAM, Entry(match_time_ms=42_000, actor="person-0", **{cause: {}}))
    with pytest.raises(BrokenLog, match=f"^entry {PROGRAM}: .*{words}"):
        audit(signed_again(entries))


def test_a_rewrite_within_the_rules_passes_but_contradicts_a_later_receipt():
    receipt = receipt_for(MATCH_ID, 0, RECORDER.history.records[PROGRAM])
    rewritten = audit(forged(DRAFT, "match_time_ms", 41_001)).history
    assert receipt.entry_hash not in {record.hash for record in rewritten.records}


def test_a_signature_holds_for_one_kind_of_statement():
    with pytest.raises(BadSignature):
        verify(RECORDER.export().trailer, Receipt)


@pytest.mark.parametrize(
    ("index", "field", "value", "cause"),
    [
        (OPENED, "opened.format_version", 2, "log format 2 needs a newer matchlog"),
        (OPENED, "opened.rules_version", 99, "no rules version 99"),
        (OPENED, "opened.game", "chess", "unknown game 'chess'"),
    ],
)
def test_a_newer_version_or_another_game_cannot_be_checked(index, field, value, cause):
    with pytest.raises(UnsupportedError, match=cause):
        audit(forged(index, field, value))


def test_an_unknown_cause_cannot_be_checked():
    entries = honest_entries()
    entries[DRAFT].ClearField("action")
    entries[DRAFT].MergeFromString(FIELD_1000)
    with pytest.raises(UnsupportedError, match=f"entry {DRAFT} .*newer matchlog"):
        audit(signed_again(entries))


def test_an_unknown_field_beside_a_known_cause_passes_and_is_kept():
    entries = honest_entries()
    entries[DRAFT].MergeFromString(FIELD_1000)
    assert audit(signed_again(entries)).export.entries[DRAFT].endswith(FIELD_1000)
