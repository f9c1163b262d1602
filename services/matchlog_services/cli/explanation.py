"""Everything that helps to understand one entry, as plain data."""

from itertools import islice
from typing import Any

import msgspec

from matchlog.log.diff import changes_between
from matchlog.log.history import History
from matchlog.log.info import seat_names
from matchlog.log.match import LATE, Match, check_seat, is_visible
from matchlog.log.record import load_effect
from matchlog.log.updates import describe
from matchlog_services.cli.entries import changes_json, entry_json

_AROUND = 4


def explain(history: History, index: int, seat: int | None) -> dict[str, Any]:
    """With a seat, it holds nothing that the seat could not see; with None, every secret."""
    check_seat(history.head, seat)
    before, after = around(history, index)
    knows_cause = _knows_cause(after, seat)
    return {
        "entry": entry_json(after) if knows_cause else None,
        "timing": _timing(history, before, after) if knows_cause else None,
        "effects": _effects(after, seat),
        "around": _nearby(history, index, seat),
        "changes": changes_json(changes_between(before, after)) if seat is None else None,
        "view_before": _view(before, seat),
        "view_after": _view(after, seat),
    }


def around(history: History, index: int) -> tuple[Match, Match]:
    """The match before an entry, and after it."""
    after = history.at(index)
    return history.at(max(0, index - 1)), after


def timing_words(timing: dict[str, int | None] | None) -> list[str]:
    if not timing:
        return []
    spare_ms, transit_ms = timing["ms_to_spare"], timing["claimed_transit_ms"]
    words = ["No clock was running."]
    if spare_ms is not None:
        relation = f"{spare_ms} ms before" if spare_ms > 0 else f"{-spare_ms} ms after"
        words = [
            f"It was stamped {relation} the deadline, which was at {timing['deadline_ms']} ms."
        ]
    if transit_ms is not None:
        words.append(f"The sender's own clock claims that it left {transit_ms} ms before that.")
    return words


def _knows_cause(match: Match, seat: int | None) -> bool:
    """Whether the seat knows the last entry's cause. Others' actions show only by their effects."""
    entry = match.last.entry
    others = entry.HasField("action") and entry.action.seat != seat
    return seat is None or (is_visible(entry, seat) and not others)


def _effects(match: Match, seat: int | None) -> list[dict[str, str]]:
    effects = map(load_effect, match.last.entry.effects)
    shown = (one for one in effects if seat is None or one.visible_to(seat))
    events = (describe(match.table.game, one, seat_names(match.info)) for one in shown)
    return [{"code": event.code, "words": event.words, "rule": event.rule} for event in events]


def _nearby(history: History, index: int, seat: int | None) -> list[dict[str, Any]]:
    start = max(0, index - _AROUND)
    nearby = islice(history.walk(start), index + _AROUND + 1 - start)
    return [entry_json(match) for match in nearby if _knows_cause(match, seat)]


def _view(match: Match, seat: int | None) -> Any:
    return msgspec.to_builtins(match.position.view(seat)) if match.position else None


def _timing(history: History, before: Match, after: Match) -> dict[str, int | None] | None:
    """Compares an action's time stamp with the deadline that it met or missed."""
    entry = after.last.entry
    if not entry.HasField("action"):
        return None
    deadline_ms = before.deadline_ms
    first_since = before.seats[entry.action.seat].silent_since_time_out
    may_be_late = (
        first_since and entry.HasField("refusal") and not entry.action.HasField("seen_update")
    )
    if entry.refusal.code == LATE.code or may_be_late:
        earlier = (record.entry for record in reversed(history.records[: entry.index]))
        last = next(
            one for one in earlier if one.HasField("timed_out") or one.ruling.HasField("take_back")
        )
        deadline_ms = last.match_time_ms if last.HasField("timed_out") else deadline_ms
    claimed = entry.action.HasField("sender_time_ms")
    return {
        "deadline_ms": deadline_ms,
        "ms_to_spare": None if deadline_ms is None else deadline_ms - entry.match_time_ms,
        "claimed_transit_ms": entry.wall_time_ms - entry.action.sender_time_ms if claimed else None,
    }
