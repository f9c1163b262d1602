"""A connection to NATS that moves to another node within seconds of losing one."""

import asyncio
import contextlib
import random
import time
from typing import Any

import nats.errors
import structlog
from nats.aio.client import DEFAULT_FLUSH_TIMEOUT, Client
from nats.aio.msg import Msg

from matchlog.core.errors import InputError
from matchlog.runtime.hosting.metrics import NATS_RECONNECTIONS
from matchlog.runtime.hosting.settings import NatsAccess
from matchlog.runtime.messaging.requests import ReplyInbox
from matchlog.runtime.tasks import cancellable

log = structlog.get_logger()


class NatsConnection(Client):
    inbox: ReplyInbox

    def __init__(self) -> None:
        super().__init__()
        self.closed = asyncio.Event()
        """nats-py gives up for good when the server ends a connection with an error."""
        self._trouble = ""
        self._arrived_at = time.monotonic()

    async def open(self, access: NatsAccess, name: str, timeout_seconds: float | None) -> None:
        urls = [url.strip() for url in access.urls.split(",")]
        connecting = self.connect(
            random.sample(urls, len(urls)),
            dont_randomize=True,  # So the node that has just failed is the last to be tried.
            name=name,
            user=access.user or None,
            password=access.password or None,
            tls=access.tls_context(),
            # Permissions can then keep each user from hearing the answers to the others.
            inbox_prefix=f"_INBOX.{access.user}" if access.user else "_INBOX",
            error_cb=self._note_trouble,
            reconnected_cb=self._note_reconnection,
            closed_cb=self._note_closing,
            lame_duck_mode_cb=self._note_lame_duck,
            max_reconnect_attempts=-1,
            reconnect_time_wait=0.25,  # type: ignore[arg-type]  # It sleeps a float all the same.
            ping_interval=1,
            connect_timeout=1,
            # Otherwise what is published while disconnected times out, and then lands anyway.
            pending_size=0,
            skip_subject_validation=True,  # `subjects` has checked every id.
        )
        try:
            async with asyncio.timeout(timeout_seconds):
                await cancellable(connecting)
        except TimeoutError:
            raise InputError(f"cannot connect to NATS: {self._trouble or 'no answer'}") from None
        except nats.errors.Error as error:
            raise InputError(f"cannot use that URL for NATS ({error})") from None
        self.inbox = ReplyInbox(self)
        await self.inbox.listen()

    async def move_on(self, unless_within_seconds: float = 0) -> bool:
        """Reconnects to the next node, if any, unless it has only just connected to this one."""
        settled = self.is_connected and time.monotonic() - self._arrived_at >= unless_within_seconds
        if moving := settled and len(self.servers) > 1:
            await self.force_reconnect()
        return moving

    async def request(
        self,
        subject: str,
        payload: bytes = b"",
        timeout: float = 0.5,  # noqa: ASYNC109
        old_style: bool = False,
        headers: dict[str, Any] | None = None,
    ) -> Msg:
        """Every JetStream call of nats-py's goes through here too."""
        with self.inbox.request() as request:
            return await request.send(subject, payload, timeout, headers)

    async def flush(self, timeout: int = DEFAULT_FLUSH_TIMEOUT) -> None:  # noqa: ASYNC109
        """Returns once the server has all that was sent, subscriptions included.

        nats-py writes its ping ahead of the data that it has buffered, so it takes two pings.
        """
        for _ in range(2):
            await cancellable(super().flush(timeout))

    async def _attempt_reconnect(self) -> None:
        # nats-py would first wait for a frozen node to agree to close TLS, for 30 seconds.
        with contextlib.suppress(AttributeError):
            self._transport._io_writer.transport.abort()  # type: ignore[union-attr]
        await super()._attempt_reconnect()

    async def _note_trouble(self, error: Exception) -> None:
        if (trouble := str(error) or type(error).__name__) != self._trouble:
            log.warning("trouble with NATS", error=trouble)
        self._trouble = trouble

    async def _note_reconnection(self) -> None:
        self._trouble, self._arrived_at = "", time.monotonic()
        NATS_RECONNECTIONS.inc()
        log.info("found NATS again", node=self.connected_url and self.connected_url.hostname)

    async def _note_lame_duck(self) -> None:
        await self.move_on()

    async def _note_closing(self) -> None:
        self.closed.set()
