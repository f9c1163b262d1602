"""Prints the story of a logged match."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matchlog.log.history import History
from matchlog.log.info import seat_names
from matchlog.log.match import Match
from matchlog.log.updates import events_for
from matchlog.v1.match_pb2 import Event, MatchInfo
from matchlog_services.cli.terminal import draw, print_ending, print_events, say


@dataclass(frozen=True, slots=True)
class StoryEntry:
    """What one audience saw of one entry."""

    index: int | None
    """None while the match is sealed."""
    time_ms: int
    events: Sequence[Event]


def story_entries(history: History, seat: int | None, start: int = 0) -> Iterator[StoryEntry]:
    for match in history.walk(start):
        entry = match.last.entry
        if events := events_for(match, seat):
            yield StoryEntry(entry.index, entry.match_time_ms, events)


def print_story(story: Sequence[StoryEntry], most_lines: int | None = None) -> None:
    """With a limit, the middle of a long story is left out."""
    lines = sum(len(entry.events) for entry in story)
    printed, skipping = 0, False
    for entry in story:
        in_middle = most_lines and most_lines // 2 <= printed < lines - most_lines // 2 - 10
        printed += len(entry.events)
        if not in_middle:
            print_events(entry.events, entry.time_ms, entry.index)
        elif not skipping:
            skipping = True
            say(f"{'⋮':>5}          (`matchlog replay` tells it all)", "dim")


def show_position(match: Match, seat: int | None, latest: MatchInfo | None = None) -> None:
    """`latest` says whether the match counts, if its log goes on after this position."""
    if position := match.position:
        draw(match.table.game, position.view(seat), seat_names(match.info))
    if result := match.result:
        print_ending(result, latest or match.info)
