"""The calls of MatchmakingService that are about people."""

import secrets

import structlog

from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.log.identifiers import clean_name
from matchlog.log.signing import Signer
from matchlog.runtime.auth.access import is_invited
from matchlog.runtime.auth.staff import HOUSE_BOTS, ORGANIZER
from matchlog.runtime.auth.tokens import Tokens
from matchlog.v1 import matchmaking_pb2 as pb
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.log_pb2 import Person

log = structlog.get_logger()


class PeopleHandlers:
    def __init__(self, tokens: Tokens, signer: Signer, *, invite_only: bool = False) -> None:
        self._tokens = tokens
        self._signer = signer
        self._invite_only = invite_only

    async def enrol_staff(self) -> None:
        generation = self._signer.generation
        for staff in (ORGANIZER, HOUSE_BOTS):
            person = Person(person_id=staff.person_id, name=staff.name)
            grant = Grant(person=person, role=staff.role, generation=generation)
            await self._tokens.enrol(staff.token(self._signer), grant)
        if (newest := (await self._tokens.person(ORGANIZER.person_id)).generation) > generation:
            log.warning("the key file's tokens have been renewed", own=generation, newest=newest)

    async def sign_up(self, request: pb.SignUpRequest, _: Grant) -> pb.SignUpResponse:
        person, token = await self._enrol_new(request.name, pb.ROLE_MEMBER, bot=request.bot)
        return pb.SignUpResponse(person=person, token=token)

    async def invite(self, request: pb.InviteRequest, _: Grant) -> pb.InviteResponse:
        if request.role not in (pb.ROLE_MEMBER, pb.ROLE_ARBITER, pb.ROLE_CASTER):
            raise InputError(coded("role-not-invitable"))
        person, token = await self._enrol_new(request.name, request.role, invited=True)
        await self._tokens.mark_invited(person.person_id)
        return pb.InviteResponse(person=person, token=token)

    async def revoke(self, request: pb.RevokeRequest, _: Grant) -> pb.RevokeResponse:
        grant = await self._tokens.person(request.person_id)
        if grant.role in (pb.ROLE_ORGANIZER, pb.ROLE_HOUSE_BOT):
            raise InputError(coded("token-not-revocable"))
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
        uninvited = self._invite_only and not is_invited(await self._tokens.behind(caller))
        return pb.GetCallerResponse(person=person, role=caller.role, needs_invitation=uninvited)

    async def _enrol_new(
        self, name: str, role: pb.Role.ValueType, *, bot: bool = False, invited: bool = False
    ) -> tuple[Person, str]:
        person = Person(person_id=secrets.token_hex(8), name=clean_name(name), bot=bot)
        token, grant = secrets.token_hex(32), Grant(person=person, role=role, invited=invited)
        await self._tokens.save_person(grant)
        await self._tokens.save_token(token, grant)
        return person, token
