"""The logs that were read lately, each topped up before it is used again."""

import asyncio
import contextlib
from collections import OrderedDict
from collections.abc import AsyncIterator

from matchlog.runtime.store import LogStore
from matchlog.runtime.stored_match import StoredMatch

MAX_MATCHES = 256


class Shelf:
    def __init__(self, store: LogStore) -> None:
        self._store = store
        self._matches: OrderedDict[str, tuple[asyncio.Lock, StoredMatch]] = OrderedDict()

    @contextlib.asynccontextmanager
    async def borrow(self, match_id: str) -> AsyncIterator[StoredMatch]:
        """A match as it is stored now, which nothing else changes meanwhile."""
        while True:
            shelved = self._shelve(match_id)
            lock, stored = shelved
            async with lock:
                if self._matches.get(match_id) is not shelved:
                    continue  # Whoever had it before us found it unusable.
                usable = False
                try:
                    await stored.catch_up()
                    stored.require()
                    usable = True
                finally:
                    if not usable:
                        self._matches.pop(match_id, None)
                yield stored
                return

    def _shelve(self, match_id: str) -> tuple[asyncio.Lock, StoredMatch]:
        if match_id not in self._matches:
            self._matches[match_id] = (asyncio.Lock(), StoredMatch(self._store, match_id))
            if len(self._matches) > MAX_MATCHES:
                self._matches.popitem(last=False)
        self._matches.move_to_end(match_id)
        return self._matches[match_id]
