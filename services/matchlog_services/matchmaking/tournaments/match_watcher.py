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
    last_entry: int = 0
    dealt: bool = False
    orders: set[str] = field(default_factory=set)
    """The request ids of the tournament's rulings."""
    last_pause: int = 0
    """The last entry that paused it or let it go on. Entry 0 holds it for a countdown."""
    held_since_ms: int = 0
    first_taken_ms: dict[int, int] = field(default_factory=dict)
    """When each seat was first taken."""
    players: set[str] = field(default_factory=set)
    """Everyone who has had a seat."""
    inspectors: set[str] = field(default_factory=set)
    """Everyone who has been shown its secrets."""
    appointments: int = 0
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
        self.sequence, self.last_entry = sequence, entry.index
        ruling, origin = entry.ruling, origin_of(entry)
        is_order = bool(origin) and origin != RULING_ORIGIN_ARBITER
        note_entry(self.info, entry)
        self.dealt |= entry.HasField("dealt")
        self.substitutions += ruling.HasField("substitute")
        self.appointments += ruling.HasField("appoint")
        if entry.HasField("joined"):
            self.first_taken_ms.setdefault(entry.joined.seat, entry.wall_time_ms)
            self.players.add(entry.actor)
        if entry.HasField("inspected"):
            self.inspectors.add(entry.actor)
        if ruling.HasField("hold") or ruling.HasField("resume"):
            self.last_pause, self.held_since_ms = entry.index, entry.wall_time_ms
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
            await self.read_on(match_id, match)
            for milestone in self._early.pop(match_id, ()):
                match.note(milestone.entry, milestone.sequence)
            self.watched[match_id] = match
        return self.watched[match_id]

    async def read_on(self, match_id: str, match: WatchedMatch) -> None:
        """Reads the log itself, which its milestones may lag behind."""
        async for stored in self._store.read(match_id, match.sequence):
            match.note(Entry.FromString(stored.data), stored.sequence)

    async def ends_with_release(self, match_id: str) -> bool:
        """Reads only the last entry, whereas `watch` reads the whole log."""
        if match_id not in self._released_at:
            last = await self._store.get(match_id)
            released = last and Entry.FromString(last.data).HasField("released")
            self._released_at[match_id] = last.sequence if last and released else 0
        return self._released_at[match_id] >= self._newest.get(match_id, 1)
