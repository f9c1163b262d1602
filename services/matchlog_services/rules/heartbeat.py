"""Proof that the platform was up, so that an outage runs nobody's clock out.

A process stores a heartbeat twice a second, as long as it hears a gateway and the storage answers.
Its name as a writer lasts for one unbroken run of heartbeats: after a gap, or an append that
failed, it takes a new one. So the last heartbeat under any other name says when that writer's
matches stopped being playable, whether it crashed, lost NATS, ran out of disk or slept.
"""

import asyncio
import secrets
import time

import nats.errors
from nats.aio.msg import Msg

from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import storage_failed
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.log_store import LogStore
from matchlog.runtime.storage.streams import get_message, is_led
from matchlog.v1 import internal_pb2

OUTAGE_MS = 2000
_SPACING_MS = 400  # The least time between heartbeats, however many gateways there are.
_ACK_SECONDS = 1.0


class WriterHeartbeat:
    def __init__(self, bus: Bus, logs: LogStore) -> None:
        self.writer = ""
        self._bus = bus
        self._logs = logs
        self._stored_ms = 0
        self._named_at = 0.0
        self._storing: asyncio.Task[nats.errors.Error | None] | None = None

    @property
    def alive(self) -> bool:
        unbroken = self._logs.troubled_at < self._named_at
        return unbroken and abs(wall_ms() - self._stored_ms) <= OUTAGE_MS

    async def listen(self) -> None:
        async def on_gateway_heartbeat(_: Msg) -> None:
            # Not awaited, or old heartbeats would queue up and pass for recent ones.
            if abs(wall_ms() - self._stored_ms) >= _SPACING_MS:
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
        # On a cluster each stream has a leader of its own, and play needs all three.
        needed = (subjects.MATCHES_STREAM, subjects.TOKENS_STREAM)
        if not all(await asyncio.gather(*(is_led(self._bus.js, stream) for stream in needed))):
            return nats.errors.TimeoutError()
        now_ms, writer, named_at = wall_ms(), self.writer, self._named_at
        if not self.alive:
            writer, named_at = secrets.token_hex(6), time.monotonic()
        heartbeat = internal_pb2.Heartbeat(wall_time_ms=now_ms).SerializeToString()
        try:
            await self._bus.js.publish(subjects.heartbeat(writer), heartbeat, timeout=_ACK_SECONDS)
        except nats.errors.Error as error:
            return error
        self.writer, self._stored_ms, self._named_at = writer, now_ms, named_at
        return None
