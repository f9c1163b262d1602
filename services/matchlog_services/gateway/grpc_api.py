"""The gateway's gRPC port: its own streams, and every public call passed on over NATS."""

import contextlib
from collections.abc import AsyncIterator
from functools import partial

import grpc

from matchlog.runtime.bus import Bus
from matchlog.runtime.endpoints import service_errors
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.grpc_port import Context, GrpcPort, RpcHandler, token_of, unary
from matchlog.runtime.methods import GATEWAY, MATCHMAKING, REPLAY, RULES, Method, methods_of
from matchlog.v1.gateway_pb2 import PlayRequest, WatchRequest
from matchlog_services.gateway import sessions
from matchlog_services.gateway.feeds import Feeds, News


def add_grpc_api(port: GrpcPort, bus: Bus, feeds: Feeds) -> None:
    async def forward(method: Method, body: bytes, token: str) -> bytes:
        with service_errors():
            return await bus.forward(method.decode(body), token)

    async def watch(request: WatchRequest, context: Context) -> None:
        async with _stream(context) as send:
            await sessions.watch(feeds, request, token_of(context), send, until_over=True)

    async def play(requests: AsyncIterator[PlayRequest], context: Context) -> None:
        async with _stream(context) as send:
            await sessions.play(bus, feeds, aiter(requests), token_of(context), send)

    for service in (MATCHMAKING, RULES, REPLAY):
        port.add(service, {one.name: unary(partial(forward, one)) for one in methods_of(service)})
    streams: dict[str, RpcHandler] = {
        "Watch": grpc.unary_stream_rpc_method_handler(watch, WatchRequest.FromString),
        "Play": grpc.stream_stream_rpc_method_handler(play, PlayRequest.FromString),
    }
    port.add(GATEWAY, streams)


@contextlib.asynccontextmanager
async def _stream(context: Context) -> AsyncIterator[sessions.Send]:
    async def send(news: News) -> None:
        await context.write(news.binary)

    try:
        yield send
    except ServiceError as error:
        await context.abort(error.code, error.message)
