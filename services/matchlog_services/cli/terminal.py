"""The commands' output. Users' text is never read as markup, and cannot control the terminal."""

import json
from collections.abc import Sequence
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from matchlog.core.facts import Result
from matchlog.core.game import AnyGame
from matchlog.core.phrases import seat_name
from matchlog.core.text import printable
from matchlog.log.info import seat_names
from matchlog.log.order_causes import cause_name, voided_words
from matchlog.v1.match_pb2 import Event, MatchInfo, SeatInfo, Stage


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


console = _Console(markup=False, highlight=False, emoji=False)


def say(text: str = "", style: str = "") -> None:
    """One line, never wrapped, so that a command in it can be copied."""
    console.print(Text(printable(text), style), soft_wrap=True)


def section(title: str) -> None:
    say()
    console.rule(Text(printable(title), "bold"), align="left", style="dim")


def suggest(*steps: tuple[str, str]) -> None:
    """Commands to try, each with what it does as a shell comment."""
    width = max(len(command) for command, _ in steps)
    for command, purpose in steps:
        line = Text.assemble("  ", (printable(command.ljust(width)), "cyan"))
        console.print(line.append(f"  # {printable(purpose)}", "dim"), soft_wrap=True)


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def clock(time_ms: int) -> str:
    minutes, tenths = divmod(max(0, time_ms) // 100, 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def print_events(events: Sequence[Event], time_ms: int, index: int | None = None) -> None:
    """One step of a story: its events, the first with the entry's index and the match time."""
    margin = f"{'' if index is None else index:>5} {clock(time_ms):>7}  "
    for event in events:
        if event.heading:
            say()
        style = "bold" if event.heading else "italic" if event.code.startswith("match/") else ""
        console.print(
            Text.assemble((margin, "dim"), (printable(event.words), style)), soft_wrap=True
        )
        margin = " " * len(margin)


def draw(game: AnyGame, view: Any, names: Sequence[str]) -> None:
    if view is not None:
        shown = [seat_name(seat, names) for seat in range(len(names))]
        console.print(Padding(game.draw(view, shown), (1, 0), expand=False))


def print_ending(result: Result, info: MatchInfo) -> None:
    """How a hosted match has ended, unless its tournament has said that it does not count."""
    if info.HasField("voided"):
        say(voided_words(info.voided), "bold")
    else:
        print_result(result, seat_names(info))


def print_result(result: Result, names: Sequence[str]) -> None:
    if result.won is not None:
        sheet = ", ".join(f"{key} {value}" for key, value in result.sheet.items() if key != "won")
        say(f"The team has {'won' if result.won else 'lost'}{sheet and ': '}{sheet}.", "bold")
        return
    for seat in sorted(range(len(result.places)), key=lambda seat: result.places[seat]):
        place, score = result.places[seat], result.scores[seat]
        points = f"{score} point{'' if score == 1 else 's'}"
        say(f"{place}. {seat_name(seat, names)}, {points}", "bold" if place == 1 else "")


def stage_word(stage: Stage.ValueType) -> str:
    return Stage.Name(stage).removeprefix("STAGE_").lower()


def match_json(info: MatchInfo) -> dict[str, Any]:
    counts = info.HasField("result") and not info.HasField("voided")
    return {
        "match_id": info.match_id,
        "game": info.game,
        "stage": stage_word(info.stage),
        "sealed": info.sealed,
        "imported": info.imported,
        "created_ms": info.created_ms,
        "seats": [_seat_json(seat) for seat in info.seats],
        "parent": {"match_id": info.parent_id, "at": info.forked_at} if info.parent_id else None,
        "places": list(info.result.places) if counts else None,
        "scores": list(info.result.scores) if counts else None,
        "won": info.result.won if counts and info.result.HasField("won") else None,
        "voided": voided_json(info),
    }


def voided_json(info: MatchInfo) -> dict[str, str | None] | None:
    return {"cause": cause_name(info.voided.cause) or None} if info.HasField("voided") else None


def _seat_json(seat: SeatInfo) -> dict[str, str | None]:
    kept_for = seat.plan.person.name or seat.plan.bot_name
    return {
        "name": seat.person.name or None,
        "bot": seat.plan.bot or None,
        "kept_for": kept_for or None,
    }


def events_json(events: Sequence[Event]) -> list[dict[str, Any]]:
    return [
        {"code": event.code, "values": json.loads(event.values_json), "words": event.words}
        for event in events
    ]
