"""A Play stream, whatever carries it: updates go out while actions come in."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from matchlog.runtime.errors import ServiceError, malformed
from matchlog.runtime.hosting.grpc_port import MAX_TOKEN_CHARS
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.tasks import until_first_ends
from matchlog.v1.gateway_pb2 import PlayRequest, PlayResponse
from matchlog.v1.rules_pb2 import ActRequest
from matchlog_services.gateway.admission import Admission, Requester
from matchlog_services.gateway.streaming.feeds import Feeds
from matchlog_services.gateway.streaming.frames import Frame, Send


@dataclass(frozen=True, slots=True)
class Sessions:
    bus: Bus
    feeds: Feeds
    admission: Admission

    async def play(
        self, requester: Requester, token: str, requests: AsyncIterator[PlayRequest], send: Send
    ) -> None:
        """Runs until the client has no more to send. Raises ServiceError if the stream must end."""
        first = await self.admission.first_request(requester, requests, PlayRequest())
        token = token or first.token[:MAX_TOKEN_CHARS]
        async with self.admission.stream(requester, token):
            if not first.HasField("watch"):
                raise malformed("a Play stream starts with `watch`")
            updates = self.feeds.follow(first.watch, token, send, until_over=False)
            await until_first_ends(updates, self._answer_actions(requester, token, requests, send))

    async def _answer_actions(
        self, requester: Requester, token: str, requests: AsyncIterator[PlayRequest], send: Send
    ) -> None:
        async for request in requests:
            if not request.HasField("act"):
                raise malformed("after `watch`, a Play stream takes only `act`")
            await send(await self._answer(requester, token, request.act))

    async def _answer(self, requester: Requester, token: str, request: ActRequest) -> Frame:
        response = PlayResponse()
        answer = response.answer
        answer.request_id = request.request_id
        try:
            self.admission.action(requester)
            answer.verdict.MergeFromString(await self.bus.forward(request, token))
        except ServiceError as error:
            answer.failure.CopyFrom(error.to_failure())
        return Frame(response)
