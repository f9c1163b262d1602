"""The gateway's web server: the calls and the WebSocket, and the limits on them and on pages."""

import contextlib
from collections.abc import AsyncIterator, Awaitable

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler

from matchlog.core.errors import InputError
from matchlog.runtime.errors import ServiceError, invalid, unavailable
from matchlog.runtime.messaging.methods import Method
from matchlog.v1.gateway_pb2 import PlayRequest
from matchlog_services.gateway.admission import Visitor
from matchlog_services.gateway.api.calls import Calls, Place
from matchlog_services.gateway.api.http_calls import (
    PREFIX,
    add_calls,
    body_bytes,
    check_origin,
    failure,
    read_body,
    token_of,
    wrapped,
)
from matchlog_services.gateway.json_codec import from_json
from matchlog_services.gateway.proxy.connection import ClientConnection
from matchlog_services.gateway.streaming.frames import News
from matchlog_services.gateway.streaming.sessions import Sessions

_FRAME_BYTES = 16 << 10
_PING_SECONDS = 20.0


class HttpApi:
    def __init__(self, calls: Calls, sessions: Sessions, place: Place) -> None:
        self._calls = calls
        self._sessions = sessions
        self._admission = sessions.admission
        self._place = place

    def add_to(self, site: web.Application) -> None:
        site.middlewares.append(self._admit)
        site.router.add_get(f"{PREFIX}/GatewayService/Play", self._play)
        add_calls(site, self._calls, self._place, self._receive)

    @web.middleware
    async def _admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Counts what is not a call or a stream, which are counted as such."""
        if not request.path.startswith(PREFIX):
            try:
                with (visitor := _visitor(request)).connection.in_use():
                    await self._admission.request(visitor)
            except ServiceError as error:
                return failure(request, error)
        return await handler(request)

    @contextlib.asynccontextmanager
    async def _receive(self, request: web.Request, method: Method) -> AsyncIterator[bytes]:
        admission, visitor = self._admission, _visitor(request)
        async with admission.call(visitor, token_of(request), method):
            size = 0 if method.takes_log else body_bytes(request, method)
            with admission.quotas.uploads.holding(visitor.address, size):
                async with admission.in_time(is_import=method.takes_log):
                    body = await read_body(request, method)
            yield body

    async def _play(self, request: web.Request) -> web.StreamResponse:
        try:
            check_origin(request, self._place)
            visitor = _visitor(request)
        except ServiceError as error:
            return failure(request, error)
        # Compressing each frame for each listener would undo encoding it once for all.
        socket = web.WebSocketResponse(
            heartbeat=_PING_SECONDS, max_msg_size=_FRAME_BYTES, compress=False
        )

        def send(news: News) -> Awaitable[None]:
            return socket.send_frame(news.json, WSMsgType.TEXT)

        with contextlib.suppress(ConnectionError):
            await socket.prepare(request)
            try:
                await self._sessions.play(visitor, token_of(request), _requests(socket), send)
            except ServiceError as error:
                await socket.send_frame(wrapped(error), WSMsgType.TEXT)
            await socket.close()
        return socket


def _visitor(request: web.Request) -> Visitor:
    connection = request.transport and request.transport.get_protocol()
    if not isinstance(connection, ClientConnection):
        raise unavailable("the connection has closed")
    return Visitor.at(connection, request.headers.getall("X-Forwarded-For", ()))


async def _requests(socket: web.WebSocketResponse) -> AsyncIterator[PlayRequest]:
    async for frame in socket:
        if frame.type == WSMsgType.ERROR:
            return
        if frame.type != WSMsgType.TEXT:
            raise invalid("this stream takes text frames of JSON")
        try:
            request = from_json(frame.data, PlayRequest)
        except InputError as error:
            raise invalid(str(error)) from None
        yield request
