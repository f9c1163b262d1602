"""Runs a projection: batching, retry, the check of its checkpoint, readiness and lag."""

import asyncio
import contextlib
from typing import Generic

import structlog
from prometheus_client import Gauge

from matchlog.retry import Backoff, retry
from matchlog.runtime.errors import is_transient, unavailable
from matchlog.runtime.projections.checkpoints import Checkpoint
from matchlog.runtime.projections.projection import EventT, Projection, Reload
from matchlog.runtime.storage.log_store import StoredMessage
from matchlog.runtime.tasks import despite_outages, until_first_ends

_BATCH_MESSAGES = 500
_MONITOR_SECONDS = 2.0
_CATCH_UP_SECONDS = 5.0

_LAG = Gauge("matchlog_projection_lag", "Messages that a projection has yet to read", ["name"])

log = structlog.get_logger()


class ProjectionRunner(Generic[EventT]):
    def __init__(self, projection: Projection[EventT]) -> None:
        self._projection = projection
        self._feed = projection.feed
        self._checkpoint: Checkpoint | None = None
        """None until the projection is loaded."""
        self._end = 0
        self._due: int | None = None
        """Where the stream ended at the previous check. A projection that has read less lags."""
        self._has_caught_up = False
        self._advanced = asyncio.Event()

    @property
    def is_current(self) -> bool:
        return self._due is not None and self._has_read(self._due)

    def lag(self) -> int:
        return max(0, self._end - (self._checkpoint.sequence if self._checkpoint else 0))

    def problem(self) -> str | None:
        return None if self.is_current else f"the {self._projection.name} projection is catching up"

    async def catch_up(self) -> None:
        """Waits until all that was stored before this call is applied. Raises UNAVAILABLE."""
        try:
            async with asyncio.timeout(_CATCH_UP_SECONDS):
                end = await retry(self._feed.end, is_transient)
                while not self._has_read(end):
                    await self._advanced.wait()
        except TimeoutError:
            raise unavailable("the server is catching up with its logs") from None

    async def load(self) -> None:
        """`run` does this too. Call it first where the saved state must be there at once."""
        self._checkpoint, self._due, self._has_caught_up = None, None, False
        with contextlib.suppress(Reload):
            await self._feed.prepare()
            checkpoint = await self._projection.load()
            if not await checkpoint.fits(self._feed.bus.js, self._feed.stream):
                log.warning("rebuilding a projection from its stream", name=self._projection.name)
                await self._projection.reset()
                checkpoint = Checkpoint()
            self._advance(checkpoint)

    async def run(self) -> None:
        backoff = Backoff()
        _LAG.labels(self._projection.name).set_function(self.lag)
        try:
            while True:
                before = self._checkpoint
                with despite_outages(f"the {self._projection.name} projection"):
                    await self._resume()
                if self._checkpoint != before:
                    backoff.reset()
                await backoff.pause()
        finally:
            _LAG.remove(self._projection.name)

    async def _resume(self) -> None:
        """Follows the stream until anything fails. Reloads first if the stream was replaced."""
        await self._feed.prepare()
        if not (
            self._checkpoint and await self._checkpoint.fits(self._feed.bus.js, self._feed.stream)
        ):
            await self.load()
        if self._checkpoint:
            queue = asyncio.Queue[StoredMessage](_BATCH_MESSAGES)
            receiving = self._receive(self._checkpoint.sequence, queue)
            try:
                await until_first_ends(receiving, self._apply_batches(queue), self._monitor())
            except Reload:
                self._checkpoint = None

    async def _receive(self, after: int, queue: asyncio.Queue[StoredMessage]) -> None:
        async with contextlib.aclosing(self._feed.store.follow(after)) as messages:
            async for message in messages:
                await queue.put(message)

    async def _apply_batches(self, queue: asyncio.Queue[StoredMessage]) -> None:
        """A batch is whatever arrived while the last was applied, so it adds no wait when idle."""
        while self._checkpoint:
            batch = [await queue.get()]
            batch += (queue.get_nowait() for _ in range(queue.qsize()))
            checkpoint = Checkpoint.after(batch[-1].sequence, batch[-1].data)
            await self._projection.apply(self._feed.decode(batch, self._checkpoint), checkpoint)
            self._advance(checkpoint)

    async def _monitor(self) -> None:
        while self._checkpoint:
            with despite_outages(f"the {self._projection.name} projection's upkeep"):
                await self._projection.maintain(self._checkpoint)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_CATCH_UP_SECONDS):
                    end = await retry(self._feed.end, is_transient)
                self._due, self._end = end if self._due is None else min(self._end, end), end
                self._advance(self._checkpoint)
                await asyncio.sleep(_MONITOR_SECONDS)

    def _has_read(self, sequence: int) -> bool:
        return self._checkpoint is not None and self._checkpoint.sequence >= sequence

    def _advance(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._advanced.set()
        self._advanced.clear()
        if self.is_current and not self._has_caught_up:
            self._has_caught_up = True
            self._projection.on_caught_up()
