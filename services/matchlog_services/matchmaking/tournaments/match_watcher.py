"""What one tournament's matches say. Each log is read once, and then kept up by milestones."""

from collections import defaultdict
from dataclasses import dataclass, field

from matchlog.log.info import note_entry
from matchlog.log.ruling_origin import origin_of
from matchlog.runtime.storage.log_store import LogStore
from matchlog.v1.internal_pb2 import Milestone
from matchlog.v1.log_pb2 import RULING_ORIGIN_ARBITER, RULING_ORIGIN_TOURNAMENT, Entry
from matchlog.v1.match_pb2 import MatchInfo


@dataclass(slots=True)
class WatchedMatch:
    info: MatchInfo = field(default_factory=MatchInfo)
    sequence: int = 0
    """0 until the match is opened."""
    dealt: bool = False
    orders: set[str] = field(default_factory=set)
    """The request ids of the tournament's rulings."""
    held_at: int | None = None
    """The entry with which the tournament paused it. None for a pause that an arbiter made."""
    reseated: set[int] = field(default_factory=set)
    """The seats that an arbiter has given to a substitute."""
    substitutions: int = 0
    """How many there were, whether by an arbiter or by the tournament."""
    arbiter_results: list[Entry] = field(default_factory=list)
    pending_result: Entry | None = None
    """The last of those, unless the tournament has since said how the match counts."""

    def note(self, entry: Entry, sequence: int) -> None:
        if sequence <= self.sequence:
            return
        self.sequence = sequence
        ruling, origin, calling = entry.ruling, origin_of(entry), self.info.calling_seats[:]
        is_order = bool(origin) and origin != RULING_ORIGIN_ARBITER
        note_entry(self.info, entry)
        # Any ruling clears the match's calls, but an order does not mean that an arbiter has come.
        self.info.calling_seats[:] = sorted({*(calling if is_order else self.info.calling_seats)})
        self.dealt |= entry.HasField("dealt")
        self.substitutions += ruling.HasField("substitute")
        if entry.opened.held or ruling.HasField("hold") or ruling.HasField("resume"):
            self.held_at = entry.index if self.info.held and (is_order or not entry.index) else None
        if is_order:
            self.orders.add(entry.request_id)
            if origin != RULING_ORIGIN_TOURNAMENT:
                self.pending_result = None
        elif ruling.HasField("result"):
            self.pending_result = entry
            self.arbiter_results.append(entry)
        elif ruling.HasField("substitute"):
            self.reseated.add(ruling.substitute.seat)


class MatchWatcher:
    def __init__(self, store: LogStore) -> None:
        self.watched: dict[str, WatchedMatch] = {}
        self._store = store
        self._early: defaultdict[str, list[Milestone]] = defaultdict(list)
        """Milestones of matches that have not been read yet, which a read may just miss."""
        self._newest: dict[str, int] = {}
        self._released_at: dict[str, int] = {}

    def note(self, milestone: Milestone) -> None:
        self._newest[milestone.match_id] = milestone.sequence
        if match := self.watched.get(milestone.match_id):
            match.note(milestone.entry, milestone.sequence)
        else:
            self._early[milestone.match_id].append(milestone)

    async def watch(self, match_id: str) -> WatchedMatch:
        if match_id not in self.watched:
            match = WatchedMatch()
            async for stored in self._store.read(match_id):
                match.note(Entry.FromString(stored.data), stored.sequence)
            for milestone in self._early.pop(match_id, ()):
                match.note(milestone.entry, milestone.sequence)
            self.watched[match_id] = match
        return self.watched[match_id]

    async def ends_with_release(self, match_id: str) -> bool:
        """Reads only the last entry, whereas `watch` reads the whole log."""
        if match_id not in self._released_at:
            last = await self._store.get(match_id)
            released = last and Entry.FromString(last.data).HasField("released")
            self._released_at[match_id] = last.sequence if last and released else 0
        return self._released_at[match_id] >= self._newest.get(match_id, 1)
