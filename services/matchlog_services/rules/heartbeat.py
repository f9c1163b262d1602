"""Proof that the platform was up, so that an outage runs nobody's clock out.

A process stores a heartbeat twice a second, as long as it hears a gateway and the storage answers.
A heartbeat says up to when all was well, which is never past the start of an unanswered append.

The process's name as a writer lasts for one unbroken run of heartbeats: after a gap, or an append
that failed for good, it takes a new one. So the last heartbeat under any other name says when that
writer's matches stopped being playable, whether it crashed, lost NATS, ran out of disk or slept.
A new name costs each match in play an entry, so a slow append causes one only by leaving a gap.
"""

import asyncio
import contextlib
import secrets
from collections.abc import Callable, Iterator

import nats.errors
from nats.aio.msg import Msg

from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import ServiceError, storage_failed
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.streams import get_message, is_led
from matchlog.runtime.storage.uptime import OUTAGE_MS
from matchlog.v1 import internal_pb2

_SPACING_MS = 400  # The least time between heartbeats, however many gateways there are.
_ACK_SECONDS = 1.0


class WriterHeartbeat:
    def __init__(self, bus: Bus, game: str, clock: Callable[[], int] = wall_ms) -> None:
        self.writer = ""
        self._bus = bus
        self._game = game
        self._clock = clock
        self._since_ms = self._well_ms = 0
        """The times in the first and the last heartbeat under this name."""
        self._appends_ms: list[int] = []
        """When each unanswered append began, the oldest first."""
        self._failures = self._failures_when_named = 0
        self._storing: asyncio.Task[nats.errors.Error | None] | None = None

    @property
    def alive(self) -> bool:
        unbroken = self._failures == self._failures_when_named
        return unbroken and abs(self._clock() - self._well_ms) <= OUTAGE_MS

    @contextlib.contextmanager
    def appending(self) -> Iterator[None]:
        """Goes around each append that a player may be waiting for."""
        self._appends_ms.append(began_ms := self._clock())
        try:
            yield
        except ServiceError:
            self._failures += 1
            raise
        finally:
            self._appends_ms.remove(began_ms)

    async def listen(self) -> None:
        async def on_gateway_heartbeat(_: Msg) -> None:
            # Not awaited, or old heartbeats would queue up and pass for recent ones.
            if abs(self._clock() - self._well_ms) >= _SPACING_MS:
                self._start_storing()

        await self._bus.connection.subscribe(subjects.GATEWAY_HEARTBEAT, cb=on_gateway_heartbeat)

    async def revive(self) -> None:
        """Stores a heartbeat if none is recent. A call that arrives proves that a gateway is up."""
        while not self.alive:  # A write under way may date from before the machine slept.
            if error := await asyncio.shield(self._start_storing()):
                raise storage_failed(error)

    async def last_of(self, writer: str) -> int:
        """The wall time of a writer's last heartbeat, by its own clock, or 0 if none is kept."""
        stored = await get_message(
            self._bus.js, subjects.HEARTBEATS_STREAM, subjects.heartbeat(writer)
        )
        return internal_pb2.Heartbeat.FromString(stored.data or b"").wall_time_ms if stored else 0

    def _start_storing(self) -> asyncio.Task[nats.errors.Error | None]:
        if not self._storing or self._storing.done():
            self._storing = asyncio.create_task(self._store())
        return self._storing

    async def _store(self) -> nats.errors.Error | None:
        if self._bus.connection.is_storage_damaged:
            return nats.errors.TimeoutError()
        # On a cluster each stream has a leader of its own, and play needs all three.
        needed = (subjects.MATCHES_STREAM, subjects.TOKENS_STREAM)
        if not all(await asyncio.gather(*(is_led(self._bus.js, stream) for stream in needed))):
            return nats.errors.TimeoutError()
        well_ms, writer, failures = self._clock(), self.writer, self._failures
        since_ms = self._since_ms
        if not self.alive:
            writer, since_ms = secrets.token_hex(6), well_ms
        elif self._appends_ms:
            well_ms = max(self._well_ms, self._appends_ms[0])
        heartbeat = internal_pb2.Heartbeat(wall_time_ms=well_ms, since_ms=since_ms, game=self._game)
        try:
            await self._bus.js.publish(
                subjects.heartbeat(writer), heartbeat.SerializeToString(), timeout=_ACK_SECONDS
            )
        except nats.errors.Error as error:
            return error
        self.writer, self._well_ms, self._failures_when_named = writer, well_ms, failures
        self._since_ms = since_ms
        return None
