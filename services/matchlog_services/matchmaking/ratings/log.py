"""The rated results, as an event log.

Each entry names the sequence at which its result stands in the stream of matches, and may only
follow a lower one. So a result is stored once, however many replicas find it.
"""

import asyncio

from matchlog.log.identifiers import game_of
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.subjects import PLAYER_LOGS
from matchlog.runtime.projections.checkpoints import Checkpoint
from matchlog.runtime.storage.event_log import EventLog
from matchlog.runtime.storage.log_store import LogStore
from matchlog.v1.players_log_pb2 import RatingsEntry
from matchlog_services.matchmaking.ratings.state import Ratings, TooFarBack

_COUNTS_BETWEEN_YIELDS = 100


class RatingsLog(EventLog):
    def __init__(self, bus: Bus) -> None:
        super().__init__(LogStore(bus, PLAYER_LOGS), "ratings")
        self.state = Ratings()
        self.checkpoint = Checkpoint()
        self._counting = asyncio.Lock()

    def validate(self, data: bytes) -> None:
        entry = RatingsEntry.FromString(data)
        game_of(entry.match_id)
        people = {person.person_id for person in entry.people}
        if entry.sequence <= self.state.read_to or len(people) != len(entry.places):
            raise ValueError("a result is out of order, or lacks a place for each person")

    def apply(self, data: bytes, sequence: int) -> None:
        self.state.apply(RatingsEntry.FromString(data))
        self.checkpoint = Checkpoint.after(sequence, data)

    async def record(self, result: RatingsEntry) -> None:
        data = result.SerializeToString()
        await self._commit(lambda: data if result.sequence > self.state.read_to else None)
        await self.current()

    async def current(self) -> Ratings:
        """With every result that the public may know by now."""
        async with self._counting:
            try:
                await self._count()
            except TooFarBack:
                await self.start_from(Ratings(), Checkpoint())
                await self._count()
            return self.state

    async def start_from(self, state: Ratings, checkpoint: Checkpoint) -> None:
        async with self._lock:
            self.state, self.checkpoint, self.sequence = state, checkpoint, checkpoint.sequence

    async def _count(self) -> None:
        await self.catch_up()
        for number, _ in enumerate(self.state.count_due(wall_ms()), 1):
            if number % _COUNTS_BETWEEN_YIELDS == 0:
                await asyncio.sleep(0)
