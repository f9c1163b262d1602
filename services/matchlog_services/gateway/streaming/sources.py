"""Where one match's updates come from: live from rules, or behind the delay from replay."""

import asyncio
import contextlib
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias, TypeVar

import nats.errors
from nats.aio.msg import Msg

from matchlog.retry import retry
from matchlog.runtime.errors import ServiceError, unavailable
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.redaction_store import RedactionStore
from matchlog.runtime.tasks import until_first_ends, wait_for_event
from matchlog.v1 import internal_pb2 as pb
from matchlog.v1.gateway_pb2 import PlayResponse, Tick
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_WAITING
from matchlog.v1.replay_pb2 import ListUpdatesResponse
from matchlog_services.gateway.streaming.frames import Frame

ItemT = TypeVar("ItemT")

_SILENCE_SECONDS = 1.5
_TICK_SECONDS = 1.0
_FETCH_SPACING_SECONDS = 0.1
_RECHECK_SECONDS = 15.0  # In case a live update was lost.


@dataclass(slots=True)
class Delivery:
    """A frame, with what every listener must know of it."""

    frame: Frame
    number: int
    """The update's number. For a tick, the number of the audience's newest update."""
    is_update: bool = False
    ends_match: bool = False
    reassigns_seat: bool = False
    """Who has a seat or arbitrates may have changed."""


Audience: TypeAlias = int | None
"""A seat, or None for the spectators."""
Backlog: TypeAlias = asyncio.Queue[Delivery | ServiceError]


class Source(ABC):
    """Adds each delivery to its listeners' backlogs, and drops it where one is full."""

    def __init__(self, bus: Bus, redactions: RedactionStore, match_id: str) -> None:
        self.audiences: dict[Audience, set[Backlog]] = {}
        """Only those that have a listener."""
        self.ready = asyncio.Event()
        self._bus = bus
        self._redactions = redactions
        self._match_id = match_id
        self._over = False
        self._time_ms = 0
        self._newest: dict[Audience, int] = {}
        self._task = asyncio.create_task(self._subscribe_and_run())

    def add(self, backlog: Backlog, audience: Audience) -> None:
        self.audiences.setdefault(audience, set()).add(backlog)

    def remove(self, backlog: Backlog, audience: Audience) -> None:
        self.audiences[audience].remove(backlog)
        if not self.audiences[audience]:
            del self.audiences[audience]

    def note(self, page: ListUpdatesResponse) -> None:
        """A listener that catches up may learn what the source has missed."""
        self._over = self._over or page.stage == STAGE_OVER
        self._time_ms = page.match_time_ms

    def end(self, error: ServiceError) -> None:
        self.ready.set()
        for backlog in chain.from_iterable(self.audiences.values()):
            if backlog.full():
                backlog.get_nowait()
            backlog.put_nowait(error)

    def close(self) -> None:
        self._task.cancel()

    @abstractmethod
    async def _run(self) -> None: ...

    @abstractmethod
    async def _receive(self, message: Msg) -> None:
        """Takes each tick and each entry's updates, as rules publishes them."""

    async def _subscribe_and_run(self) -> None:
        try:
            subject = subjects.live(self._match_id, "*")
            subscription = await self._bus.connection.subscribe(subject, cb=self._receive)
        except nats.errors.Error:
            self.end(unavailable("the gateway has lost NATS"))
            return
        self.ready.set()
        try:
            await self._run()
        finally:
            self._bus.stop_listening(subscription)

    def _deliver_update(
        self, message: PlayResponse, audience: Audience, *, reassigns_seat: bool = False
    ) -> None:
        number, ends_match = message.update.number, message.update.stage == STAGE_OVER
        self._over = self._over or ends_match
        self._newest[audience] = number
        self._deliver(Delivery(Frame(message), number, True, ends_match, reassigns_seat), audience)

    def _deliver_tick(self, match_time_ms: int, *, reassigns_seat: bool = False) -> None:
        self._time_ms = match_time_ms
        frame = tick(match_time_ms, self._redactions)
        for audience in self.audiences:
            newest = self._newest.get(audience, 0)
            self._deliver(Delivery(frame, newest, reassigns_seat=reassigns_seat), audience)

    def _deliver(self, delivery: Delivery, audience: Audience) -> None:
        for backlog in self.audiences.get(audience, ()):
            if not backlog.full():
                backlog.put_nowait(delivery)


