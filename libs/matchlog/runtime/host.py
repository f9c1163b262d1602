"""Runs one service as a process: connect, serve, say so, and stop cleanly on SIGTERM."""

import asyncio
import contextlib
import signal
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import structlog
from google.protobuf.descriptor import ServiceDescriptor

from matchlog.runtime.bus import Bus
from matchlog.runtime.endpoints import bind
from matchlog.runtime.grpc_port import GrpcPort, join_address, unary
from matchlog.runtime.methods import LEDGER
from matchlog.runtime.nats_version import require_fit_nats
from matchlog.runtime.store import LogStore
from matchlog.runtime.streams import create_streams
from matchlog.runtime.tokens import Tokens
from matchlog.runtime.veils import Veils

READY = "listening on "
"""Starts the one line on standard output. The address follows."""

_GRACE_SECONDS = 3.0
_HEALTH_SECONDS = 0.25

log = structlog.get_logger()


class Host:
    """What a service is given to set itself up with."""

    def __init__(self, bus: Bus) -> None:
        self.bus = bus
        self.store = LogStore(bus.js)
        self.tokens = Tokens(bus.js)
        self.veils = Veils(bus)
        self.grpc = GrpcPort()
        self.open_port: Callable[[str, int], Awaitable[int]] = self.grpc.start
        """Listens on an address, and returns the port. The gateway puts a web server in front."""
        self.on_stop = contextlib.AsyncExitStack()
        """Unwound first, so that open streams end and the port need not wait out its grace."""
        self._tasks: list[asyncio.Task[Any]] = []

    def serve(self, service: ServiceDescriptor, handlers: object) -> None:
        """Serves RPCs on the subjects that the bus listens to and, if public, on the port."""
        endpoints = bind(service, handlers, self.tokens)
        self.bus.register(endpoints)
        if service is not LEDGER:
            self.grpc.add(service, {point.method.name: unary(point) for point in endpoints})

    async def follow_veil(self) -> None:
        await self.veils.load()
        self.keep_running(self.veils.keep_current())

    def keep_running(self, work: Coroutine[Any, Any, None]) -> None:
        """If it fails the process ends, to be started afresh rather than left half alive."""
        self._tasks.append(asyncio.create_task(work))

    async def run(self, host: str, port: int) -> None:
        try:
            address = join_address(host, await self.open_port(host, port))
            await self.grpc.report_health(True)
            self.keep_running(self._report_health())
            log.info("serving", address=address)
            print(READY + address, flush=True)
            done, _ = await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            await self.on_stop.aclose()
            await self.grpc.stop(_GRACE_SECONDS)
            await self.bus.finish_calls(_GRACE_SECONDS)  # They may need what the tasks hold.
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            await self.bus.close()

    async def _report_health(self) -> None:
        while True:
            await asyncio.sleep(_HEALTH_SECONDS)
            await self.grpc.report_health(self.bus.connection.is_connected)


async def run_service(
    name: str, set_up: Callable[[Host], Awaitable[None]], nats_url: str, host: str, port: int
) -> None:
    bus = await Bus.connect(nats_url, name)
    require_fit_nats(bus.nats_version)
    await create_streams(bus.js)
    service = Host(bus)
    await set_up(service)
    await service.run(host, port)


async def until_signalled(work: Coroutine[Any, Any, None]) -> None:
    """Cancels the work on SIGTERM, SIGINT or SIGHUP, once, and waits for it to tidy up."""
    task = asyncio.create_task(work)

    def stop() -> None:
        if not task.cancelling():
            task.cancel()

    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, stop)
    with contextlib.suppress(asyncio.CancelledError):
        await task
