"""The house bots: ordinary clients that take the seats planned for them.

They keep nothing. WatchSeats tells them where they sit, and each seat's view tells them the rest.
Every replica takes every seat, and `Seat.play` sees to it that one plays at a time.
"""

import asyncio
import math

import grpc
import structlog

from matchlog.client import Client
from matchlog.client.connection import RetryingChannel, credentials
from matchlog.retry import Backoff
from matchlog.v1.gateway_pb2 import WatchSeatsRequest
from matchlog.v1.gateway_pb2_grpc import GatewayServiceStub
from matchlog_services.bots.house import AFTER_FAULT_SECONDS, HouseBots


async def fill_seats(address: str, token: str) -> None:
    client = Client(address, token=token, patience_seconds=math.inf)
    try:
        async with (
            RetryingChannel(address, math.inf).channel as channel,
            asyncio.TaskGroup() as tasks,
        ):
            await _watch_seats(channel, token, HouseBots(client, tasks))
    finally:
        await client.close()


async def _watch_seats(channel: grpc.aio.Channel, token: str, bots: HouseBots) -> None:
    gateway, backoff = GatewayServiceStub(channel), Backoff()
    while True:
        try:
            async for response in gateway.WatchSeats(
                WatchSeatsRequest(), metadata=credentials(token)
            ):
                backoff.reset()
                for info in response.matches:
                    bots.note_move(info)
        except grpc.aio.AioRpcError as error:
            if error.code() not in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
                structlog.get_logger().error("cannot watch the seats", status=error.code().name)
                await asyncio.sleep(AFTER_FAULT_SECONDS)
        await backoff.pause()
