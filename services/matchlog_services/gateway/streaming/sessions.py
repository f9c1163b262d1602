"""A Play stream, whatever carries it: updates go out while actions come in."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from matchlog.runtime.errors import ServiceError, invalid
from matchlog.runtime.hosting.grpc_port import MAX_TOKEN_CHARS
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.tasks import until_first_ends
from matchlog.v1.gateway_pb2 import PlayRequest, PlayResponse
from matchlog.v1.rules_pb2 import ActRequest
from matchlog_services.gateway.admission import Admission, Visitor
from matchlog_services.gateway.streaming.feeds import Feeds
from matchlog_services.gateway.streaming.frames import News, Send


@dataclass(frozen=True, slots=True)
class Sessions:
    bus: Bus
    feeds: Feeds
    admission: Admission

    async def play(
        self, visitor: Visitor, token: str, requests: AsyncIterator[PlayRequest], send: Send
    ) -> None:
        """Runs until the client has no more to send. Raises ServiceError if the stream must end."""
        # Read before any refusal, which a client that is still writing would take for a fault.
        with visitor.connection.in_use():
            async with self.admission.in_time():
                first = await anext(requests, PlayRequest())
        token = token or first.token[:MAX_TOKEN_CHARS]
        async with self.admission.stream(visitor, token):
            if not first.HasField("watch"):
                raise invalid("a Play stream starts with `watch`")
            updates = self.feeds.follow(first.watch, token, send, until_over=False)
            await until_first_ends(updates, self._answer_actions(visitor, token, requests, send))

    async def _answer_actions(
        self, visitor: Visitor, token: str, requests: AsyncIterator[PlayRequest], send: Send
    ) -> None:
        async for request in requests:
            if not request.HasField("act"):
                raise invalid("after `watch`, a Play stream takes only `act`")
            await send(await self._answer(visitor, token, request.act))

    async def _answer(self, visitor: Visitor, token: str, request: ActRequest) -> News:
        response = PlayResponse()
        answer = response.answer
        answer.request_id = request.request_id
        try:
            self.admission.action(visitor)
            answer.verdict.MergeFromString(await self.bus.forward(request, token))
        except ServiceError as error:
            answer.failure.CopyFrom(error.to_failure())
        return News(response)
