"""Lets a call or a stream in, or says which limit it is over. It is the same for HTTP and gRPC."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass

from prometheus_client import Gauge

from matchlog.runtime.auth.access import require_role
from matchlog.runtime.auth.staff import HOUSE_BOTS
from matchlog.runtime.auth.tokens import Tokens
from matchlog.runtime.hosting.settings import Settings
from matchlog.runtime.messaging.methods import Method
from matchlog.v1.internal_pb2 import Grant
from matchlog_services.gateway.proxy.connection import ClientConnection
from matchlog_services.gateway.quotas import REFUSALS, OverLimit, Quotas

STREAMS = Gauge("matchlog_gateway_streams", "Clients' streams that are open")

_HEAVY_CALLS = frozenset(
    {"AuditMatch", "ExportMatch", "ExportTournament", "ForkMatch", "GetQrCode", "ImportMatch"}
)
_HEAVY_COST = 20
_IMPORT_PATIENCE = 20  # Times the usual.


@dataclass(slots=True)
class Visitor:
    """Whoever makes one request."""

    connection: ClientConnection
    address: str
    is_exempt: bool = False

    @classmethod
    def at(cls, connection: ClientConnection, forwarded_for: Iterable[str]) -> "Visitor":
        return cls(connection, connection.client_address(forwarded_for))


class Admission:
    def __init__(self, settings: Settings, quotas: Quotas, tokens: Tokens) -> None:
        self.quotas = quotas
        self._settings = settings
        self._tokens = tokens

    async def request(self, visitor: Visitor, token: str = "", cost: int = 1) -> Grant:
        """Counts one request, whether or not its token is good."""
        try:
            return await self._recognize(visitor, token)
        finally:
            if not visitor.is_exempt:
                if refusal := visitor.connection.refusal:
                    raise OverLimit(refusal.message, refusal.retry_seconds)
                self.quotas.requests.spend(visitor.address, cost)

    @contextlib.asynccontextmanager
    async def call(self, visitor: Visitor, token: str, method: Method) -> AsyncIterator[None]:
        """For an import, enter it before reading the request, which a stranger may not send."""
        with visitor.connection.in_use(), contextlib.ExitStack() as counted:
            cost = _HEAVY_COST if method.name in _HEAVY_CALLS else 1
            caller = await self.request(visitor, token, cost)
            if method.takes_log:
                require_role(caller, method.key, invite_only=self._settings.invite_only)
                counted.enter_context(self.quotas.imports.holding())
            if method.name == "SignUp":
                counted.enter_context(self.quotas.sign_ups.spending(visitor.address))
            yield

    @contextlib.asynccontextmanager
    async def stream(self, visitor: Visitor, token: str) -> AsyncIterator[None]:
        with visitor.connection.in_use(), contextlib.ExitStack() as counted:
            await self.request(visitor, token)
            if not visitor.is_exempt:
                counted.enter_context(self.quotas.own_streams.holding(visitor.address))
                counted.enter_context(self.quotas.streams.holding())
            with STREAMS.track_inprogress():
                yield

    def action(self, visitor: Visitor) -> None:
        if not visitor.is_exempt:
            self.quotas.actions.spend(visitor.address)

    @contextlib.asynccontextmanager
    async def in_time(self, *, is_import: bool = False) -> AsyncIterator[None]:
        """Around waiting for a client's request."""
        usual = self._settings.limits.silence_seconds
        try:
            async with asyncio.timeout(usual * _IMPORT_PATIENCE if is_import else usual):
                yield
        except TimeoutError:
            REFUSALS.labels("silence_seconds").inc()
            message = f"the request came too slowly (the limit silence_seconds is {usual})"
            raise OverLimit(message, retry_seconds=1) from None

    async def _recognize(self, visitor: Visitor, token: str) -> Grant:
        caller = await self._tokens.resolve(token)
        if caller.person.person_id == HOUSE_BOTS.person_id:
            visitor.is_exempt = True
            visitor.connection.exempt()
        return caller
