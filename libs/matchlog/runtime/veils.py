"""Keeps a process's copy of the organizer's veil up to date."""

import asyncio
import contextlib

import nats.errors
from nats.aio.msg import Msg

from matchlog.log.veil import NO_VEIL, Veil
from matchlog.runtime import subjects
from matchlog.runtime.bus import Bus
from matchlog.runtime.streams import get_message
from matchlog.v1 import internal_pb2

_LOOK_SECONDS = 2.0  # In case word of a change is lost.


class Veils:
    def __init__(self, bus: Bus) -> None:
        self.current = NO_VEIL
        self._bus = bus

    async def keep_current(self) -> None:
        async def look(_: Msg | None = None) -> None:
            with contextlib.suppress(nats.errors.Error):
                await self.load()

        await self._bus.connection.subscribe(subjects.VEIL_CHANGED, cb=look)
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            await look()

    async def load(self) -> tuple[internal_pb2.Veil, int]:
        """Returns it as it is stored, with its stream sequence."""
        found = await get_message(self._bus.js, subjects.SETTINGS_STREAM, subjects.VEIL)
        stored = internal_pb2.Veil.FromString((found and found.data) or b"")
        revision = (found and found.seq) or 0
        if revision > self.current.revision:
            self.current = Veil(
                frozenset(one.person.person_id for one in stored.hidden if one.HasField("person")),
                frozenset(one.entry_hash for one in stored.hidden if one.entry_hash),
                revision,
            )
        return stored, revision
