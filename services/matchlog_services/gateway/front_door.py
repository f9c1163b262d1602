"""One port for pages and for gRPC, whose servers cannot share a socket.

A gRPC client opens with HTTP/2's preface, which no HTTP/1 request starts like. Its connection is
spliced to the gRPC server on loopback; any other is handed over to the web server.
"""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Callable
from typing import cast

from aiohttp import web

from matchlog.core.errors import InputError
from matchlog.runtime.grpc_port import join_address

_HTTP2 = b"PRI "
_FIRST_BYTES_SECONDS = 30.0
_SHUTDOWN_SECONDS = 2.0


@contextlib.asynccontextmanager
async def open_front_door(
    host: str, port: int, site: web.Application, grpc_port: int
) -> AsyncIterator[int]:
    """Gives the port, which the system chooses if it is 0."""
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
    await runner.setup()
    web_server = runner.server
    assert web_server
    try:
        server = await asyncio.get_running_loop().create_server(
            lambda: _Doorman(web_server, grpc_port), host, port, backlog=1024
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise InputError(f"cannot listen on {join_address(host, port)}: {cause}") from None
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        await runner.cleanup()


class _Pipe(asyncio.Protocol):
    """Copies what one connection receives to another, no faster than that one can take it."""

    def __init__(self, other: asyncio.Transport) -> None:
        self._other = other

    def data_received(self, data: bytes) -> None:
        if not self._other.is_closing():
            self._other.write(data)

    def pause_writing(self) -> None:
        self._other.pause_reading()

    def resume_writing(self) -> None:
        self._other.resume_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._other.close()


class _Doorman(asyncio.Protocol):
    def __init__(self, web_protocol: Callable[[], asyncio.Protocol], grpc_port: int) -> None:
        self._web_protocol = web_protocol
        self._grpc_port = grpc_port
        self._received = b""
        self._splicing: asyncio.Task[None] | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._client = cast("asyncio.Transport", transport)
        self._patience = asyncio.get_running_loop().call_later(
            _FIRST_BYTES_SECONDS, transport.close
        )

    def connection_lost(self, exc: Exception | None) -> None:
        self._patience.cancel()

    def data_received(self, data: bytes) -> None:
        self._received += data
        if len(self._received) < len(_HTTP2) or self._splicing:
            return
        self._patience.cancel()
        if self._received.startswith(_HTTP2):
            self._client.pause_reading()
            self._splicing = asyncio.create_task(self._splice())
            return
        protocol = self._web_protocol()
        self._client.set_protocol(protocol)
        protocol.connection_made(self._client)
        protocol.data_received(self._received)

    async def _splice(self) -> None:
        try:
            server, _ = await asyncio.get_running_loop().create_connection(
                lambda: _Pipe(self._client), "127.0.0.1", self._grpc_port
            )
        except OSError:
            self._client.close()
            return
        if self._client.is_closing():
            server.close()
            return
        server.write(self._received)
        self._client.set_protocol(_Pipe(server))
        self._client.resume_reading()
