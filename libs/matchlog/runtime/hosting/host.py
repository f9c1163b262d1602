"""Runs one service as a process: connect, serve, say so, and stop cleanly on SIGTERM."""

import asyncio
import contextlib
import gc
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

import nats.errors
import structlog
from google.protobuf.descriptor import ServiceDescriptor

from matchlog.retry import Backoff
from matchlog.runtime.auth.tokens import Tokens
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.hosting.grpc_port import GrpcPort, join_address, unary
from matchlog.runtime.hosting.limits import NO_LIMIT
from matchlog.runtime.hosting.metrics import serve_metrics
from matchlog.runtime.hosting.readiness import Condition, Readiness
from matchlog.runtime.hosting.settings import NatsAccess, Settings
from matchlog.runtime.hosting.storage_limit import keep_within
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.endpoints import bind
from matchlog.runtime.messaging.methods import PRIVATE_SERVICES
from matchlog.runtime.messaging.nats_version import require_fit_nats, unfit_for_a_cluster
from matchlog.runtime.projections.runner import ProjectionRunner
from matchlog.runtime.storage.log_store import LogStore, heed_damage
from matchlog.runtime.storage.redaction_store import RedactionStore
from matchlog.runtime.storage.streams import create_streams

READY = "listening on "
"""How a service says on standard output that it has started. Its address follows."""

_GRACE_SECONDS = 3.0
# The middle generation is kept small, since a crowd's arrival would fill it for a 100 ms scan.
_GC_THRESHOLDS = (10_000, 1, 50)

log = structlog.get_logger()


class Host:
    """What a service is given to set itself up with."""

    def __init__(self, bus: Bus, settings: Settings, probes: GrpcPort) -> None:
        self.bus = bus
        self.settings = settings
        self.store = LogStore(bus)
        self.tokens = Tokens(bus.js)
        self.redactions = RedactionStore(bus)
        self.grpc = GrpcPort(settings.grpc_options)
        self.open_port: Callable[[str, int], Awaitable[int]]
        """Listens on an address, and returns the port. The gateway puts a web server in front."""
        self.open_port = partial(self.grpc.start, tls=settings.tls)
        self.on_stop = contextlib.AsyncExitStack()
        """Unwound first, so that open streams end and the port need not wait out its grace."""
        self.after_calls = contextlib.AsyncExitStack()
        """Unwound once the last call is answered, while NATS is still there."""

        self._readiness = Readiness(bus, [self.grpc, probes])
        self._tasks: list[asyncio.Task[Any]] = []

    def serve(self, service: ServiceDescriptor, *handlers: object) -> None:
        """Serves RPCs on the subjects that the bus listens to and, if public, on the port."""
        invite_only = self.settings.invite_only
        endpoints = bind(service, *handlers, tokens=self.tokens, invite_only=invite_only)
        self.bus.register(endpoints)
        if service not in PRIVATE_SERVICES:
            self.grpc.add(
                service, {point.method.name: unary(point.shielded) for point in endpoints}
            )

    async def project(self, runner: ProjectionRunner[Any]) -> None:
        """Loads a projection, and keeps it current. The service is not ready while it lags."""
        await runner.load()
        self.keep_running(runner.run())
        self.ready_when(runner.problem)

    def ready_when(self, condition: Condition) -> None:
        self._readiness.conditions.append(condition)

    async def follow_redactions(self) -> None:
        await self.redactions.load()
        self.keep_running(self.redactions.keep_current())

    def keep_running(self, work: Coroutine[Any, Any, None]) -> None:
        """If it fails the process ends, to be started afresh rather than left half alive."""
        self._tasks.append(asyncio.create_task(work))

    async def run(self) -> None:
        try:
            host = self.settings.host
            address = join_address(host, await self.open_port(host, self.settings.port))
            await self._readiness.report()
            self.keep_running(self._readiness.keep_reporting())
            self.keep_running(self._end_with_the_connection())
            if (stored_mib := self.settings.limits.stored_mib) != NO_LIMIT:
                self.keep_running(keep_within(self.bus, stored_mib))
            _tune_garbage_collector()
            log.info("serving", address=address)
            print(READY + address, flush=True)
            done, _ = await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            self.ready_when(lambda: "it is stopping")
            await self._readiness.report()
            await self.on_stop.aclose()
            await self.grpc.stop(_GRACE_SECONDS)
            await self.bus.finish_calls(_GRACE_SECONDS)  # They may need what the tasks hold.

    async def aclose(self) -> None:
        await self.after_calls.aclose()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.bus.aclose()

    async def _end_with_the_connection(self) -> None:
        await self.bus.connection.closed.wait()
        raise ConnectionError(f"NATS has closed the connection: {self.bus.connection.last_error}")


async def run_service(
    name: str,
    set_up: Callable[[Host], Awaitable[None]],
    nats_access: NatsAccess,
    settings: Settings,
) -> None:
    async with _observable(settings) as probes:
        backoff = Backoff()
        while True:
            bus = await Bus.connect(nats_access, name)
            async with contextlib.aclosing(Host(bus, settings, probes)) as service:
                check_nats(bus)
                await create_streams(bus.js)
                await heed_damage(bus)
                try:
                    await set_up(service)
                except (nats.errors.Error, ServiceError) as error:  # As during an election.
                    log.warning("cannot start yet", error=repr(error))
                else:
                    return await service.run()
            await backoff.pause()


def check_nats(bus: Bus) -> None:
    require_fit_nats(bus.nats_version)
    if bus.connection.in_cluster and (risk := unfit_for_a_cluster(bus.nats_version)):
        log.warning(f"this NATS node {risk}")


async def run_client(work: Callable[[], Awaitable[None]], settings: Settings) -> None:
    """Runs a process that serves nothing, and so is ready for as long as it lives."""
    async with _observable(settings) as probes:
        await probes.report_health(True)
        await work()


@contextlib.asynccontextmanager
async def _observable(settings: Settings) -> AsyncIterator[GrpcPort]:
    """Opens the probe and metrics ports first, so a service waiting for NATS shows as alive."""
    probes, ports = GrpcPort(), {}
    await probes.report_health(False)
    if settings.metrics_port is not None:
        ports["metrics_port"] = serve_metrics(settings.host, settings.metrics_port)
    if settings.probe_port is not None:
        ports["probe_port"] = await probes.start(settings.host, settings.probe_port)
    if ports:
        log.info("observable", **ports)
    try:
        yield probes
    finally:
        await probes.stop(0)


def _tune_garbage_collector() -> None:
    """By default the collector often scans every module and log for tens of ms, in vain."""
    gc.freeze()
    gc.set_threshold(*_GC_THRESHOLDS)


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
