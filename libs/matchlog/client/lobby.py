"""Finding matches, and ratings. docs/players.md shows it at work."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeVar

import grpc
import msgspec
from grpc import StatusCode

from matchlog.client.connection import (
    RetryingChannel,
    ServerError,
    credentials,
    new_request_id,
    pause_or_raise,
)
from matchlog.retry import Backoff
from matchlog.v1 import players_pb2 as pb
from matchlog.v1.gateway_pb2 import WatchSeatsRequest
from matchlog.v1.gateway_pb2_grpc import GatewayServiceStub
from matchlog.v1.match_pb2 import MatchInfo
from matchlog.v1.players_pb2_grpc import PlayersServiceStub

ResponseT = TypeVar("ResponseT")

_LEAVE_SECONDS = 2.0
_ENDINGS = {
    pb.TICKET_STATE_CANCELLED: "the ticket was cancelled",
    pb.TICKET_STATE_FAILED: "the server could not open the match",
}


class Lobby:
    """It is `Client.lobby`. A person waits in one queue at a time."""

    def __init__(
        self, connection: RetryingChannel, person_token: Callable[[], Awaitable[str]]
    ) -> None:
        self._connection = connection
        self._person_token = person_token
        self._players = PlayersServiceStub(connection.channel)

    async def find_match(
        self,
        game: str,
        *,
        players: int | None = None,
        options: Mapping[str, Any] | None = None,
        with_bots: bool = False,
        fill_after_seconds: float | None = None,
    ) -> str:
        """Waits in a queue, answers its ready check, and returns the id of the match to join.

        After `fill_after_seconds` house bots take the empty seats. Cancelling leaves the queue.
        """
        options_json = msgspec.json.encode(dict(options or {})).decode()
        queue = pb.Queue(game=game, players=players or 0, options_json=options_json)
        try:
            while True:  # A ticket expires during a long outage, and then we take another.
                request = pb.EnterQueueRequest(
                    request_id=new_request_id(), queue=queue, with_bots=with_bots
                )
                entered = await self._call(self._players.EnterQueue, request)
                ticket = await self._wait_for_outcome(entered.ticket, fill_after_seconds)
                if ticket.match_id:
                    return ticket.match_id
                if ticket.state in _ENDINGS:
                    raise ServerError(StatusCode.ABORTED, _ENDINGS[ticket.state])
        except asyncio.CancelledError:
            with contextlib.suppress(ServerError, TimeoutError):  # Then it expires by itself.
                async with asyncio.timeout(_LEAVE_SECONDS):
                    await self._call(self._players.LeaveQueue, pb.LeaveQueueRequest())
            raise

    async def my_matches(self) -> AsyncIterator[MatchInfo]:
        """Each match with a seat for this person, once: those under way, and then each new one."""
        stub, token = GatewayServiceStub(self._connection.channel), await self._person_token()
        backoff = Backoff(self._connection.patience_seconds)
        known: set[str] = set()
        while True:
            call = stub.WatchSeats(WatchSeatsRequest(), metadata=credentials(token))
            try:
                async for response in call:
                    backoff.reset()
                    for match in reversed(response.matches):
                        if match.match_id not in known:
                            yield match
                    known = {match.match_id for match in response.matches}
            except grpc.aio.AioRpcError as error:
                await pause_or_raise(backoff, error.code(), error.details())
            finally:
                call.cancel()

    async def ratings(self, person_id: str) -> Sequence[pb.PlayerRating]:
        """One for each game in which the person has a rated match."""
        request = pb.GetProfileRequest(person_id=person_id)
        return (await self._connection.call(self._players.GetProfile, request, "")).ratings

    async def leaderboard(self, game: str) -> Sequence[pb.PlayerRating]:
        request = pb.GetLeaderboardRequest(game=game)
        return (await self._connection.call(self._players.GetLeaderboard, request, "")).ratings

    async def _wait_for_outcome(
        self, ticket: pb.Ticket, fill_after_seconds: float | None
    ) -> pb.Ticket:
        while pb.TICKET_STATE_WAITING <= ticket.state <= pb.TICKET_STATE_READY:
            if ticket.state == pb.TICKET_STATE_CALLED:
                ready = await self._call(self._players.ConfirmReady, pb.ConfirmReadyRequest())
                ticket = ready.ticket
                continue
            if fill_after_seconds is not None and ticket.waited_ms >= 1000 * fill_after_seconds:
                await self._call(self._players.FillWithBots, pb.FillWithBotsRequest())
            request = pb.GetTicketRequest(wait_while=ticket.state)
            ticket = (await self._call(self._players.GetTicket, request)).ticket
        return ticket

    async def _call(self, rpc: Callable[..., Awaitable[ResponseT]], request: object) -> ResponseT:
        return await self._connection.call(rpc, request, await self._person_token())
