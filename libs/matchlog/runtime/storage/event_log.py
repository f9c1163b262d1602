"""A log that every replica folds, and that any of them may add a decision to."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Generic, TypeVar

from google.protobuf.message import Message

from matchlog.runtime.storage.log_store import Fenced, LogStore

EntryT = TypeVar("EntryT", bound=Message)


class Journal(Generic[EntryT]):
    """`apply` gets each entry past `sequence` once, in order, with its own stream sequence."""

    def __init__(
        self,
        store: LogStore,
        log_id: str,
        entry_type: type[EntryT],
        apply: Callable[[EntryT, int], None],
        sequence: int = 0,
    ) -> None:
        self._store = store
        self._log_id = log_id
        self._entry_type = entry_type
        self._apply = apply
        self.sequence = sequence
        self._turn = asyncio.Lock()

    async def catch_up(self) -> None:
        await self.decide(lambda: None)

    async def decide(self, decision: Callable[[], EntryT | None]) -> bool:
        """Stores a decision, making it afresh if another writer was first. False if it is none."""
        async with self._turn:
            while True:
                async for stored in self._store.read(self._log_id, self.sequence):
                    self._advance(self._entry_type.FromString(stored.data), stored.sequence)
                if (entry := decision()) is None:
                    return False
                with contextlib.suppress(Fenced):
                    data = entry.SerializeToString()
                    sequence = await self._store.append(self._log_id, data, self.sequence)
                    self._advance(entry, sequence)
                    return True

    def _advance(self, entry: EntryT, sequence: int) -> None:
        self._apply(entry, sequence)
        self.sequence = sequence
