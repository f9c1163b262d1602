"""Tells the story of a logged match."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matchlog.log.history import History
from matchlog.log.info import seat_names
from matchlog.log.match import Match
from matchlog.log.updates import events_for
from matchlog.v1.match_pb2 import Event
from matchlog_services.cli.terminal import announce, draw, say, tell


@dataclass(frozen=True, slots=True)
class Passage:
    """What one audience saw of one entry."""

    index: int | None
    """None while the match is sealed."""
    time_ms: int
    events: Sequence[Event]


def passages(history: History, seat: int | None, start: int = 0) -> Iterator[Passage]:
    for match in history.walk(start):
        entry = match.last.entry
        if events := events_for(match, seat):
            yield Passage(entry.index, entry.match_time_ms, events)


def tell_story(story: Sequence[Passage], most_lines: int | None = None) -> None:
    """With a limit, the middle of a long story is left out."""
    lines = sum(len(passage.events) for passage in story)
    told, skipping = 0, False
    for passage in story:
        in_middle = most_lines and most_lines // 2 <= told < lines - most_lines // 2 - 10
        told += len(passage.events)
        if not in_middle:
            tell(passage.events, passage.time_ms, passage.index)
        elif not skipping:
            skipping = True
            say(f"{'⋮':>5}          (`matchlog replay` tells it all)", "dim")


def show_position(match: Match, seat: int | None) -> None:
    if position := match.position:
        names = seat_names(match.info)
        draw(match.table.game, position.view(seat), names)
        if result := position.result:
            announce(result, names)
