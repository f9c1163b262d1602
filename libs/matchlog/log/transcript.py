"""Writes a logged match as a script."""

from matchlog.core.errors import InputError
from matchlog.log.history import History
from matchlog.log.match import parse_action
from matchlog.script.model import Line, Script


def to_script(history: History) -> Script:
    """The line of play that stands: the accepted actions, at their own times."""
    match = history.head
    if not match.position:
        raise InputError("the match has not been dealt, so it has no line of play yet")
    lines = []
    for record in history.records:
        entry = record.entry
        if entry.HasField("action") and not entry.HasField("refusal"):
            action = parse_action(match.table.game, entry.action.text)
            lines.append(Line(entry.match_time_ms, entry.action.seat, str(action)))
        elif entry.HasField("timed_out"):
            lines.append(Line(entry.match_time_ms))
    return Script(match.table, match.deal, lines)
