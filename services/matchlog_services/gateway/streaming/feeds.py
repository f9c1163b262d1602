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
from matchlog_services.gateway.streaming.frames import Frame, Send
from matchlog_services.gateway.streaming.sources import (
    Audience,
    Backlog,
    DelayedSource,
    LiveSource,
    Source,
    tick,
)

MAX_BACKLOG = 256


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
                await self._send(Frame(PlayResponse(update=update)))
            if (self.after or 0) >= page.newest:
                self.over = page.stage == STAGE_OVER
                return page

    async def keep_up(self, backlog: Backlog, tokens: Tokens, *, until_over: bool) -> None:
        """Passes on ticks and consecutive updates. Returns at the end, or when it finds a gap."""
        while not (self.over and until_over):
            delivery = await backlog.get()
            if isinstance(delivery, ServiceError):
                raise delivery
            if self._token:
                await tokens.resolve(self._token)  # It may have been revoked since.
            if not delivery.is_update:
                await self._send(delivery.frame)
            elif delivery.number == (self.after or 0) + 1:
                self.after, self.over = delivery.number, delivery.ends_match
                await self._send(delivery.frame)
            # The listener's rights may have changed, which replay checks when it catches up.
            if delivery.number > (self.after or 0) or (delivery.reassigns_seat and self._token):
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
        """For streams to call regularly. Raises if the token is revoked, or the gateway stops."""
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
        async with self._listen(request.match_id, kind, listener.audience) as (source, backlog):
            while not (listener.over and until_over):
                page = await listener.catch_up()  # Again, as updates may predate the subscription.
                if page.delay_ms and kind is LiveSource:
                    raise unavailable("you are now behind the broadcast delay")
                if not page.delay_ms and kind is DelayedSource and not listener.over:
                    raise unavailable("you are no longer behind the broadcast delay")
                source.note(page)
                await listener.keep_up(backlog, self._tokens, until_over=until_over)

    @contextlib.asynccontextmanager
    async def _listen(
        self, match_id: str, kind: type[Source], audience: Audience
    ) -> AsyncIterator[tuple[Source, Backlog]]:
        if self._closed:
            raise _stopping()
        key = (match_id, kind)
        if key not in self._sources:
            self._sources[key] = kind(self._bus, self._redactions, match_id)
        source, backlog = self._sources[key], Backlog(MAX_BACKLOG)
        source.add(backlog, audience)
        try:
            await source.ready.wait()
            yield source, backlog
        finally:
            source.remove(backlog, audience)
            if not source.audiences:
                self._sources.pop(key).close()


def _stopping() -> ServiceError:
    return unavailable("the gateway is stopping")
