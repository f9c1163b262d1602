"""One alarm for each match whose last entry has a deadline."""

import asyncio

import structlog
from grpc import StatusCode

from matchlog.runtime.bus import Bus
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.store import Kind, LogStore
from matchlog.v1.internal_pb2 import WakeRequest, WakeResponse
from matchlog.v1.log_pb2 import Entry

_RETRY_MS = 250
_RETRY_AFTER_FAULT_MS = 30_000

log = structlog.get_logger()


class Alarms:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._alarms: dict[str, asyncio.TimerHandle | asyncio.Task[None]] = {}

    async def follow(self, store: LogStore) -> None:
        try:
            async for stored in store.follow_last():
                if stored.kind == Kind.ENTRY:  # A copied entry's deadline passed long ago.
                    self._set(stored.log_id, _due_in_ms(Entry.FromString(stored.data)))
        finally:
            for alarm in self._alarms.values():
                alarm.cancel()

    def _set(self, match_id: str, due_in_ms: int | None) -> None:
        if earlier := self._alarms.pop(match_id, None):
            earlier.cancel()
        if due_in_ms is not None:
            loop = asyncio.get_running_loop()
            self._alarms[match_id] = loop.call_later(due_in_ms / 1000, self._ring, match_id)

    def _ring(self, match_id: str) -> None:
        self._alarms[match_id] = asyncio.create_task(self._wake(match_id))

    async def _wake(self, match_id: str) -> None:
        try:
            woken = await self._bus.call(WakeRequest(match_id=match_id), WakeResponse)
            again_in_ms = woken.due_in_ms if woken.HasField("due_in_ms") else None
        except ServiceError as error:
            again_in_ms = _RETRY_MS
            if error.code != StatusCode.UNAVAILABLE:
                log.error("cannot wake a match", match_id=match_id, status=error.code.name)
                again_in_ms = _RETRY_AFTER_FAULT_MS
        del self._alarms[match_id]
        self._set(match_id, again_in_ms)


def _due_in_ms(entry: Entry) -> int | None:
    if not entry.HasField("deadline_ms"):
        return None
    return entry.wall_time_ms + entry.deadline_ms - entry.match_time_ms - wall_ms()
