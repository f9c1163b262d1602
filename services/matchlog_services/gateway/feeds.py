"""Gives each listener a match's updates, with no gap and no repeat.

Live messages may be lost, and a listener that falls behind has some dropped on purpose, so that it
slows nobody. Either way the numbers show it, and the replay service fills the gap. Replay also
decides, by the listener's token, whether it may have that audience's updates, and how soon.
"""

import contextlib
from collections.abc import AsyncGenerator, AsyncIterator

from matchlog.runtime.bus import Bus
from matchlog.runtime.errors import ServiceError, unavailable
from matchlog.runtime.host import Host
from matchlog.v1.gateway_pb2 import PlayResponse, WatchRequest
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.match_pb2 import STAGE_OVER
from matchlog.v1.replay_pb2 import ListUpdatesRequest, ListUpdatesResponse
from matchlog_services.gateway.news import News
from matchlog_services.gateway.sources import DelayedSource, Heard, Inbox, LiveSource, Source, tick

BACKLOG = 256


class _Cursor:
    """How far one listener has got."""

    def __init__(self, bus: Bus, request: WatchRequest, token: str) -> None:
        self.seat = request.seat if request.HasField("seat") else None
        after = request.after if request.HasField("after") else None
        self.query = ListUpdatesRequest(match_id=request.match_id, seat=self.seat, after=after)
        self.page = ListUpdatesResponse()
        self.over = False
        self._bus = bus
        self._token = token

    def takes(self, heard: Heard) -> bool:
        """Whether it is a tick or the very next update, which the cursor then moves past."""
        message = heard.news.message
        if message.HasField("update") and heard.number == self.query.after + 1:
            self.query.after, self.over = heard.number, message.update.stage == STAGE_OVER
            return True
        return message.HasField("tick")

    def must_catch_up(self, heard: Heard) -> bool:
        # After a ruling the listener may have lost its seat, which catching up finds out.
        ruled = any(event.code == "match/ruled" for event in heard.news.message.update.events[:1])
        return heard.number > self.query.after or (ruled and bool(self._token))

    async def catch_up(self) -> AsyncIterator[News]:
        while True:
            self.page = await self._bus.call(self.query, ListUpdatesResponse, self._token)
            for update in self.page.updates:
                self.query.after = update.number
                yield News(PlayResponse(update=update))
            if self.query.after >= self.page.newest:
                self.over = self.page.stage == STAGE_OVER
                return


class Feeds:
    def __init__(self, host: Host) -> None:
        self._bus = host.bus
        self._tokens = host.tokens
        self._veils = host.veils
        self._sources: dict[tuple[str, type[Source]], Source] = {}
        self._closed = False

    def close(self) -> None:
        self._closed = True
        for source in self._sources.values():
            source.end(_stopping())

    async def admit(self, token: str) -> Grant:
        """For a stream to ask now and then: it raises once the stream must end."""
        if self._closed:
            raise _stopping()
        return await self._tokens.resolve(token)

    async def follow(
        self, request: WatchRequest, token: str, *, until_over: bool
    ) -> AsyncGenerator[News]:
        cursor = _Cursor(self._bus, request, token)
        async for news in cursor.catch_up():
            yield news
        yield tick(cursor.page.match_time_ms, self._veils)
        kind = DelayedSource if cursor.page.delay_ms else LiveSource
        async with self._listen(request.match_id, kind, cursor) as (source, inbox):
            behind = True  # Something may have happened between catching up and listening.
            while not (cursor.over and until_over):
                if behind:
                    async for news in cursor.catch_up():
                        yield news
                    if cursor.page.delay_ms and kind is LiveSource:
                        raise unavailable("you are now behind the broadcast delay")
                    source.note(cursor.page)
                    behind = False
                    continue
                heard = await inbox.get()
                if isinstance(heard, ServiceError):
                    raise heard
                await self._tokens.resolve(token)  # It may have been revoked since.
                if cursor.takes(heard):
                    yield heard.news
                behind = cursor.must_catch_up(heard)

    @contextlib.asynccontextmanager
    async def _listen(
        self, match_id: str, kind: type[Source], cursor: _Cursor
    ) -> AsyncIterator[tuple[Source, Inbox]]:
        if self._closed:
            raise _stopping()
        key = (match_id, kind)
        if key not in self._sources:
            self._sources[key] = kind(self._bus, self._veils, match_id)
        source, inbox = self._sources[key], Inbox(BACKLOG)
        source.inboxes[inbox] = cursor.seat
        try:
            await source.ready.wait()
            yield source, inbox
        finally:
            del source.inboxes[inbox]
            if not source.inboxes:
                self._sources.pop(key).close()


def _stopping() -> ServiceError:
    return unavailable("the gateway is stopping")
