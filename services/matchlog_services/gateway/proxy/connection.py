"""One client's connection, from its first byte to its last: counted, decrypted, and watched."""

import asyncio
import contextlib
import ssl
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import cast

from matchlog.runtime.hosting.settings import Settings
from matchlog_services.gateway.proxy.addresses import (
    behind_proxies,
    counted_as,
    is_proxy,
    read_address,
)
from matchlog_services.gateway.proxy.tls import start_tls
from matchlog_services.gateway.quotas import REFUSALS, OverLimit, Quotas

_HTTP2 = b"PRI "
_REFUSAL_SECONDS = 2.0
_MAX_REFUSED = 512


@dataclass(slots=True)
class PortContext:
    """What the connections to one port share."""

    settings: Settings
    quotas: Quotas
    tls: ssl.SSLContext | None
    web_protocol: Callable[[], asyncio.Protocol]
    grpc_protocol: Callable[["ClientConnection"], asyncio.Protocol]
    connections: set["ClientConnection"]
    refused: set["ClientConnection"] = field(default_factory=set)


class ClientConnection(asyncio.Protocol):
    """Hands its bytes to the web server or, after HTTP/2's preface, to gRPC.

    One that is over a limit is kept for a moment, so that its first call can be told why.
    """

    def __init__(self, context: PortContext) -> None:
        self.refusal: OverLimit | None = None
        self.is_exempt = False
        self._context = context
        self._counted = contextlib.ExitStack()
        self._transport: asyncio.Transport | None = None
        self._served_by: asyncio.Protocol | None = None
        self._handshake: asyncio.Task[None] | None = None
        self._first_bytes = b""
        self._calls = self._unsent = 0
        self._used_at = time.monotonic()
        self._timer: asyncio.TimerHandle | None = None

    def client_address(self, forwarded_for: Iterable[str]) -> str:
        if not self._is_proxy:
            return self.address
        proxies = self._context.settings.trusted_proxies
        return counted_as(behind_proxies(self._peer, forwarded_for, proxies))

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1
            self._used_at = time.monotonic()

    def exempt(self) -> None:
        """Lifts the limits for the house bots, unless a proxy shares this connection."""
        self.is_exempt = not self._is_proxy
        if self.is_exempt and self.refusal:
            self.refusal = None
            self._context.refused.discard(self)

    def hang_up(self) -> None:
        self._socket.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._socket = cast("asyncio.Transport", transport)
        if not (peer := transport.get_extra_info("peername")):  # It has gone already.
            self.hang_up()
            return
        self._peer = read_address(peer[0])
        self._is_proxy = is_proxy(self._peer, self._context.settings.trusted_proxies)
        self.address = counted_as(self._peer)
        self._count()
        if len(self._context.refused) > _MAX_REFUSED and self.refusal:
            self.hang_up()
            return
        self._schedule_check()
        if not self._context.tls:
            self._transport = self._socket

    def data_received(self, data: bytes) -> None:
        if self._served_by:
            self._served_by.data_received(data)
        elif self._context.tls and not self._handshake:
            self._socket.pause_reading()
            self._handshake = asyncio.create_task(self._start_tls(self._context.tls, data))
        else:
            self._first_bytes += data
            if self._transport and len(self._first_bytes) >= len(_HTTP2):
                self._hand_over(self._transport)

    def pause_writing(self) -> None:
        if self._served_by:
            self._served_by.pause_writing()

    def resume_writing(self) -> None:
        if self._served_by:
            self._served_by.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._counted.close()
        self._context.connections.discard(self)
        self._context.refused.discard(self)
        if self._timer:
            self._timer.cancel()
        served_by, self._served_by, self._transport = self._served_by, None, None
        if served_by:
            served_by.connection_lost(exc)

    def _count(self) -> None:
        quotas = self._context.quotas
        try:
            if not self._is_proxy:
                self._counted.enter_context(quotas.own_connections.holding(self.address))
            self._counted.enter_context(quotas.connections.holding())
        except OverLimit as refusal:
            self.refusal = refusal
            self._counted.close()
            self._context.refused.add(self)
        self._context.connections.add(self)

    async def _start_tls(self, tls: ssl.SSLContext, hello: bytes) -> None:
        try:
            self._transport = await start_tls(self._socket, self, tls, hello)
        except ConnectionError:
            self.connection_lost(None)  # asyncio does not call it during a handshake.
        else:
            self.data_received(b"")

    def _hand_over(self, transport: asyncio.Transport) -> None:
        data, self._first_bytes, context = self._first_bytes, b"", self._context
        is_grpc = data.startswith(_HTTP2)
        self._served_by = context.grpc_protocol(self) if is_grpc else context.web_protocol()
        self._served_by.connection_made(transport)
        self._served_by.data_received(data)

    def _schedule_check(self) -> None:
        usual = self._context.settings.limits.silence_seconds / 2
        seconds = _REFUSAL_SECONDS if self.refusal else usual
        self._timer = asyncio.get_running_loop().call_later(seconds, self._check_activity)

    def _check_activity(self) -> None:
        """Hangs up on a client that has stopped reading, or has been idle for too long."""
        unsent, self._unsent = self._unsent, self._socket.get_write_buffer_size()
        idle_seconds = 0 if self._calls else time.monotonic() - self._used_at
        may_idle = self._is_proxy or self.is_exempt
        is_idle = not may_idle and idle_seconds >= self._context.settings.limits.silence_seconds
        if self.refusal:
            self.hang_up()
        elif self._unsent == unsent and (unsent or is_idle):
            REFUSALS.labels("silence_seconds").inc()
            self.hang_up()
        else:
            self._schedule_check()
