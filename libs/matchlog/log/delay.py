"""The broadcast delay: how much of a match those outside it may know by now."""

import bisect

from matchlog.log.history import History
from matchlog.log.match import Match
from matchlog.log.record import load_effect

MAX_DELAY_MS = 3_600_000


def is_sealed(match: Match, wall_ms: int) -> bool:
    """A released log stays sealed until the spectators, too, have seen its release."""
    delay_ms = match.info.broadcast_delay_ms
    return match.info.sealed or (delay_ms > 0 and wall_ms < match.released_ms + delay_ms)


def delayed(history: History, wall_ms: int) -> Match:
    """The match as spectators may know it. Seating is not delayed, or nobody could join."""
    records, delay_ms = history.records, history.head.info.broadcast_delay_ms
    # Seating ends with the deal or, as at a forfeit, with a result.
    ends = (
        one.entry.index
        for one in records
        if one.entry.position_hash or one.entry.HasField("result")
    )
    seating = next(ends, len(records))
    shown = bisect.bisect_right(
        records, wall_ms - delay_ms, lo=seating, key=lambda record: record.entry.wall_time_ms
    )
    return history.at(shown - 1)


def is_revealed(history: History, index: int) -> bool:
    """Whether all that the seats saw after an entry has since become public in the live match."""
    game = history.head.table.game
    later = (record.entry for record in history.records[index + 1 :])
    return any(
        entry.HasField("result") or any(game.reveals(load_effect(one)) for one in entry.effects)
        for entry in later
    )
