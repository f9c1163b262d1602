"""Gives each listener a match's updates, with no gap and no repeat.

Live messages may be lost, and a listener that falls behind has some dropped on purpose, so that it
slows nobody. Either way the numbers show it, and the replay service fills the gap. Replay also
decides, by the listener's token, whether it may have that audience's updates, and how soon.
"""

import contextlib
from collections.abc import AsyncIterator
from functools import partial

from matchlog.runtime.auth.tokens import Tokens
from matchlog.runtime.errors import ServiceError, unavailable
from matchlog.runtime.hosting.host import Host
from matchlog.runtime.messaging.bus import Bus
from matchlog.v1.gateway_pb2 import PlayResponse, WatchRequest
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.match_pb2 import STAGE_OVER
from matchlog.v1.replay_pb2 import ListUpdatesRequest, ListUpdatesResponse
from matchlog_services.gateway.streaming.frames import News, Send
from matchlog_services.gateway.streaming.sources import (
    Audience,
    DelayedSource,
    Inbox,
    LiveSource,
    Source,
    tick,
)

BACKLOG = 256


class _Listener:
    """One client, and how far it has got."""

    def __init__(self, bus: Bus, request: WatchRequest, token: str, send: Send) -> None:
        seat = self.audience = request.seat if request.HasField("seat") else None
        self.after = request.after if request.HasField("after") else None
        self.over = False
        self._query = partial(ListUpdatesRequest, match_id=request.match_id, seat=seat)
        self._bus = bus
        self._token = token
        self._send = send

    async def catch_up(self) -> ListUpdatesResponse:
        """Returns the last page."""
        while True:
            query = self._query(after=self.after)
            page = await self._bus.call(query, ListUpdatesResponse, self._token)
            for update in page.updates:
                self.after = update.number
                await self._send(News(PlayResponse(update=update)))
            if (self.after or 0) >= page.newest:
                self.over = page.stage == STAGE_OVER
                return page

    async def keep_up(self, inbox: Inbox, tokens: Tokens, *, until_over: bool) -> None:
        """Sends each tick and each very next update. Returns at the end, or to catch up."""
        while not (self.over and until_over):
            heard = await inbox.get()
            if isinstance(heard, ServiceError):
                raise heard
            if self._token:
                await tokens.resolve(self._token)  # It may have been revoked since.
            if not heard.is_update:
                await self._send(heard.news)
            elif heard.number == (self.after or 0) + 1:
                self.after, self.over = heard.number, heard.ends_match
                await self._send(heard.news)
            # After a ruling the listener may have lost its seat, which catching up finds out.
            if heard.number > (self.after or 0) or (heard.is_ruling and self._token):
                return


class Feeds:
    def __init__(self, host: Host) -> None:
        self._bus = host.bus
        self._tokens = host.tokens
        self._redactions = host.redactions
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
        self, request: WatchRequest, token: str, send: Send, *, until_over: bool
    ) -> None:
        """Raises ServiceError if the stream must end."""
        listener = _Listener(self._bus, request, token, send)
        page = await listener.catch_up()
        await send(tick(page.match_time_ms, self._redactions))
        kind = DelayedSource if page.delay_ms else LiveSource
        async with self._listen(request.match_id, kind, listener.audience) as (source, inbox):
            while not (listener.over and until_over):
                page = await listener.catch_up()  # At first, for what came before the listening.
                if page.delay_ms and kind is LiveSource:
                    raise unavailable("you are now behind the broadcast delay")
                source.note(page)
                await listener.keep_up(inbox, self._tokens, until_over=until_over)

    @contextlib.asynccontextmanager
    async def _listen(
        self, match_id: str, kind: type[Source], audience: Audience
    ) -> AsyncIterator[tuple[Source, Inbox]]:
        if self._closed:
            raise _stopping()
        key = (match_id, kind)
        if key not in self._sources:
            self._sources[key] = kind(self._bus, self._redactions, match_id)
        source, inbox = self._sources[key], Inbox(BACKLOG)
        source.add(inbox, audience)
        try:
            await source.ready.wait()
            yield source, inbox
        finally:
            source.remove(inbox, audience)
            if not source.audiences:
                self._sources.pop(key).close()


def _stopping() -> ServiceError:
    return unavailable("the gateway is stopping")
