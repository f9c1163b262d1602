"""Entries and changes in plain words, secrets included, for whoever has the whole log."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from matchlog.core.phrases import seat_name
from matchlog.log.diff import Change
from matchlog.log.info import seat_names
from matchlog.log.match import Match
from matchlog.log.updates import events_for, reason_for
from matchlog_services.cli.terminal import clock, say


def cause_words(match: Match) -> str:
    """What caused the match's last entry."""
    entry = match.last.entry
    if entry.HasField("action"):
        who = seat_name(entry.action.seat, seat_names(match.info))
        verdict = f"refused: {reason_for(match)}" if entry.HasField("refusal") else "accepted"
        return f"{who} (seat {entry.action.seat}) sent '{entry.action.text}', {verdict}"
    if entry.HasField("timed_out"):
        return "the clock ran out"
    if entry.HasField("claimed"):
        return "another server process took the match over"
    return events_for(match, None)[0].words


def entry_json(match: Match) -> dict[str, Any]:
    entry = match.last.entry
    sent = entry.HasField("action")
    return {
        "index": entry.index,
        "time_ms": entry.match_time_ms,
        "cause": entry.WhichOneof("cause"),
        "seat": entry.action.seat if sent else None,
        "action": entry.action.text if sent else None,
        "accepted": not entry.HasField("refusal") if sent else None,
        "words": cause_words(match),
    }


def print_entry(summary: dict[str, Any], style: str = "") -> None:
    say(f"{summary['index']:>5} {clock(summary['time_ms']):>7}  {summary['words']}", style)


def changes_json(changes: Sequence[Change]) -> list[dict[str, Any]]:
    return [asdict(change) for change in changes]


def print_changes(changes: Sequence[dict[str, Any]]) -> None:
    for change in changes:
        before, after = (json.dumps(change[key], ensure_ascii=False) for key in ("before", "after"))
        say(f"  {change['path']}: {before} → {after}")
    if not changes:
        say("  nothing")
