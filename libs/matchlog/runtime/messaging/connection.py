"""A connection to NATS that moves to another node within seconds, when its own fails it."""

import asyncio
import random
import time
from typing import Any

import nats.errors
import structlog
from nats.aio.client import DEFAULT_FLUSH_TIMEOUT, Client
from nats.aio.msg import Msg
from nats.js.errors import ServiceUnavailableError

from matchlog.core.errors import InputError
from matchlog.runtime.errors import STORAGE_LIMIT
from matchlog.runtime.hosting.metrics import NATS_RECONNECTIONS
from matchlog.runtime.hosting.settings import NatsAccess
from matchlog.runtime.messaging.reach import Scout, abort, count_nodes
from matchlog.runtime.messaging.requests import ReplyInbox
from matchlog.runtime.tasks import cancellable

_ROLL_CALL_SECONDS = 0.5

log = structlog.get_logger()


class NatsConnection(Client):
    inbox: ReplyInbox

    def __init__(self) -> None:
        super().__init__()
        self.closed = asyncio.Event()
        """nats-py gives up for good when the server ends a connection with an error."""
        self.no_room_for: tuple[str, ...] = ()
        """A request whose subject starts with one of these is refused, as by a full server."""
        self.damaged_until = 0.0
        """Until then, by the monotonic clock, the copier has asked that nothing be appended."""
        self._trouble = ""
        self._opening: asyncio.Task[None] | None = None
        self._scouts: list[Scout] = []
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def is_storage_damaged(self) -> bool:
        return time.monotonic() < self.damaged_until

    @property
    def in_cluster(self) -> bool:
        return bool(self._server_info.get("cluster"))

    @property
    def node(self) -> str:
        return str(self._server_info.get("server_name", ""))

    async def open(self, access: NatsAccess, name: str, timeout_seconds: float | None) -> None:
        urls = access.each_url
        connecting = self.connect(
            random.sample(urls, len(urls)),
            dont_randomize=True,  # So the node that has just failed is the last to be tried.
            name=name,
            **access.options(),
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
            self._opening = asyncio.create_task(connecting)
            async with asyncio.timeout(timeout_seconds):
                await cancellable(self._opening)
        except TimeoutError:
            raise InputError(f"cannot connect to NATS: {self._trouble or 'no answer'}") from None
        except nats.errors.Error as error:
            raise InputError(f"cannot use that URL for NATS ({error})") from None
        self.inbox = ReplyInbox(self)
        await self.inbox.listen()
        if len(urls) > 1:
            self._scouts = [Scout(url, access) for url in urls]
            works = [self._keep_to_the_best_node(), *map(Scout.stay_connected, self._scouts)]
            self._tasks = [asyncio.create_task(work) for work in works]

    async def count_nodes_through_each(self) -> list[int]:
        """In the order of the URLs. It is empty if there is only one."""
        return await asyncio.gather(*(scout.count_nodes() for scout in self._scouts))

    async def alone_reaches_all(self) -> bool:
        """Whether this node, and no other, has a working link to every node."""
        nodes, counts = len(self._scouts), await self.count_nodes_through_each()
        return counts.count(nodes) == 1 and await count_nodes(self.inbox, nodes) == nodes

    async def request(
        self,
        subject: str,
        payload: bytes = b"",
        timeout: float = 0.5,  # noqa: ASYNC109
        old_style: bool = False,
        headers: dict[str, Any] | None = None,
    ) -> Msg:
        """Every JetStream call of nats-py's goes through here too."""
        if subject.startswith(self.no_room_for):
            raise ServiceUnavailableError(err_code=STORAGE_LIMIT, description="at stored_mib")
        with self.inbox.request() as request:
            return await request.send(subject, payload, timeout, headers)

    async def flush(self, timeout: int = DEFAULT_FLUSH_TIMEOUT) -> None:  # noqa: ASYNC109
        """Returns once the server has all that was sent, subscriptions included.

        nats-py writes its ping ahead of the data that it has buffered, so it takes two pings.
        """
        for _ in range(2):
            await cancellable(super().flush(timeout))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await super().close()

    async def _keep_to_the_best_node(self) -> None:
        """Moves only to a node that reaches more than this one, so a dead node moves nobody."""
        urls = [scout.url for scout in self._scouts]
        while True:
            await asyncio.sleep(_ROLL_CALL_SECONDS)
            if (here := await count_nodes(self.inbox, len(urls))) == len(urls):
                continue
            there = max(counts := await self.count_nodes_through_each())
            # Counted again, since the node may only have been slow, or the link be whole again.
            if there > here and there > await count_nodes(self.inbox, len(urls)):
                log.warning("another NATS node reaches more nodes", here=here, there=there)
                best = counts.index(there)
                self.set_server_pool(urls[best:] + urls[:best])
                await self.force_reconnect()

    async def _attempt_reconnect(self) -> None:
        abort(self)
        await super()._attempt_reconnect()

    async def _note_trouble(self, error: Exception) -> None:
        if (trouble := str(error) or type(error).__name__) != self._trouble:
            log.warning("trouble with NATS", error=trouble)
        self._trouble = trouble
        if (task := asyncio.current_task()) and task is self._opening and task.cancelling():
            raise asyncio.CancelledError  # nats-py has swallowed it, and would go on trying.

    async def _note_reconnection(self) -> None:
        self._trouble = ""
        NATS_RECONNECTIONS.inc()
        log.info("found NATS again", node=self.connected_url and self.connected_url.hostname)

    async def _note_lame_duck(self) -> None:
        if len(self.servers) > 1:
            await self.force_reconnect()

    async def _note_closing(self) -> None:
        self.closed.set()
