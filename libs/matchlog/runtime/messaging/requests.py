"""Where the answers to a process's requests arrive, and the signs that one is being worked on.

nats-py's own `request` takes a single message for an answer, and before Python 3.12 it can
swallow a cancellation.
"""

import asyncio
import contextlib
import itertools
from collections.abc import Iterator

import nats.errors
from nats.aio.client import NO_RESPONDERS_STATUS, Client
from nats.aio.msg import Msg
from nats.js.api import Header

WORKING = ".working"
"""Added to a reply subject, it says that the answer will come."""


class PendingRequest:
    """One request. It may be sent more than once, and the first answer to any of them counts."""

    __slots__ = ("_answer", "_connection", "_news", "_reply", "_unheard")

    def __init__(self, connection: Client, reply: str) -> None:
        self._connection = connection
        self._reply = reply
        self._answer: Msg | None = None
        self._unheard = False
        self._news: asyncio.Future[bool] | None = None

    @property
    def answered(self) -> bool:
        return self._answer is not None

    async def ask(
        self, subject: str, data: bytes, seconds: float, headers: dict[str, str] | None = None
    ) -> Msg:
        """Raises nats-py's TimeoutError after so many seconds of silence, or NoRespondersError."""
        loop, self._unheard = asyncio.get_running_loop(), False
        if self._answer is None:
            await self._connection.publish(subject, data, self._reply, headers)
        while self._answer is None:
            if self._unheard:
                raise nats.errors.NoRespondersError
            self._news = loop.create_future()
            timer = loop.call_later(seconds, self._tell, False)
            try:
                if not await self._news and self._answer is None:
                    raise nats.errors.TimeoutError
            finally:
                timer.cancel()
        return self._answer

    def hear(self, message: Msg) -> None:
        if message.headers and message.headers.get(Header.STATUS) == NO_RESPONDERS_STATUS:
            self._unheard = True
        elif self._answer is None and message.subject == self._reply:
            self._answer = message
        self._tell(True)

    def _tell(self, alive: bool) -> None:
        if self._news and not self._news.done():
            self._news.set_result(alive)


class ReplyInbox:
    def __init__(self, connection: Client) -> None:
        self._connection = connection
        self._prefix = connection.new_inbox()
        self._numbers = itertools.count()
        self._open: dict[str, PendingRequest] = {}

    async def listen(self) -> None:
        await self._connection.subscribe(f"{self._prefix}.>", cb=self._hear)

    @contextlib.contextmanager
    def question(self) -> Iterator[PendingRequest]:
        reply = f"{self._prefix}.{next(self._numbers)}"
        question = self._open[reply] = PendingRequest(self._connection, reply)
        try:
            yield question
        finally:
            del self._open[reply]

    async def _hear(self, message: Msg) -> None:
        if question := self._open.get(message.subject.removesuffix(WORKING)):
            question.hear(message)
