"""MatchmakingService.

It keeps no log of its own. A match's id follows from the request and a seat's token from the key,
and the match's log says who sits where, so a retry on any replica finishes the same work.
"""

import secrets

import structlog
from grpc import StatusCode

from matchlog.core.catalog import game_names
from matchlog.core.errors import InputError
from matchlog.core.text import quote, unknown
from matchlog.log.delay import MAX_DELAY_MS
from matchlog.log.identifiers import check_request_id, clean_name, derive_match_id
from matchlog.log.signing import Signer
from matchlog.runtime.auth.access import is_invited, require_invitation, require_seat, unreserved
from matchlog.runtime.auth.staff import HOUSE_BOTS, ORGANIZER
from matchlog.runtime.auth.tokens import Tokens
from matchlog.runtime.errors import ServiceError, denied
from matchlog.runtime.messaging.bus import Bus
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
from matchlog_services.matchmaking.games import describe_games

MAX_ARBITERS = 16

log = structlog.get_logger()


class Matchmaking:
    def __init__(
        self, bus: Bus, tokens: Tokens, signer: Signer, *, invite_only: bool = False
    ) -> None:
        self._bus = bus
        self._tokens = tokens
        self._signer = signer
        self._invite_only = invite_only

    async def enrol_staff(self) -> None:
        generation = self._signer.generation
        for staff in (ORGANIZER, HOUSE_BOTS):
            person = Person(person_id=staff.person_id, name=staff.name)
            grant = Grant(person=person, role=staff.role, generation=generation)
            await self._tokens.enrol(staff.token(self._signer), grant)
        if (newest := (await self._find(ORGANIZER.person_id)).generation) > generation:
            log.warning("the key file's tokens have been renewed", own=generation, newest=newest)

    async def sign_up(self, request: pb.SignUpRequest, _: Grant) -> pb.SignUpResponse:
        person, token = await self._enrol_new(request.name, pb.ROLE_MEMBER, bot=request.bot)
        return pb.SignUpResponse(person=person, token=token)

    async def invite(self, request: pb.InviteRequest, _: Grant) -> pb.InviteResponse:
        if request.role not in (pb.ROLE_MEMBER, pb.ROLE_ARBITER, pb.ROLE_CASTER):
            raise InputError("only members, arbiters and casters can be invited")
        person, token = await self._enrol_new(request.name, request.role, invited=True)
        await self._tokens.mark_invited(person.person_id)
        return pb.InviteResponse(person=person, token=token)

    async def revoke(self, request: pb.RevokeRequest, _: Grant) -> pb.RevokeResponse:
        grant = await self._find(request.person_id)
        if grant.role in (pb.ROLE_ORGANIZER, pb.ROLE_HOUSE_BOT):
            raise InputError(
                "that token follows from the key; `matchlog key --renew-tokens` ends it"
            )
        grant.revoked = True
        await self._tokens.save_person(grant)
        return pb.RevokeResponse()

    async def list_invited(self, _: pb.ListInvitedRequest, __: Grant) -> pb.ListInvitedResponse:
        grants = sorted(await self._tokens.invited(), key=lambda grant: grant.person.name)
        standing = [
            pb.Invited(person=one.person, role=one.role) for one in grants if not one.revoked
        ]
        return pb.ListInvitedResponse(invited=standing)

    async def get_keys(self, _: pb.GetKeysRequest, __: Grant) -> pb.GetKeysResponse:
        return pb.GetKeysResponse(public_keys=self._signer.public_keys)

    async def get_caller(self, _: pb.GetCallerRequest, caller: Grant) -> pb.GetCallerResponse:
        person = caller.person if caller.HasField("person") else None
        uninvited = self._invite_only and not is_invited(await self._as_person(caller))
        return pb.GetCallerResponse(person=person, role=caller.role, needs_invitation=uninvited)

    async def list_games(self, _: pb.ListGamesRequest, __: Grant) -> pb.ListGamesResponse:
        return pb.ListGamesResponse(games=describe_games())

    async def create_match(
        self, request: pb.CreateMatchRequest, caller: Grant
    ) -> pb.CreateMatchResponse:
        check_request_id(request.request_id)
        if (game := request.game.strip().lower()) not in game_names():
            raise InputError(unknown("game", request.game, game_names()))
        if request.broadcast_delay_ms and caller.role != pb.ROLE_ORGANIZER:
            raise denied("only the organizer may set a broadcast delay")
        if request.broadcast_delay_ms > MAX_DELAY_MS:
            raise InputError("a broadcast delay is at most an hour")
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
        if order.house_bot:  # They are all one person, but a story has to tell them apart.
            order.person.name = f"{caller.person.name} {request.seat}"
        seated = await self._bus.call(order, SeatResponse)
        match_id, seat = request.match_id, seated.seat
        # A seat that was taken with a leaked token is lost with it, when the tokens are renewed.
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
            message = "only a match that is over, outside a tournament, can have a rematch"
            raise ServiceError(StatusCode.FAILED_PRECONDITION, message)
        # The same for all its players, so that they meet; secret, so that no import takes it first.
        secret = self._signer.derive_secret("rematch", old.match_id)
        match_id = derive_match_id(old.game, "rematch", secret)
        if (opened := await self._if_opened(match_id)) or request.only_look:
            return pb.RematchResponse(match=opened)
        if self._invite_only:
            require_invitation(await self._as_person(caller))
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

    async def _as_person(self, caller: Grant) -> Grant:
        """A seat's grant does not say what else its holder is."""
        is_seat = caller.role == pb.ROLE_PLAYER
        return await self._find(caller.person.person_id) if is_seat else caller

    async def _arbiters(self, request: pb.CreateMatchRequest, caller: Grant) -> list[Person]:
        if request.arbiter_ids and caller.role != pb.ROLE_ORGANIZER:
            raise denied("only the organizer may name a match's arbiters")
        if len(request.arbiter_ids) > MAX_ARBITERS:
            raise InputError(f"a match has at most {MAX_ARBITERS} arbiters")
        grants = [await self._find(person_id) for person_id in dict.fromkeys(request.arbiter_ids)]
        for grant in grants:
            if grant.role != pb.ROLE_ARBITER or grant.revoked:
                raise InputError(f"{quote(grant.person.name)} is not an arbiter")
        return [grant.person for grant in grants]

    async def _find(self, person_id: str) -> Grant:
        if grant := await self._tokens.find_person(person_id):
            return grant
        raise ServiceError(StatusCode.NOT_FOUND, f"nobody here has the id {quote(person_id)}")

    async def _enrol_new(
        self, name: str, role: pb.Role.ValueType, *, bot: bool = False, invited: bool = False
    ) -> tuple[Person, str]:
        person = Person(person_id=secrets.token_hex(8), name=clean_name(name), bot=bot)
        token, grant = secrets.token_hex(32), Grant(person=person, role=role, invited=invited)
        await self._tokens.save_person(grant)
        await self._tokens.save_token(token, grant)
        return person, token
