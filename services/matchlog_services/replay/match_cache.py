"""The logs that were read lately. Each is brought up to date before it is used again."""

import contextlib
from collections.abc import AsyncIterator
from functools import partial

from prometheus_client import Gauge

from matchlog.runtime.cache import KeyedCache
from matchlog.runtime.storage.log_store import LogStore
from matchlog.runtime.storage.stored_match import StoredMatch

MAX_BYTES = 128 << 20
KEEP_SECONDS = 300.0

# What a log takes in memory, besides its stored bytes twice over.
_MATCH_BYTES, _ENTRY_BYTES = 50_000, 2000

_CACHED = Gauge("matchlog_shelved_matches", "Logs that replay has in memory")


class MatchCache:
    def __init__(self, store: LogStore, max_bytes: int = MAX_BYTES) -> None:
        self._cache = KeyedCache(
            partial(StoredMatch, store), lambda _: KEEP_SECONDS, capacity=max_bytes, size_of=_bytes
        )
        _CACHED.set_function(self._cache.__len__)

    @contextlib.asynccontextmanager
    async def acquire(self, match_id: str) -> AsyncIterator[StoredMatch]:
        """A match as it is stored now, which nothing else changes meanwhile."""
        async with self._cache.acquire(match_id) as stored:
            try:
                await stored.catch_up()
                stored.require()
            except BaseException:
                self._cache.evict(match_id)
                raise
            yield stored


def _bytes(stored: StoredMatch) -> int:
    return _MATCH_BYTES + _ENTRY_BYTES * len(stored.history) + 2 * stored.size
