"""The one cache for logs in memory. It evicts a value that lies idle, or to stay within a size."""

import asyncio
import contextlib
import math
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

ValueT = TypeVar("ValueT")


@dataclass(slots=True)
class _Slot(Generic[ValueT]):
    value: ValueT
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    size: int = 0
    expires_at: float = math.inf
    timer: asyncio.TimerHandle | None = None
    timer_at: float = math.inf


class KeyedCache(Generic[ValueT]):
    """A value is never evicted while it is locked or busy, except by `evict`.

    Each value has its own expiry timer, so no task has to scan the cache.
    """

    def __init__(
        self,
        create: Callable[[str], ValueT],
        idle_seconds: Callable[[ValueT], float],
        *,
        capacity: float = math.inf,
        size_of: Callable[[ValueT], int] = lambda _: 1,
        is_busy: Callable[[ValueT], bool] = lambda _: False,
        on_evict: Callable[[ValueT], object] = lambda _: None,
    ) -> None:
        self._create = create
        self._idle_seconds = idle_seconds
        self._room = capacity
        self._size_of = size_of
        self._is_busy = is_busy
        self._on_evict = on_evict
        self._slots: OrderedDict[str, _Slot[ValueT]] = OrderedDict()
        """The least recently used first."""

    def __len__(self) -> int:
        return len(self._slots)

    def items(self) -> list[tuple[str, ValueT]]:
        return [(key, slot.value) for key, slot in self._slots.items()]

    def peek(self, key: str) -> ValueT | None:
        """Does not create the value, nor count as a use."""
        return slot.value if (slot := self._slots.get(key)) else None

    def get(self, key: str) -> ValueT:
        slot = self._slot(key)
        self._note_use(key, slot)
        return slot.value

    @contextlib.asynccontextmanager
    async def acquire(self, key: str) -> AsyncIterator[ValueT]:
        """Like `get`, but holds the key's lock, so other callers for that key wait."""
        while True:
            slot = self._slot(key)
            async with slot.lock:
                if self._slots.get(key) is not slot:
                    continue  # The caller before this one evicted it.
                try:
                    yield slot.value
                finally:
                    if self._slots.get(key) is slot:
                        self._note_use(key, slot)
                return

    def lock_of(self, key: str) -> asyncio.Lock:
        """For work on a cached value that does not count as a use."""
        return self._slots[key].lock

    def evict(self, key: str) -> None:
        if slot := self._slots.pop(key, None):
            self._room += slot.size
            if slot.timer:
                slot.timer.cancel()
            self._on_evict(slot.value)

    def clear(self) -> None:
        for key in list(self._slots):
            self.evict(key)

    def _slot(self, key: str) -> _Slot[ValueT]:
        return self._slots.get(key) or self._slots.setdefault(key, _Slot(self._create(key)))

    def _note_use(self, key: str, slot: _Slot[ValueT]) -> None:
        self._slots.move_to_end(key)
        size = self._size_of(slot.value)
        self._room, slot.size = self._room + slot.size - size, size
        slot.expires_at = time.monotonic() + self._idle_seconds(slot.value)
        if slot.expires_at < slot.timer_at:  # A timer that fires early is set again.
            self._set_timer(key, slot)
        while self._room < 0 and (oldest := self._oldest_evictable(but=key)):
            self.evict(oldest)

    def _oldest_evictable(self, but: str) -> str | None:
        free = (key for key, slot in self._slots.items() if not self._in_use(slot))
        return next((key for key in free if key != but), None)

    def _in_use(self, slot: _Slot[ValueT]) -> bool:
        return slot.lock.locked() or self._is_busy(slot.value)

    def _set_timer(self, key: str, slot: _Slot[ValueT]) -> None:
        if slot.timer:
            slot.timer.cancel()
        slot.timer_at, loop = slot.expires_at, asyncio.get_running_loop()
        slot.timer = loop.call_later(slot.timer_at - time.monotonic(), self._expire, key, slot)

    def _expire(self, key: str, slot: _Slot[ValueT]) -> None:
        if self._in_use(slot):
            slot.expires_at = time.monotonic() + self._idle_seconds(slot.value)
        if slot.expires_at > slot.timer_at:
            self._set_timer(key, slot)
        else:
            self.evict(key)
