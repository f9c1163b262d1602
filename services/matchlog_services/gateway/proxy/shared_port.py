"""One port for pages, WebSocket and gRPC, with or without TLS."""

import asyncio
import contextlib
import os
import resource
import ssl
from functools import partial

import structlog
from aiohttp import web
from prometheus_client import Gauge

from matchlog.core.errors import InputError
from matchlog.runtime.hosting.grpc_port import join_address
from matchlog.runtime.hosting.settings import Settings
from matchlog_services.gateway.proxy.connection import ClientConnection, PortContext
from matchlog_services.gateway.proxy.splice import LOOPBACK, Splice, Splices
from matchlog_services.gateway.proxy.tls import server_context

CONNECTIONS = Gauge("matchlog_gateway_connections", "Clients' connections that are open")

_SHUTDOWN_SECONDS = 2.0
_FILES_PER_CONNECTION = 3  # A gRPC connection also needs both ends of its loopback splice.

log = structlog.get_logger()


class SharedPort:
    def __init__(self, settings: Settings, site: web.Application, splices: Splices) -> None:
        self._settings = settings
        self._splices = splices
        # A small body could inflate to gigabytes, so `read_body` inflates it, up to a limit.
        self._web = web.AppRunner(
            site, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS, auto_decompress=False
        )
        self._servers: list[asyncio.Server] = []
        self._connections: set[ClientConnection] = set()
        CONNECTIONS.set_function(lambda: len(self._connections))

    async def open(self, host: str, port: int) -> int:
        """Returns the port, which the system chooses if it is 0."""
        settings = self._settings
        _allow_open_files(settings.limits.connections)
        await self._web.setup()
        if settings.local_port is not None:
            await self._listen(LOOPBACK, settings.local_port, None)
        tls = server_context(settings.tls) if settings.tls else None
        return await self._listen(host, port, tls)

    async def close(self) -> None:
        for server in self._servers:
            server.close()
        await self._web.cleanup()

    def hang_up(self) -> None:
        for connection in list(self._connections):
            connection.hang_up()

    async def _listen(self, host: str, port: int, tls: ssl.SSLContext | None) -> int:
        assert self._web.server
        quotas, splice = self._splices.quotas, partial(Splice, self._splices)
        context = PortContext(
            self._settings, quotas, tls, self._web.server, splice, self._connections
        )
        loop = asyncio.get_running_loop()
        try:
            server = await loop.create_server(
                partial(ClientConnection, context), host, port, backlog=1024
            )
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise InputError(f"cannot listen on {join_address(host, port)}: {cause}") from None
        self._servers.append(server)
        return int(server.sockets[0].getsockname()[1])


def _allow_open_files(connections: int) -> None:
    """Raises the limit on open files, as the usual 1,024 is far below the connection limit."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = connections * _FILES_PER_CONNECTION
    if 0 <= allowed < wanted:
        with contextlib.suppress(ValueError, OSError):
            raised = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, most))
            allowed = raised
        if allowed < connections:
            log.warning("too few open files for the limit on connections", allowed=allowed)
