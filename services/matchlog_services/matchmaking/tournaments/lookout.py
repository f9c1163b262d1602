"""What the logs of tournaments' matches say, read with no game loaded."""

import asyncio
from dataclasses import dataclass, field

from matchlog.log.info import note_entry
from matchlog.log.rulings import ORGANIZER_ID
from matchlog.runtime.store import Kind, LogStore
from matchlog.v1.log_pb2 import Entry
from matchlog.v1.match_pb2 import MatchInfo

ORDER = "tournament:"
"""Starts the request id of each ruling that a tournament makes."""
RESULT, VOID = f"{ORDER}result:", f"{ORDER}void:"
"""The two verdicts: this result counts, or the match does not count at all."""


@dataclass(slots=True)
class Sighting:
    """One match's log so far."""

    changed: asyncio.Event
    info: MatchInfo = field(default_factory=MatchInfo)
    length: int = 0
    dealt: bool = False
    orders: set[str] = field(default_factory=set)
    """The request ids of the tournament's rulings."""
    held_at: int | None = None
    """The entry with which the tournament paused it. An arbiter's pause is theirs to end."""
    reseated: set[int] = field(default_factory=set)
    """The seats that an arbiter has given to a substitute."""
    seatings: int = 0
    """How many substitutions there have been, whoever made them."""
    desk_result: Entry | None = None
    """A result that was ruled at the match's own desk, since the tournament's last verdict."""
    sequence: int = 0
    known_length: int = 0
    """More than `length` where entries were missed."""
    was_read: bool = False

    def take(self, entry: Entry, sequence: int) -> None:
        if entry.index == self.length:
            self._note(entry)
            self.length, self.sequence = self.length + 1, sequence
        self.known_length = max(self.known_length, entry.index + 1)
        if entry.index >= self.length or entry.HasField("result") or not entry.HasField("action"):
            self.changed.set()

    def _note(self, entry: Entry) -> None:
        ruling, calling = entry.ruling, set(self.info.calling_seats)
        ours = entry.actor == ORGANIZER_ID and entry.request_id.startswith(ORDER)
        note_entry(self.info, entry)
        # In the match any ruling answers a call, but nobody has come just because all are paused.
        self.info.calling_seats[:] = sorted(calling if ours else set(self.info.calling_seats))
        self.dealt |= entry.HasField("dealt")
        self.seatings += ruling.HasField("substitute")
        if entry.opened.held or ruling.HasField("hold") or ruling.HasField("resume"):
            self.held_at = entry.index if self.info.held and (ours or not entry.index) else None
        if ours:
            self.orders.add(entry.request_id)
            if entry.request_id.startswith((RESULT, VOID)):
                self.desk_result = None
        elif ruling.HasField("result"):
            self.desk_result = entry
        elif ruling.HasField("substitute"):
            self.reseated.add(ruling.substitute.seat)


class Lookout:
    """Reads a match's log only if something may be left to do for it, so a restart is quick."""

    def __init__(self, store: LogStore) -> None:
        self._store = store
        self._sightings: dict[str, Sighting] = {}
        self._listeners: dict[str, asyncio.Event] = {}
        self._unsettled: set[str] = set()
        """The matches whose last entry is not their release."""

    async def follow(self) -> None:
        async for stored in self._store.follow_last():
            if stored.kind != Kind.ENTRY:
                continue
            match_id, entry = stored.log_id, Entry.FromString(stored.data)
            if entry.HasField("released"):
                self._unsettled.discard(match_id)
            else:
                self._unsettled.add(match_id)
            if seen := self._sightings.get(match_id):
                seen.take(entry, stored.sequence)
            elif listener := self._listeners.get(match_id):
                listener.set()

    def is_at_rest(self, match_id: str, changed: asyncio.Event) -> bool:
        """Whether its log ends with its release. `changed` is set when it goes on."""
        self._listeners[match_id] = changed
        return match_id not in self._unsettled

    async def sight(self, match_id: str, changed: asyncio.Event) -> Sighting:
        """The match's log, which may be empty. `changed` is set by all but an ordinary action."""
        seen = self._sightings.setdefault(match_id, Sighting(changed))
        while not seen.was_read or seen.length < seen.known_length:
            async for stored in self._store.read(match_id, seen.sequence):
                seen.take(Entry.FromString(stored.data), stored.sequence)
            seen.was_read = True
        return seen
