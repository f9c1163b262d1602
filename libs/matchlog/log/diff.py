"""Where two logs diverge, and how two positions differ."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from matchlog.log.history import History
from matchlog.log.match import Match


@dataclass(frozen=True, slots=True)
class Change:
    path: str
    """Into a game's `state`, such as seats.1.damage."""
    before: Any
    after: Any


def shared_entries(first: History, second: History) -> int:
    """How many entries, from entry 0, are the same bytes in both."""
    pairs = zip(first.records, second.records, strict=False)
    differing = (index for index, (one, other) in enumerate(pairs) if one.hash != other.hash)
    return next(differing, min(len(first), len(second)))


def changes_between(before: Match, after: Match) -> list[Change]:
    states = (match.position.state() if match.position else {} for match in (before, after))
    return list(_changes("", *states))


def _changes(path: str, before: Any, after: Any) -> Iterator[Change]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _changes(f"{path}{key}.", before.get(key), after.get(key))
    elif _are_rows(before) and _are_rows(after) and len(before) == len(after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from _changes(f"{path}{index}.", *pair)
    else:
        yield Change(path.removesuffix("."), before, after)


def _are_rows(value: Any) -> bool:
    """A list of tables, such as the seats, is compared row by row; any other list as a whole."""
    return isinstance(value, list | tuple) and all(isinstance(item, dict) for item in value)
