"""What the logs of tournaments' matches say, read with no game loaded."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field

from matchlog.log.info import note_entry
from matchlog.log.rulings import ORGANIZER_ID
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.outages import despite_outages
from matchlog.runtime.storage.log_store import LogStore, MessageKind, StoredMessage
from matchlog.v1.log_pb2 import Entry
from matchlog.v1.match_pb2 import MatchInfo

ORDER = "tournament:"
"""Starts the request id of each ruling that a tournament makes."""
RESULT, VOID = f"{ORDER}result:", f"{ORDER}void:"
"""The two verdicts: this result counts, or the match does not count at all."""

_STIRRING = ("opened", "dealt", "ruling", "released")
_RETRY_SECONDS = 0.5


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


@dataclass(slots=True)
class _Ending:
    """The last entry of a match that its tournament is done with."""

    changed: asyncio.Event
    sequence: int = 0
    released: bool = False

    def take(self, entry: Entry, sequence: int) -> None:
        if sequence > self.sequence:
            self.sequence, self.released = sequence, entry.HasField("released")


class Lookout:
    """Knows only the matches that a director has asked about. Any other wakes its tournament."""

    def __init__(self, bus: Bus) -> None:
        self.read_to = 0
        self._store = LogStore(bus)
        self._sightings: dict[str, Sighting] = {}
        self._endings: dict[str, _Ending] = {}

    async def follow(self, wake: Callable[[str], object]) -> None:
        while True:
            with despite_outages("watching the tables"):
                async with contextlib.aclosing(self._store.follow(self.read_to)) as messages:
                    async for stored in messages:
                        if stored.kind == MessageKind.ENTRY and (owner := await self._note(stored)):
                            wake(owner)
                        self.read_to = stored.sequence
            await asyncio.sleep(_RETRY_SECONDS)

    async def is_at_rest(self, match_id: str, changed: asyncio.Event) -> bool:
        """Whether its log ends with its release. `changed` is set when it goes on."""
        ending = self._endings.setdefault(match_id, _Ending(changed))
        if not ending.sequence and (last := await self._store.get(match_id)):
            ending.take(Entry.FromString(last.data), last.sequence)
        return ending.released

    async def sight(self, match_id: str, changed: asyncio.Event) -> Sighting:
        """The match's log, which may be empty. `changed` is set by all but an ordinary action."""
        seen = self._sightings.setdefault(match_id, Sighting(changed))
        while not seen.was_read or seen.length < seen.known_length:
            async for stored in self._store.read(match_id, seen.sequence):
                seen.take(Entry.FromString(stored.data), stored.sequence)
            seen.was_read = True
        return seen

    def forget(self, changed: asyncio.Event) -> None:
        """Drops the matches that were asked about with this event."""
        self._sightings = {
            id_: one for id_, one in self._sightings.items() if one.changed != changed
        }
        self._endings = {id_: one for id_, one in self._endings.items() if one.changed != changed}

    async def _note(self, stored: StoredMessage) -> str:
        """Returns the id of a tournament that should know of the entry, and is not watching."""
        entry = Entry.FromString(stored.data)
        if ending := self._endings.get(stored.log_id):
            ending.take(entry, stored.sequence)
        if seen := self._sightings.get(stored.log_id):
            seen.take(entry, stored.sequence)
        elif ending:
            ending.changed.set()
        elif entry.HasField("result") or entry.WhichOneof("cause") in _STIRRING:
            first = await self._store.get(stored.log_id, after=0) if entry.index else stored
            if first and first.kind == MessageKind.ENTRY:  # A fork's first is its marker.
                return Entry.FromString(first.data).opened.tournament_id
        return ""
