"""The calls of MatchmakingService that are about matches."""

import structlog
from grpc import StatusCode

from matchlog.core.catalog import game_names
from matchlog.core.errors import InputError
from matchlog.core.text import quote, unknown
from matchlog.core.wording import coded
from matchlog.log.delay import MAX_DELAY_MS
from matchlog.log.identifiers import check_request_id, derive_match_id
from matchlog.log.signing import Signer
from matchlog.runtime.auth.access import require_invitation, require_seat, unreserved
from matchlog.runtime.errors import ServiceError, denied
from matchlog.runtime.hosting.host import Host
from matchlog.v1 import matchmaking_pb2 as pb
from matchlog.v1.internal_pb2 import (
    DescribeRequest,
    DescribeResponse,
    Grant,
    OpenRequest,
    OpenResponse,
    SeatRequest,
    SeatResponse,
)
from matchlog.v1.log_pb2 import Person
from matchlog.v1.match_pb2 import STAGE_OVER, MatchInfo
from matchlog_services.matchmaking.lobby.games import describe_games

MAX_ARBITERS = 16

log = structlog.get_logger()


class LobbyHandlers:
    def __init__(self, host: Host, signer: Signer) -> None:
        self._bus = host.bus
        self._tokens = host.tokens
        self._signer = signer
        self._invite_only = host.settings.invite_only

    async def list_games(self, _: pb.ListGamesRequest, __: Grant) -> pb.ListGamesResponse:
        return pb.ListGamesResponse(games=describe_games())

    async def create_match(
        self, request: pb.CreateMatchRequest, caller: Grant
    ) -> pb.CreateMatchResponse:
        check_request_id(request.request_id)
        if (game := request.game.strip().lower()) not in game_names():
            raise InputError(unknown(coded("noun-game"), request.game, game_names()))
        if request.broadcast_delay_ms and caller.role != pb.ROLE_ORGANIZER:
            raise denied(coded("delay-needs-organizer"))
        if request.broadcast_delay_ms > MAX_DELAY_MS:
            raise InputError(coded("delay-too-long"))
        match_id = derive_match_id(game, caller.person.person_id, request.request_id)
        order = OpenRequest(
            match_id=match_id,
            request_id=request.request_id,
            actor=caller.person.person_id,
            seats=unreserved(request.seats),
            options_json=request.options_json,
            arbiters=await self._arbiters(request, caller),
            broadcast_delay_ms=request.broadcast_delay_ms,
        )
        opened = await self._bus.call(order, OpenResponse)
        log.info("opened", match_id=match_id)
        return pb.CreateMatchResponse(match=opened.match)

    async def join_match(self, request: pb.JoinMatchRequest, caller: Grant) -> pb.JoinMatchResponse:
        check_request_id(request.request_id)
        order = SeatRequest(
            match_id=request.match_id,
            request_id=request.request_id,
            person=caller.person,
            house_bot=caller.role == pb.ROLE_HOUSE_BOT,
            seat=request.seat if request.HasField("seat") else None,
            randomness=request.randomness,
        )
        if order.house_bot:  # House bots share one identity, so each is named by its seat.
            order.person.name = f"{caller.person.name} {request.seat}"
        seated = await self._bus.call(order, SeatResponse)
        match_id, seat = request.match_id, seated.seat
        # The seat token inherits the caller's generation, so renewing tokens revokes it too.
        person, generation = caller.person, caller.generation
        token = self._signer.derive_token(
            "seat", match_id, seat, person.person_id, generation=generation
        )
        grant = Grant(
            person=person, role=pb.ROLE_PLAYER, match_id=match_id, seat=seat, generation=generation
        )
        await self._tokens.save_token(token, grant)
        return pb.JoinMatchResponse(seat=seat, seat_token=token, receipt=seated.receipt)

    async def rematch(self, request: pb.RematchRequest, caller: Grant) -> pb.RematchResponse:
        require_seat(caller, request.match_id, caller.seat)
        old = (await self._describe(request.match_id)).live
        if old.stage != STAGE_OVER or old.private or old.tournament_id:
            raise ServiceError(StatusCode.FAILED_PRECONDITION, coded("no-rematch"))
        # All players derive the same id, so they meet. It is secret, so no import takes it first.
        secret = self._signer.derive_secret("rematch", old.match_id)
        match_id = derive_match_id(old.game, "rematch", secret)
        if (opened := await self._if_opened(match_id)) or request.only_look:
            return pb.RematchResponse(match=opened)
        if self._invite_only:
            require_invitation(await self._tokens.behind(caller))
        order = OpenRequest(
            match_id=match_id,
            actor=caller.person.person_id,
            seats=[seat.plan for seat in old.seats],
            options_json=old.options_json,
            arbiters=old.arbiters,
            broadcast_delay_ms=old.broadcast_delay_ms,
        )
        return pb.RematchResponse(match=(await self._bus.call(order, OpenResponse)).match)

    async def _describe(self, match_id: str) -> DescribeResponse:
        return await self._bus.call(DescribeRequest(match_id=match_id), DescribeResponse)

    async def _if_opened(self, match_id: str) -> MatchInfo | None:
        try:
            return (await self._describe(match_id)).delayed
        except ServiceError as error:
            if error.code != StatusCode.NOT_FOUND:
                raise
            return None

    async def _arbiters(self, request: pb.CreateMatchRequest, caller: Grant) -> list[Person]:
        if request.arbiter_ids and caller.role != pb.ROLE_ORGANIZER:
            raise denied(coded("arbiters-need-organizer"))
        if len(request.arbiter_ids) > MAX_ARBITERS:
            raise InputError(coded("too-many-match-arbiters", most=MAX_ARBITERS))
        grants = [
            await self._tokens.person(person_id) for person_id in dict.fromkeys(request.arbiter_ids)
        ]
        for grant in grants:
            if grant.role != pb.ROLE_ARBITER or grant.revoked:
                raise InputError(coded("not-an-arbiter", name=quote(grant.person.name)))
        return [grant.person for grant in grants]
