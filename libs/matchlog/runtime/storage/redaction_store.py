"""Keeps a process's copy of the organizer's redactions up to date."""

import asyncio
import contextlib

import nats.errors
from nats.aio.msg import Msg

from matchlog.log.redactions import HIDDEN_TEXT, NO_REDACTIONS, Redactions
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.streams import get_message
from matchlog.v1 import internal_pb2
from matchlog.v1.log_pb2 import Person

_LOOK_SECONDS = 2.0  # In case the announcement of a change is lost.


class RedactionStore:
    def __init__(self, bus: Bus) -> None:
        self.current = NO_REDACTIONS
        self._bus = bus

    def shown(self, person: Person) -> Person:
        hidden = person.person_id in self.current.person_ids
        return (
            Person(person_id=person.person_id, name=HIDDEN_TEXT, bot=person.bot)
            if hidden
            else person
        )

    async def keep_current(self) -> None:
        async def look(_: Msg | None = None) -> None:
            with contextlib.suppress(nats.errors.Error):
                await self.load()

        await self._bus.connection.subscribe(subjects.REDACTIONS_CHANGED, cb=look)
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            await look()

    async def load(self) -> tuple[internal_pb2.Redactions, int]:
        """Refreshes `current`, and returns the stored redactions with their stream sequence."""
        found = await get_message(self._bus.js, subjects.SETTINGS_STREAM, subjects.REDACTIONS)
        stored = internal_pb2.Redactions.FromString((found and found.data) or b"")
        revision = (found and found.seq) or 0
        if revision > self.current.revision:
            self.current = Redactions(
                frozenset(one.person.person_id for one in stored.hidden if one.HasField("person")),
                frozenset(one.entry_hash for one in stored.hidden if one.entry_hash),
                revision,
            )
        return stored, revision
