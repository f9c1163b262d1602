"""A Play stream, whatever carries it: updates go out while actions come in."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable

from grpc import StatusCode

from matchlog.core.errors import InputError
from matchlog.runtime.bus import Bus
from matchlog.runtime.endpoints import service_errors
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.grpc_port import MAX_TOKEN_CHARS
from matchlog.runtime.methods import MAX_REQUEST_BYTES
from matchlog.runtime.racing import until_first_ends
from matchlog.v1.gateway_pb2 import Answer, PlayRequest, PlayResponse, WatchRequest
from matchlog.v1.rules_pb2 import ActRequest, ActResponse
from matchlog_services.gateway.feeds import Feeds
from matchlog_services.gateway.news import News

Send = Callable[[News], Awaitable[None]]


async def watch(
    feeds: Feeds, request: WatchRequest, token: str, send: Send, *, until_over: bool
) -> None:
    async with contextlib.aclosing(feeds.follow(request, token, until_over=until_over)) as stream:
        while True:
            with service_errors():  # Not around `send`, which fails when a client has just left.
                news = await anext(stream, None)
            if news is None:
                return
            await send(news)


async def play(
    bus: Bus, feeds: Feeds, requests: AsyncIterator[PlayRequest], token: str, send: Send
) -> None:
    """Runs until the client has no more to send. Raises ServiceError if the stream must end."""
    with service_errors():
        first = await anext(requests, None)
        if first is None or not first.HasField("watch"):
            raise InputError("a Play stream starts with `watch`")
    token = token or first.token[:MAX_TOKEN_CHARS]
    sending = asyncio.Lock()

    async def send_in_turn(news: News) -> None:
        async with sending:
            await send(news)

    async def answer_actions() -> None:
        async for request in requests:
            with service_errors():
                if not request.HasField("act"):
                    raise InputError("after `watch`, a Play stream takes only `act`")
            await send_in_turn(News(PlayResponse(answer=await _answer(bus, request.act, token))))

    updates = watch(feeds, first.watch, token, send_in_turn, until_over=False)
    await until_first_ends(updates, answer_actions())


async def _answer(bus: Bus, request: ActRequest, token: str) -> Answer:
    try:
        if request.ByteSize() > MAX_REQUEST_BYTES:
            raise ServiceError(StatusCode.INVALID_ARGUMENT, "the request is far too large")
        verdict = await bus.call(request, ActResponse, token)
    except ServiceError as error:
        return Answer(request_id=request.request_id, failure=error.to_failure())
    return Answer(request_id=request.request_id, verdict=verdict)
