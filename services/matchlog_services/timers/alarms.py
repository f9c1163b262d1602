"""One alarm for each match that has a deadline.

A deadline that moves later makes no milestone. Its alarm then rings early, and the answer from
rules says when to ring again.
"""

import asyncio
import time
from collections.abc import Sequence
from functools import partial

import msgspec
import structlog
from prometheus_client import Gauge, Histogram

from matchlog.retry import retry
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import ServiceError, is_transient
from matchlog.runtime.hosting.metrics import SECONDS_BUCKETS
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.projections.checkpoints import Checkpoint
from matchlog.runtime.projections.milestones import MilestoneFeed
from matchlog.runtime.projections.snapshots import SnapshotProjection
from matchlog.v1.internal_pb2 import Milestone, WakeRequest, WakeResponse

_AFTER_FAULT_MS = 30_000

_PENDING = Gauge("matchlog_alarms_pending", "Matches with a deadline")
_LATE_SECONDS = Histogram(
    "matchlog_alarm_late_seconds",
    "From an alarm's time until rules had dealt with it",
    buckets=SECONDS_BUCKETS,
)

log = structlog.get_logger()


class Deadline(msgspec.Struct, array_like=True, frozen=True):
    written_ms: int
    left_ms: int

    def due_in_ms(self, now_ms: int) -> int:
        # A clock that is behind the writer's must not add to the time that was left.
        return self.left_ms - max(0, now_ms - self.written_ms)


class Alarms(SnapshotProjection[Milestone, dict[str, Deadline]]):
    name = "timers"
    state_type = dict[str, Deadline]

    def __init__(self, bus: Bus) -> None:
        self.feed = MilestoneFeed(bus)
        self._bus = bus
        self._deadlines: dict[str, Deadline] = {}
        self._alarms: dict[str, asyncio.TimerHandle | asyncio.Task[None]] = {}
        self._is_armed = False
        """No alarm is set while it catches up, since most of those deadlines are long gone."""
        _PENDING.set_function(self._deadlines.__len__)

    def snapshot(self) -> dict[str, Deadline]:
        return self._deadlines

    async def restore(self, state: dict[str, Deadline]) -> None:
        self._deadlines |= state

    async def reset(self) -> None:
        self._is_armed = False
        for match_id in list(self._deadlines):
            self._forget(match_id)

    async def apply(self, events: Sequence[Milestone], _: Checkpoint) -> None:
        for milestone in events:
            match_id, entry = milestone.match_id, milestone.entry
            if milestone.copied:  # Its deadline passed long ago, in another match.
                continue
            self._forget(match_id)
            if entry.HasField("deadline_ms"):
                deadline = Deadline(entry.wall_time_ms, entry.deadline_ms - entry.match_time_ms)
                self._deadlines[match_id] = deadline
                if self._is_armed:
                    self._set(match_id, deadline.due_in_ms(wall_ms()))

    def on_caught_up(self) -> None:
        self._is_armed = True
        for match_id, deadline in self._deadlines.items():
            self._set(match_id, deadline.due_in_ms(wall_ms()))

    def _forget(self, match_id: str) -> None:
        self._deadlines.pop(match_id, None)
        if alarm := self._alarms.pop(match_id, None):
            alarm.cancel()

    def _set(self, match_id: str, due_in_ms: int) -> None:
        seconds, loop = max(0, due_in_ms) / 1000, asyncio.get_running_loop()
        due_at = time.monotonic() + seconds
        self._alarms[match_id] = loop.call_later(seconds, self._ring, match_id, due_at)

    def _ring(self, match_id: str, due_at: float) -> None:
        waking = self._alarms[match_id] = asyncio.create_task(self._wake(match_id))
        # A cancelled call counts too: the milestone that it causes may arrive before its answer.
        waking.add_done_callback(lambda _: _LATE_SECONDS.observe(time.monotonic() - due_at))

    async def _wake(self, match_id: str) -> None:
        wake = partial(self._bus.call, WakeRequest(match_id=match_id), WakeResponse)
        try:
            woken = await retry(wake, is_transient)
        except ServiceError as error:
            log.error("cannot wake a match", match_id=match_id, status=error.code.name)
            woken = WakeResponse(due_in_ms=_AFTER_FAULT_MS)
        if woken.HasField("due_in_ms"):
            self._set(match_id, woken.due_in_ms)
        else:
            del self._alarms[match_id], self._deadlines[match_id]
