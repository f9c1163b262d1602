"""Joins a client's connection to the gRPC server on loopback, which cannot share a socket."""

import asyncio
import contextlib
from collections.abc import Iterator
from typing import cast

from matchlog.log.export import MAX_EXPORT_BYTES
from matchlog.runtime.errors import unavailable
from matchlog_services.gateway.proxy.connection import ClientConnection
from matchlog_services.gateway.proxy.grpc_meter import MessageMeter
from matchlog_services.gateway.quotas import REFUSALS, OverLimit, Quotas

LOOPBACK = "127.0.0.1"

_IMPORT_NOTICE_SECONDS = 0.5
"""How long a long message waits for its call to be admitted as an import."""


class Splices:
    """Finds the splice for a gRPC call by its source port, as all calls come from loopback."""

    def __init__(self, quotas: Quotas) -> None:
        self.quotas = quotas
        self.server_port = 0
        self.by_peer: dict[str, Splice] = {}

    def of(self, peer: str) -> "Splice":
        if splice := self.by_peer.get(peer.rpartition(":")[2]):
            return splice
        raise unavailable("the connection has closed")


class Splice(asyncio.Protocol):
    """The client's end. Neither end is read faster than the other can take it."""

    def __init__(self, splices: Splices, connection: ClientConnection) -> None:
        self.connection = connection
        self._splices = splices
        self._meter = MessageMeter(self._may_inflate)
        self._server: asyncio.Transport | None = None
        self._port = ""
        self._held_back = bytearray()
        self._waiting: asyncio.Task[None] | None = None
        self._imports = self._counted_bytes = 0
        self._is_importing = asyncio.Event()

    @contextlib.contextmanager
    def importing(self) -> Iterator[None]:
        """Lets one message as long as an export through."""
        self._imports += 1
        self._is_importing.set()
        try:
            yield
        finally:
            self._imports -= 1
            if not self._imports:
                self._is_importing.clear()
            self._count_unfinished()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._client = cast("asyncio.Transport", transport)
        self._client.pause_reading()
        self._waiting = asyncio.create_task(self._connect())

    def data_received(self, data: bytes) -> None:
        self._held_back += data
        if self._waiting or not self._server or self._server.is_closing():
            return
        count = self._meter.follow(self._held_back)
        self._server.write(self._held_back[:count])
        del self._held_back[:count]
        self._count_unfinished()
        if self._held_back and not self._client.is_closing():
            self._client.pause_reading()
            self._waiting = asyncio.create_task(self._decide_on_long_message())

    def pause_writing(self) -> None:
        if self._server and not self._server.is_closing():
            self._server.pause_reading()

    def resume_writing(self) -> None:
        if self._server and not self._server.is_closing():
            self._server.resume_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._waiting:
            self._waiting.cancel()
        if self._server:
            self._server.close()
        if self._splices.by_peer.get(self._port) is self:
            del self._splices.by_peer[self._port]
        self._meter = MessageMeter()
        self._count_unfinished()

    async def _connect(self) -> None:
        try:
            self._server, _ = await asyncio.get_running_loop().create_connection(
                lambda: _ServerEnd(self._client), LOOPBACK, self._splices.server_port
            )
        except OSError:
            self._client.close()
            return
        self._port = str(self._server.get_extra_info("sockname")[1])
        self._splices.by_peer[self._port] = self
        self._go_on()

    async def _decide_on_long_message(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_IMPORT_NOTICE_SECONDS):
                await self._is_importing.wait()
        if not self._imports:
            REFUSALS.labels("request_size").inc()
        self._meter.decide(may_be_long=self._imports > 0)
        self._go_on()

    def _may_inflate(self, length: int) -> bool:
        try:
            self._splices.quotas.compressed.spend(self.connection.address, length)
        except OverLimit:
            return False
        return True

    def _go_on(self) -> None:
        self._waiting = None
        if not self._client.is_closing():
            self._client.resume_reading()
            self.data_received(b"")

    def _count_unfinished(self) -> None:
        unfinished = 0 if self.connection.is_exempt else self._meter.unfinished_bytes
        counted = max(0, unfinished - self._imports * MAX_EXPORT_BYTES)
        if more := counted - self._counted_bytes:
            try:
                self._splices.quotas.uploads.add(self.connection.address, more)
                self._counted_bytes = counted
            except OverLimit:  # There is no call yet that could carry the error.
                self._client.abort()


class _ServerEnd(asyncio.Protocol):
    def __init__(self, client: asyncio.Transport) -> None:
        self._client = client

    def data_received(self, data: bytes) -> None:
        if not self._client.is_closing():
            self._client.write(data)

    def pause_writing(self) -> None:
        if not self._client.is_closing():
            self._client.pause_reading()

    def resume_writing(self) -> None:
        if not self._client.is_closing():
            self._client.resume_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._client.close()
