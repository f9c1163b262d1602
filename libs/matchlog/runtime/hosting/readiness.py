"""Whether a service can do its job now, told to health checks and to Prometheus."""

import asyncio
from collections.abc import Callable
from typing import TypeAlias

import structlog

from matchlog.runtime.hosting.grpc_port import GrpcPort
from matchlog.runtime.hosting.metrics import READY
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.streams import is_led
from matchlog.runtime.tasks import until_first_ends

Condition: TypeAlias = Callable[[], str | None]
"""Says what keeps a service from its job, if anything."""

_REPORT_SECONDS = 0.25
_LOOK_SECONDS = 0.5
_LONE_LOOK_SECONDS = 2.0  # A single server has no elections, and its death closes the connection.

log = structlog.get_logger()


class Readiness:
    def __init__(self, bus: Bus, ports: list[GrpcPort]) -> None:
        self.conditions: list[Condition] = [self._lacks_nats]
        self._bus = bus
        self._ports = ports
        self._storage_answers = True
        self._problem: str | None = None

    async def report(self) -> None:
        problem = next(filter(None, (condition() for condition in self.conditions)), None)
        if problem != self._problem:
            log.warning("not ready", cause=problem) if problem else log.info("ready")
        self._problem = problem
        READY.set(not problem)
        for port in self._ports:
            await port.report_health(not problem)

    async def keep_reporting(self) -> None:
        await until_first_ends(self._watch_storage(), self._report_often())

    def _lacks_nats(self) -> str | None:
        if not self._bus.connection.is_connected:
            return "it has lost NATS"
        return None if self._storage_answers else "the logs' storage does not answer"

    async def _report_often(self) -> None:
        while True:
            await asyncio.sleep(_REPORT_SECONDS)
            await self.report()

    async def _watch_storage(self) -> None:
        while True:
            is_steady = self._storage_answers and not self._bus.connection.in_cluster
            await asyncio.sleep(_LONE_LOOK_SECONDS if is_steady else _LOOK_SECONDS)
            self._storage_answers = await is_led(self._bus.js, subjects.MATCHES_STREAM)
