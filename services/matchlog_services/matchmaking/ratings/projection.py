"""Finds the rated results among the milestones."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from matchlog.log.info import note_entry
from matchlog.log.ruling_origin import origin_of
from matchlog.runtime.cache import KeyedCache
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.subjects import PLAYER_LOGS
from matchlog.runtime.projections.checkpoints import Checkpoint
from matchlog.runtime.projections.milestones import MilestoneFeed
from matchlog.runtime.projections.snapshots import SnapshotProjection
from matchlog.runtime.storage.log_store import LogStore
from matchlog.v1.internal_pb2 import Milestone
from matchlog.v1.log_pb2 import RULING_ORIGIN_TOURNAMENT_VOID, Entry
from matchlog.v1.match_pb2 import MatchInfo
from matchlog.v1.players_log_pb2 import RatingsEntry
from matchlog_services.matchmaking.ratings.log import RatingsLog
from matchlog_services.matchmaking.ratings.state import Ratings

_SAVE_AFTER_MILESTONES = 500  # The snapshot is large, and this many are quick to reread.
_REMEMBERED_MATCHES, _REMEMBER_SECONDS = 20_000, 3600.0


@dataclass(slots=True)
class _Players:
    """Who has sat in a match, up to some entry."""

    info: MatchInfo = field(default_factory=MatchInfo)
    had_bot_or_substitute: bool = False
    sequence: int = 0

    def note(self, entry: Entry, sequence: int) -> None:
        note_entry(self.info, entry)
        bot = entry.joined.bot or any(plan.bot for plan in entry.opened.seats)
        self.had_bot_or_substitute |= bot or entry.ruling.HasField("substitute")
        self.sequence = sequence

    @property
    def are_rated(self) -> bool:
        people = {seat.person.person_id for seat in self.info.seats}
        return len(people) == len(self.info.seats) > 1 and not self.had_bot_or_substitute


class RatingsProjection(SnapshotProjection[Milestone, tuple[Ratings, Checkpoint]]):
    """Its snapshot is the folded ratings log, so that a start need not fold that again."""

    name = "ratings"
    state_type = tuple[Ratings, Checkpoint]

    def __init__(self, bus: Bus) -> None:
        self.feed = MilestoneFeed(bus)
        self.log = RatingsLog(bus)
        self._matches = LogStore(bus)
        self._players = KeyedCache(
            lambda _: _Players(), lambda _: _REMEMBER_SECONDS, capacity=_REMEMBERED_MATCHES
        )
        self._unsaved = 0

    def snapshot(self) -> tuple[Ratings, Checkpoint] | None:
        if self._unsaved < _SAVE_AFTER_MILESTONES:
            return None
        self._unsaved = 0
        return self.log.state, self.log.checkpoint

    async def restore(self, state: tuple[Ratings, Checkpoint]) -> None:
        ratings, checkpoint = state
        is_newer = checkpoint.sequence > self.log.sequence
        if is_newer and await checkpoint.fits(self.feed.bus.js, PLAYER_LOGS.name):
            await self.log.start_from(ratings, checkpoint)

    async def reset(self) -> None:
        self._players.clear()

    async def apply(self, events: Sequence[Milestone], _: Checkpoint) -> None:
        self._unsaved += len(events)
        for milestone in events:
            match_id, entry = milestone.match_id, milestone.entry
            players = self._players.peek(match_id)
            if milestone.is_copy or (players and milestone.sequence <= players.sequence):
                continue
            if _decides_rating(entry) and milestone.sequence > self.log.state.read_to:
                before = players or await self._read_players(milestone)
                if before.are_rated:
                    await self.log.record(_result_of(milestone, before.info))
            if entry.HasField("released"):
                self._players.evict(match_id)
            elif players or entry.HasField("opened"):
                self._players.get(match_id).note(entry, milestone.sequence)

    async def _read_players(self, before: Milestone) -> _Players:
        """For a match that began before this process did, or is corrected after its release."""
        players = _Players()
        async with contextlib.aclosing(self._matches.read(before.match_id)) as messages:
            async for stored in messages:
                if stored.sequence >= before.sequence or players.had_bot_or_substitute:
                    break
                players.note(Entry.FromString(stored.data), stored.sequence)
        return players


def _decides_rating(entry: Entry) -> bool:
    competitive_result = entry.HasField("result") and not entry.result.HasField("won")
    was_dealt = bool(entry.position_hash)
    return was_dealt and (competitive_result or origin_of(entry) == RULING_ORIGIN_TOURNAMENT_VOID)


def _result_of(milestone: Milestone, before: MatchInfo) -> RatingsEntry:
    entry, delay_ms = milestone.entry, before.broadcast_delay_ms
    void = origin_of(entry) == RULING_ORIGIN_TOURNAMENT_VOID
    return RatingsEntry(
        sequence=milestone.sequence,
        match_id=milestone.match_id,
        people=() if void else [seat.person for seat in before.seats],
        places=() if void else entry.result.places,
        public_ms=entry.wall_time_ms + delay_ms if delay_ms else 0,
        first=not before.HasField("result"),
    )
