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

from matchlog.runtime.errors import ServiceError, unavailable
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.redaction_store import RedactionStore
from matchlog.v1.gateway_pb2 import PlayResponse, Tick
from matchlog.v1.internal_pb2 import LiveUpdates, MatchTick, WakeRequest, WakeResponse
from matchlog.v1.match_pb2 import STAGE_OVER
from matchlog.v1.replay_pb2 import ListUpdatesRequest, ListUpdatesResponse
from matchlog_services.gateway.streaming.frames import News

ItemT = TypeVar("ItemT")

_SILENCE_SECONDS = 1.5
_POLL_SECONDS = 0.1
_TICK_SECONDS = 1.0


@dataclass(slots=True)
class Heard:
    """What listeners must know of a message, worked out once for them all."""

    news: News
    number: int
    """The update's own or, with a tick, the audience's newest."""
    is_update: bool = False
    ends_match: bool = False
    is_ruling: bool = False


Audience: TypeAlias = int | None
"""A seat, or None for the spectators."""
Inbox: TypeAlias = asyncio.Queue[Heard | ServiceError]


class Source(ABC):
    """Offers what it hears to each listener's inbox, and drops it where that is full."""

    def __init__(self, bus: Bus, redactions: RedactionStore, match_id: str) -> None:
        self.audiences: dict[Audience, set[Inbox]] = {}
        """Only those that have a listener."""
        self.ready = asyncio.Event()
        self._bus = bus
        self._redactions = redactions
        self._match_id = match_id
        self._over = False
        self._time_ms = 0
        self._newest: dict[Audience, int] = {}
        self._task = asyncio.create_task(self._run())

    def add(self, inbox: Inbox, audience: Audience) -> None:
        self.audiences.setdefault(audience, set()).add(inbox)

    def remove(self, inbox: Inbox, audience: Audience) -> None:
        self.audiences[audience].remove(inbox)
        if not self.audiences[audience]:
            del self.audiences[audience]

    def note(self, page: ListUpdatesResponse) -> None:
        """Learns from a listener's catching up what it may not have heard itself."""
        self._over = self._over or page.stage == STAGE_OVER
        self._time_ms = page.match_time_ms

    def end(self, error: ServiceError) -> None:
        self.ready.set()
        for inbox in chain.from_iterable(self.audiences.values()):
            if inbox.full():
                inbox.get_nowait()
            inbox.put_nowait(error)

    def close(self) -> None:
        self._task.cancel()

    @abstractmethod
    async def _run(self) -> None: ...

    def _offer_update(self, message: PlayResponse, audience: Audience) -> None:
        update = message.update
        events, ends_match = update.events, update.stage == STAGE_OVER
        is_ruling = bool(events) and events[0].code == "match/ruled"
        self._over = self._over or ends_match
        self._newest[audience] = update.number
        self._offer(Heard(News(message), update.number, True, ends_match, is_ruling), audience)

    def _offer_tick(self, match_time_ms: int, newest: dict[Audience, int]) -> None:
        self._time_ms = match_time_ms
        self._newest |= newest
        news = tick(match_time_ms, self._redactions)
        for audience in self.audiences:
            self._offer(Heard(news, self._newest.get(audience, 0)), audience)

    def _offer(self, heard: Heard, audience: Audience) -> None:
        for inbox in self.audiences.get(audience, ()):
            if not inbox.full():
                inbox.put_nowait(heard)


def tick(match_time_ms: int, redactions: RedactionStore) -> News:
    revision = redactions.current.revision
    return News(PlayResponse(tick=Tick(match_time_ms=match_time_ms, veil_revision=revision)))


class LiveSource(Source):
    async def _run(self) -> None:
        self._heard_at = time.monotonic()
        try:
            subject = subjects.live(self._match_id, "*")
            subscription = await self._bus.connection.subscribe(subject, cb=self._hear)
        except nats.errors.Error:
            self.end(unavailable("the gateway has lost NATS"))
            return
        self.ready.set()
        try:
            while True:
                await asyncio.sleep(_SILENCE_SECONDS / 3)
                if time.monotonic() - self._heard_at > _SILENCE_SECONDS:
                    await self._break_silence()
        finally:
            with contextlib.suppress(nats.errors.Error):
                await subscription.unsubscribe()

    async def _break_silence(self) -> None:
        if self._over:  # It has left memory, but a slow listener may not have reached its end.
            self._offer_tick(self._time_ms, {})
            self._heard_at = time.monotonic()
            return
        # Some rules process must have it in memory, to tell the time.
        with contextlib.suppress(ServiceError):
            await self._bus.call(WakeRequest(match_id=self._match_id), WakeResponse)

    async def _hear(self, message: Msg) -> None:
        self._heard_at = time.monotonic()
        if message.subject.endswith(subjects.TICK):
            beat = MatchTick.FromString(message.data)
            self._offer_tick(beat.match_time_ms, _by_audience(beat.newest[:]))
            return
        for audience, update in _by_audience(
            LiveUpdates.FromString(message.data).updates[:]
        ).items():
            if update and audience in self.audiences:
                response = PlayResponse()
                response.update.MergeFromString(update)
                self._offer_update(response, audience)


def _by_audience(items: Sequence[ItemT]) -> dict[Audience, ItemT]:
    return dict(zip([*range(len(items) - 1), None], items, strict=True))


class DelayedSource(Source):
    """Asks with no token, so it can only ever be told what any spectator may know."""

    async def _run(self) -> None:
        self.ready.set()
        query, ticked_at = ListUpdatesRequest(match_id=self._match_id), 0.0
        while True:
            with contextlib.suppress(ServiceError):
                page = await self._bus.call(query, ListUpdatesResponse)
                for update in page.updates:
                    query.after = update.number
                    self._offer_update(PlayResponse(update=update), None)
                if time.monotonic() - ticked_at >= _TICK_SECONDS:
                    ticked_at = time.monotonic()
                    self._offer_tick(page.match_time_ms, {None: query.after})
            await asyncio.sleep(_POLL_SECONDS)