def tick(match_time_ms: int, redactions: RedactionStore) -> Frame:
    revision = redactions.current.revision
    return Frame(PlayResponse(tick=Tick(match_time_ms=match_time_ms, veil_revision=revision)))


class LiveSource(Source):
    async def _run(self) -> None:
        self._received_at = time.monotonic()
        while True:
            await asyncio.sleep(_SILENCE_SECONDS / 3)
            if time.monotonic() - self._received_at <= _SILENCE_SECONDS:
                continue
            if self._over:  # Rules no longer ticks, but a slow listener needs a tick to catch up.
                self._deliver_tick(self._time_ms)
                self._received_at = time.monotonic()
                continue
            with contextlib.suppress(ServiceError):  # Only a match that is in memory ticks.
                await self._bus.call(pb.WakeRequest(match_id=self._match_id), pb.WakeResponse)

    async def _receive(self, message: Msg) -> None:
        self._received_at = time.monotonic()
        if message.subject.endswith(subjects.TICK):
            match_tick = pb.MatchTick.FromString(message.data)
            self._newest |= _by_audience(match_tick.newest[:])
            self._deliver_tick(match_tick.match_time_ms)
            return
        live = pb.LiveUpdates.FromString(message.data)
        reassigned = live.seat_reassigned or not live.HasField("seat_reassigned")
        for audience, update in _by_audience(live.updates[:]).items():
            if update and audience in self.audiences:
                response = PlayResponse()
                response.update.MergeFromString(update)
                self._deliver_update(response, audience, reassigns_seat=reassigned)


def _by_audience(items: Sequence[ItemT]) -> dict[Audience, ItemT]:
    return dict(zip([*range(len(items) - 1), None], items, strict=True))


class DelayedSource(Source):
    """Fetches each update from replay when it is due, and works out the ticks in between.

    It asks with no token, so it only ever gets what any spectator may know. What rules publishes
    is never passed on: it only shows that an update is on its way.
    """

    def __init__(self, bus: Bus, redactions: RedactionStore, match_id: str) -> None:
        self._more_to_come = asyncio.Event()
        self._heard_at = 0.0
        self._reassigned = False
        self._clock: tuple[int, float | None] | None = None
        """The match time that was last fetched and, if it runs on, when that was."""
        super().__init__(bus, redactions, match_id)

    async def _run(self) -> None:
        await until_first_ends(self._keep_fetching(), self._keep_ticking())

    async def _receive(self, message: Msg) -> None:
        if not message.subject.endswith(subjects.UPDATES):
            return
        # It goes with the next tick, since a frame of its own would show that something happened.
        self._reassigned |= pb.LiveUpdates.FromString(message.data).seat_reassigned
        if not self._more_to_come.is_set():
            self._heard_at = time.monotonic()
            self._more_to_come.set()

    async def _keep_fetching(self) -> None:
        while True:
            self._more_to_come.clear()
            answer = await retry(self._fetch, lambda error: isinstance(error, ServiceError))
            if self._newest[None] < answer.page.newest:
                continue
            if answer.HasField("next_in_ms"):
                await asyncio.sleep(max(answer.next_in_ms / 1000, _FETCH_SPACING_SECONDS))
            else:
                await asyncio.sleep(_FETCH_SPACING_SECONDS)
                await wait_for_event(self._more_to_come, _RECHECK_SECONDS)
                # Only the seating is not delayed. For the rest, asking now would be too early.
                if self._more_to_come.is_set() and answer.page.stage != STAGE_WAITING:
                    due_at = self._heard_at + answer.page.delay_ms / 1000
                    await asyncio.sleep(due_at - time.monotonic())

    async def _fetch(self) -> pb.ListDelayedUpdatesResponse:
        query = pb.ListDelayedUpdatesRequest(match_id=self._match_id, after=self._newest.get(None))
        try:
            answer = await self._bus.call(query, pb.ListDelayedUpdatesResponse)
        except ServiceError:
            self._clock = None  # Without ticks, clients see that the stream has stalled.
            raise
        for update in answer.page.updates:
            self._deliver_update(PlayResponse(update=update), None)
        self._clock = answer.page.match_time_ms, time.monotonic() if answer.clock_runs else None
        return answer

    async def _keep_ticking(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            if self._clock:
                time_ms, since = self._clock
                time_ms += round(1000 * (time.monotonic() - since) if since else 0)
                self._deliver_tick(time_ms, reassigns_seat=self._reassigned)
                self._reassigned = False
