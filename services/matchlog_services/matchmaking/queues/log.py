"""Every decision about the queues, as one event log."""

import asyncio
import secrets
from collections.abc import Callable

from matchlog.runtime.storage.event_log import EventLog
from matchlog.runtime.storage.log_store import LogStore
from matchlog.v1.players_log_pb2 import SeatingEntry
from matchlog_services.matchmaking.queues.tickets import Changes, Tickets

SALT_BYTES = 16


class QueueLog(EventLog):
    def __init__(self, store: LogStore, log_id: str, clock: Callable[[], int]) -> None:
        super().__init__(store, log_id)
        self.tickets = Tickets()
        self.changed = asyncio.Event()
        """Set, and replaced by a new one, at each entry."""
        self._clock = clock

    def validate(self, data: bytes) -> None:
        self.tickets.validate(SeatingEntry.FromString(data))

    def apply(self, data: bytes, sequence: int) -> None:
        self.tickets.apply(SeatingEntry.FromString(data), sequence)
        self.changed.set()
        self.changed = asyncio.Event()

    async def skip_the_past(self) -> None:
        """Skips the entries that no longer matter. The last entry records where those end."""
        if last := await self._store.get(self.id):
            self.sequence = SeatingEntry.FromString(last.data).start_after

    async def decide(self, decision: Callable[[], Changes]) -> bool:
        """Returns whether the decision changed any ticket."""

        def entry() -> bytes | None:
            if not (changes := decision()):
                return None
            return SeatingEntry(
                salt=secrets.token_bytes(SALT_BYTES),
                wall_time_ms=self._clock(),
                tickets=changes,
                start_after=self.tickets.start_after,
            ).SerializeToString()

        return await self._commit(entry)
