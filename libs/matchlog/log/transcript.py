"""Writes a logged match as a script."""

from matchlog.core.errors import InputError
from matchlog.log.history import History
from matchlog.log.match import parse_action
from matchlog.script.model import Line, Script
from matchlog.v1.log_pb2 import Entry

_INEXPRESSIBLE = {
    "add_time_ms": "adds time",
    "call_time": "calls time",
    "result": "decides the result",
    "take_back": "deals afresh",
}


def to_script(history: History) -> Script:
    """The accepted actions, without those that were taken back."""
    match = history.head
    if not match.position:
        raise InputError("the match has not been dealt, so it has no line of play yet")
    lines, lost_ms = [], 0
    for entry in _surviving_entries(history):
        kind, time_ms = entry.ruling.WhichOneof("kind"), entry.match_time_ms - lost_ms
        if kind == "take_back" and not entry.ruling.take_back.fresh_deal:
            restored = history.records[entry.ruling.take_back.to_entry].entry
            lost_ms += entry.match_time_ms - restored.match_time_ms
        elif entry.forked.fresh_deal:
            raise InputError(
                f"entry {entry.index}: a fork deals afresh, which a script cannot express"
            )
        elif kind in _INEXPRESSIBLE:
            what = f"an arbiter {_INEXPRESSIBLE[kind]}"
            raise InputError(f"entry {entry.index}: {what}, which a script cannot express")
        elif entry.HasField("action") and not entry.HasField("refusal"):
            action = parse_action(match.table.game, entry.action.text)
            lines.append(Line(time_ms, entry.action.seat, str(action)))
        elif entry.HasField("timed_out"):
            lines.append(Line(time_ms))
    return Script(match.table, match.deal, lines)


def _surviving_entries(history: History) -> list[Entry]:
    """The entries that lead to the last position, found by walking back over each takeback."""
    entries, index = [], len(history) - 1
    while index >= 0:
        entry = history.records[index].entry
        entries.append(entry)
        index = entry.ruling.take_back.to_entry if entry.ruling.HasField("take_back") else index - 1
    return entries[::-1]
