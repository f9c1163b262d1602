"""Projections that keep their state in memory, and save a snapshot of it with their checkpoint.

Any replica may save over another's snapshot, since an older one only means more to read. One that
is missing or unreadable is ignored.
"""

import asyncio
import contextlib
import math
import time
import zlib
from abc import abstractmethod
from typing import Generic, TypeVar

import msgspec
import structlog

from matchlog.runtime.messaging import subjects
from matchlog.runtime.projections.checkpoints import Checkpoint
from matchlog.runtime.projections.projection import EventT, Projection
from matchlog.runtime.storage.streams import get_message, recreate_if_deleted

StateT = TypeVar("StateT")

MAX_BYTES = 900 << 10
SAVE_SECONDS = 5.0


class SnapshotProjection(Projection[EventT], Generic[EventT, StateT]):
    state_type: type[StateT]
    """Anything that msgspec can decode."""
    _saved_at = -math.inf
    _saved = b""

    @abstractmethod
    def snapshot(self) -> StateT | None:
        """None skips this save."""

    @abstractmethod
    async def restore(self, state: StateT) -> None:
        """Runs after `reset`."""

    async def load(self) -> Checkpoint:
        js, subject = self.feed.bus.js, subjects.checkpoint(self.name)
        await recreate_if_deleted(js, subjects.CHECKPOINTS_STREAM)
        stored = await get_message(js, subjects.CHECKPOINTS_STREAM, subject)
        await self.reset()
        with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError, zlib.error):
            encoded = zlib.decompress((stored and stored.data) or b"")
            shape = tuple[Checkpoint, self.state_type]  # type: ignore[name-defined]
            checkpoint, state = msgspec.msgpack.decode(encoded, type=shape)
            await self.restore(state)
            self._saved = encoded
            return checkpoint
        return Checkpoint()

    async def maintain(self, checkpoint: Checkpoint) -> None:
        if time.monotonic() - self._saved_at < SAVE_SECONDS:
            return
        state = self.snapshot()
        if state is None or (encoded := msgspec.msgpack.encode((checkpoint, state))) == self._saved:
            return
        self._saved_at, packed = time.monotonic(), await asyncio.to_thread(zlib.compress, encoded)
        if len(packed) > MAX_BYTES:
            structlog.get_logger().warning("a snapshot is too large to save", name=self.name)
        else:
            await recreate_if_deleted(self.feed.bus.js, subjects.CHECKPOINTS_STREAM)
            await self.feed.bus.js.publish(subjects.checkpoint(self.name), packed)
        self._saved = encoded
