"""Proof that the platform was up, so that an outage runs nobody's clock out.

A process stores a pulse whenever it hears a gateway, twice a second. Its name as a writer lasts for
one unbroken run of pulses: after a gap it takes a new one. So the last pulse under any other name
says when that writer's matches stopped being playable, whether it crashed, lost NATS or slept.
"""

import asyncio
import contextlib
import secrets

import nats.errors
from nats.aio.msg import Msg

from matchlog.runtime import subjects
from matchlog.runtime.bus import Bus
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.streams import get_message
from matchlog.v1 import internal_pb2

OUTAGE_MS = 2000
_SPACING_MS = 400  # However many gateways there are.


class Pulse:
    def __init__(self, bus: Bus) -> None:
        self.writer = ""
        self._bus = bus
        self._stored_ms = 0
        self._storing = asyncio.Lock()

    @property
    def alive(self) -> bool:
        return abs(wall_ms() - self._stored_ms) <= OUTAGE_MS

    async def listen(self) -> None:
        async def on_beat(_: Msg) -> None:
            with contextlib.suppress(nats.errors.Error):
                await self.store()

        await self._bus.connection.subscribe(subjects.GATEWAY_BEAT, cb=on_beat)

    async def store(self) -> None:
        async with self._storing:
            now_ms = wall_ms()
            if abs(now_ms - self._stored_ms) < _SPACING_MS:
                return
            writer = self.writer if self.alive else secrets.token_hex(6)
            pulse = internal_pb2.Pulse(wall_time_ms=now_ms).SerializeToString()
            await self._bus.js.publish(f"pulse.{writer}", pulse, timeout=OUTAGE_MS / 1000)
            self.writer, self._stored_ms = writer, now_ms

    async def last_of(self, writer: str) -> int:
        """The wall time of a writer's last pulse, or 0 if none is kept."""
        stored = await get_message(self._bus.js, subjects.PULSES_STREAM, f"pulse.{writer}")
        return internal_pb2.Pulse.FromString(stored.data or b"").wall_time_ms if stored else 0
