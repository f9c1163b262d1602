"""The house bots: ordinary clients that take the seats planned for them.

They keep nothing. The list of matches tells them where they sit, and each seat's view tells them
the rest. Every replica takes every seat, and `Seat.play` sees to it that one plays at a time.
"""

import asyncio
import math
from collections.abc import AsyncIterator

import structlog

from matchlog.client import Client, ServerError
from matchlog.client.connection import RetryingChannel
from matchlog.v1.match_pb2 import MatchInfo
from matchlog.v1.replay_pb2 import ListMatchesRequest
from matchlog.v1.replay_pb2_grpc import ReplayServiceStub
from matchlog_services.bots.house import AFTER_FAULT_SECONDS, House

_LOOK_SECONDS = 0.25
_PAGE = 200


async def fill_seats(address: str, token: str) -> None:
    client = Client(address, token=token, patience_seconds=math.inf)
    connection = RetryingChannel(address, math.inf)
    try:
        async with connection.channel, asyncio.TaskGroup() as tasks:
            house = House(client, tasks)
            async for info in _moving_matches(connection, token):
                house.hear_of(info)
    finally:
        await client.close()


async def _moving_matches(connection: RetryingChannel, token: str) -> AsyncIterator[MatchInfo]:
    """Each unfinished match with a bot's seat, and then each again whenever it has moved."""
    rpc, read_to = ReplayServiceStub(connection.channel).ListMatches, 0
    while True:
        request = ListMatchesRequest(wanting_bots=True, moved_after=read_to, page_size=_PAGE)
        try:
            first = page = await connection.call(rpc, request, token)
            while True:
                for info in page.matches:
                    yield info
                if not page.next_page_token:
                    break
                request.page_token = page.next_page_token
                page = await connection.call(rpc, request, token)
            read_to = first.read_to
        except ServerError as error:
            structlog.get_logger().error("cannot list the matches", status=error.code.name)
            await asyncio.sleep(AFTER_FAULT_SECONDS)
        await asyncio.sleep(_LOOK_SECONDS)
