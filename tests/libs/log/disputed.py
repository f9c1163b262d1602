"""A match with a late move, the evidence of its player, and ways to rewrite its log."""

from dataclasses import dataclass

from matchlog.core import find_game, open_table
from matchlog.log.history import History
from matchlog.log.recorder import Recorder
from matchlog.log.statements import receipt_for
from matchlog.v1.evidence_pb2 import Evidence
from matchlog.v1.log_pb2 import Action, Entry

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


def honest_match():
    return play_on(place_both(Recorder(TABLE, bytes(32), ["Ada", "Bo"])), PLAY)


def evidence_of(honest):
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
