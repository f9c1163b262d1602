"""The logs that were read lately, each topped up before it is used again."""

import asyncio
import contextlib
import time
from collections import OrderedDict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from prometheus_client import Gauge

from matchlog.runtime.storage.log_store import LogStore
from matchlog.runtime.storage.stored_match import StoredMatch

MAX_BYTES = 128 << 20
KEEP_SECONDS = 300.0

# What a log takes in memory, besides its stored bytes twice over.
_MATCH_BYTES, _ENTRY_BYTES = 50_000, 2000

_SHELVED = Gauge("matchlog_shelved_matches", "Logs that replay has in memory")


@dataclass(slots=True)
class _Place:
    stored: StoredMatch
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    weight: int = 0
    used_at: float = field(default_factory=time.monotonic)


class Shelf:
    def __init__(self, store: LogStore, max_bytes: int = MAX_BYTES) -> None:
        self._store = store
        self._room = max_bytes
        self._places: OrderedDict[str, _Place] = OrderedDict()
        """The least lately used first."""
        _SHELVED.set_function(self._places.__len__)

    @contextlib.asynccontextmanager
    async def borrow(self, match_id: str) -> AsyncIterator[StoredMatch]:
        """A match as it is stored now, which nothing else changes meanwhile."""
        while True:
            if match_id not in self._places:
                self._places[match_id] = _Place(StoredMatch(self._store, match_id))
            place = self._places[match_id]
            async with place.turn:
                if self._places.get(match_id) is not place:
                    continue  # Whoever had it before us found it unusable.
                try:
                    await place.stored.catch_up()
                    self._note_use(place)
                except BaseException:
                    self._remove(place)
                    raise
                yield place.stored
                return

    async def keep_tidy(self) -> None:
        while True:
            await asyncio.sleep(KEEP_SECONDS / 10)
            self.tidy(time.monotonic() - KEEP_SECONDS)

    def tidy(self, used_before: float = 0) -> None:
        """Drops what was last used before a time, and then the oldest until there is room."""
        for place in list(self._places.values()):
            if (self._room < 0 or place.used_at < used_before) and not place.turn.locked():
                self._remove(place)

    def _note_use(self, place: _Place) -> None:
        weight = _MATCH_BYTES + _ENTRY_BYTES * len(place.stored.require()) + 2 * place.stored.size
        self._room -= weight - place.weight
        place.weight, place.used_at = weight, time.monotonic()
        self._places.move_to_end(place.stored.match_id)
        if self._room < 0:
            self.tidy()

    def _remove(self, place: _Place) -> None:
        del self._places[place.stored.match_id]
        self._room += place.weight
