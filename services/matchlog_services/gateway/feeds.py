"""Fans each match's live updates out to its listeners, with no gap and no repeat.

Live messages may be lost, and a listener that falls behind has some dropped on purpose, so that it
slows nobody. Either way the numbers show it, and the replay service fills the gap. A listener is
sent nothing until replay has accepted its token for that audience.
"""

import asyncio
import contextlib
import time
from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import dataclass
from functools import cached_property

import nats.errors
from nats.aio.msg import Msg

from matchlog.runtime import subjects
from matchlog.runtime.bus import Bus
from matchlog.runtime.errors import ServiceError, unavailable
from matchlog.v1.gateway_pb2 import PlayResponse, Tick, WatchRequest
from matchlog.v1.internal_pb2 import Beat, WakeRequest, WakeResponse
from matchlog.v1.match_pb2 import STAGE_OVER, Update
from matchlog.v1.replay_pb2 import ListUpdatesRequest, ListUpdatesResponse

BACKLOG = 256
_SILENCE_SECONDS = 1.5


@dataclass(frozen=True)
class News:
    """One message for a client, encoded once however many get it."""

    message: PlayResponse

    @cached_property
    def binary(self) -> bytes:
        """It reads as a WatchResponse too, whose fields are the same."""
        return self.message.SerializeToString()


@dataclass(frozen=True, slots=True)
class _Heard:
    news: News
    number: int
    """The update's own or, with a tick, the audience's newest."""


_Inbox = asyncio.Queue[_Heard | ServiceError]


class _Feed:
    """One match's subscription."""

    def __init__(self, bus: Bus, match_id: str) -> None:
        self.inboxes: dict[_Inbox, int | None] = {}
        self.over = False
        self.subscribed = asyncio.Event()
        self._bus = bus
        self._match_id = match_id
        self._subject = subjects.live(match_id, "*")
        self._heard_at = time.monotonic()
        self.task = asyncio.create_task(self._run())

    def end(self, error: ServiceError) -> None:
        self.subscribed.set()
        for inbox in self.inboxes:
            if inbox.full():
                inbox.get_nowait()
            inbox.put_nowait(error)

    async def _run(self) -> None:
        try:
            subscription = await self._bus.connection.subscribe(self._subject, cb=self._hear)
        except nats.errors.Error:
            self.end(unavailable("the gateway has lost NATS"))
            return
        self.subscribed.set()
        try:
            while True:
                await asyncio.sleep(_SILENCE_SECONDS / 3)
                if not self.over and time.monotonic() - self._heard_at > _SILENCE_SECONDS:
                    # No rules process has the match in memory; one must, to tell the time.
                    with contextlib.suppress(ServiceError):
                        await self._bus.call(WakeRequest(match_id=self._match_id), WakeResponse)
        finally:
            with contextlib.suppress(nats.errors.Error):
                await subscription.unsubscribe()

    async def _hear(self, message: Msg) -> None:
        self._heard_at = time.monotonic()
        channel = message.subject.rpartition(".")[2]
        if channel == subjects.BEAT:
            beat = Beat.FromString(message.data)
            tick = News(PlayResponse(tick=Tick(match_time_ms=beat.match_time_ms)))
            newest = dict(zip([*range(len(beat.newest) - 1), None], beat.newest, strict=True))
            for inbox, seat in self.inboxes.items():
                _offer(inbox, _Heard(tick, newest.get(seat, 0)))
        elif inboxes := [
            one for one, at in self.inboxes.items() if subjects.audience(at) == channel
        ]:
            update = Update.FromString(message.data)
            self.over = self.over or update.stage == STAGE_OVER
            heard = _Heard(News(PlayResponse(update=update)), update.number)
            for inbox in inboxes:
                _offer(inbox, heard)


def _offer(inbox: _Inbox, heard: _Heard) -> None:
    with contextlib.suppress(asyncio.QueueFull):
        inbox.put_nowait(heard)


class Feeds:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._feeds: dict[str, _Feed] = {}
        self._closed = False

    def close(self) -> None:
        self._closed = True
        for feed in self._feeds.values():
            feed.end(_stopping())

    async def follow(
        self, request: WatchRequest, token: str, *, until_over: bool
    ) -> AsyncGenerator[News]:
        seat = request.seat if request.HasField("seat") else None
        seen = request.after if request.HasField("after") else None
        # Listening starts before catching up, so that nothing falls between the two.
        async with self._listen(request.match_id, seat) as (feed, inbox):
            behind, over = True, False
            while True:
                while behind:
                    query = ListUpdatesRequest(match_id=request.match_id, seat=seat, after=seen)
                    page = await self._bus.call(query, ListUpdatesResponse, token)
                    for update in page.updates:
                        yield News(PlayResponse(update=update))
                    seen = page.updates[-1].number if page.updates else page.newest
                    behind, over = seen < page.newest, page.stage == STAGE_OVER
                    feed.over = feed.over or over
                if over and until_over:
                    return
                heard = await inbox.get()
                if isinstance(heard, ServiceError):
                    raise heard
                assert seen is not None
                if heard.news.message.HasField("tick"):
                    behind = heard.number > seen
                    yield heard.news
                elif heard.number == seen + 1:
                    seen, over = heard.number, heard.news.message.update.stage == STAGE_OVER
                    yield heard.news
                else:
                    behind = heard.number > seen

    @contextlib.asynccontextmanager
    async def _listen(self, match_id: str, seat: int | None) -> AsyncIterator[tuple[_Feed, _Inbox]]:
        if self._closed:
            raise _stopping()
        if match_id not in self._feeds:
            self._feeds[match_id] = _Feed(self._bus, match_id)
        feed, inbox = self._feeds[match_id], _Inbox(BACKLOG)
        feed.inboxes[inbox] = seat
        try:
            await feed.subscribed.wait()
            yield feed, inbox
        finally:
            del feed.inboxes[inbox]
            if not feed.inboxes:
                self._feeds.pop(match_id).task.cancel()


def _stopping() -> ServiceError:
    return unavailable("the gateway is stopping")
