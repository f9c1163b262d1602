"""One alarm for each match whose last entry has a deadline."""

import asyncio
import time
from itertools import islice

import msgspec
import structlog
from grpc import StatusCode
from prometheus_client import Gauge, Histogram

from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.hosting.metrics import SECONDS_BUCKETS
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.subjects import MATCHES_STREAM
from matchlog.runtime.projections.checkpoints import Progress
from matchlog.runtime.storage.log_store import LogStore, MessageKind, StoredMessage
from matchlog.v1.internal_pb2 import WakeRequest, WakeResponse
from matchlog.v1.log_pb2 import Entry

MAX_BOOKMARKED = 10_000

_RETRY_MS = 250
_RETRY_AFTER_FAULT_MS = 30_000

_PENDING = Gauge("matchlog_alarms_pending", "Matches with a deadline")
_LATE_SECONDS = Histogram(
    "matchlog_alarm_late_seconds",
    "From an alarm's time until rules had dealt with it",
    buckets=SECONDS_BUCKETS,
)

log = structlog.get_logger()


class Deadline(msgspec.Struct, array_like=True, frozen=True):
    """What a match's last entry says."""

    match_id: str
    sequence: int
    written_ms: int
    left_ms: int

    def due_in_ms(self, now_ms: int) -> int:
        # A clock that is behind the writer's must not add to the time that was left.
        return self.left_ms - max(0, now_ms - self.written_ms)


class Alarms:
    def __init__(self, bus: Bus, start: Progress[list[Deadline]] | None, end: int) -> None:
        """No alarm is set before the logs are read to `end`: earlier deadlines may be long gone."""
        self.caught_up = False
        self._bus = bus
        self._end = end
        self._read_to = start.read_to[MATCHES_STREAM] if start else 0
        self._deadlines = {one.match_id: one for one in start.state} if start else {}
        """In the order of their sequences."""
        self._alarms: dict[str, asyncio.TimerHandle | asyncio.Task[None]] = {}
        _PENDING.set_function(self._deadlines.__len__)

    def progress(self) -> Progress[list[Deadline]]:
        """With too many deadlines, it stops short of the newest, which a start then reads."""
        oldest = list(islice(self._deadlines.values(), MAX_BOOKMARKED))
        read_to = oldest[-1].sequence if len(oldest) < len(self._deadlines) else self._read_to
        return Progress({MATCHES_STREAM: read_to}, oldest)

    async def follow(self, store: LogStore) -> None:
        try:
            self._start_if_caught_up()
            async for stored in store.follow_last(self._read_to):
                self._read_to = stored.sequence
                if stored.kind == MessageKind.ENTRY:  # A copied entry's deadline passed long ago.
                    self._note(stored)
                self._start_if_caught_up()
        finally:
            for alarm in self._alarms.values():
                alarm.cancel()

    def _start_if_caught_up(self) -> None:
        if not self.caught_up and self._read_to >= self._end:
            self.caught_up = True
            for deadline in self._deadlines.values():
                self._set(deadline.match_id, deadline.due_in_ms(wall_ms()))

    def _note(self, stored: StoredMessage) -> None:
        match_id, entry = stored.log_id, Entry.FromString(stored.data)
        self._deadlines.pop(match_id, None)
        if earlier := self._alarms.pop(match_id, None):
            earlier.cancel()
        if entry.HasField("deadline_ms"):
            left_ms = entry.deadline_ms - entry.match_time_ms
            deadline = Deadline(match_id, stored.sequence, entry.wall_time_ms, left_ms)
            self._deadlines[match_id] = deadline
            if self.caught_up:
                self._set(match_id, deadline.due_in_ms(wall_ms()))

    def _set(self, match_id: str, due_in_ms: int) -> None:
        seconds, loop = max(0, due_in_ms) / 1000, asyncio.get_running_loop()
        due_at = time.monotonic() + seconds
        self._alarms[match_id] = loop.call_later(seconds, self._ring, match_id, due_at)

    def _ring(self, match_id: str, due_at: float) -> None:
        waking = self._alarms[match_id] = asyncio.create_task(self._wake(match_id))
        # Also when it is cancelled, since the entry that it caused may arrive before the answer.
        waking.add_done_callback(lambda _: _LATE_SECONDS.observe(time.monotonic() - due_at))

    async def _wake(self, match_id: str) -> None:
        while True:
            try:
                woken = await self._bus.call(WakeRequest(match_id=match_id), WakeResponse)
                break
            except ServiceError as error:
                again_in_ms = _RETRY_MS
                if error.code != StatusCode.UNAVAILABLE:
                    log.error("cannot wake a match", match_id=match_id, status=error.code.name)
                    again_in_ms = _RETRY_AFTER_FAULT_MS
            await asyncio.sleep(again_in_ms / 1000)
        if woken.HasField("due_in_ms"):
            self._set(match_id, woken.due_in_ms)
        else:
            del self._alarms[match_id], self._deadlines[match_id]
