"""The people of a tournament: those who get a card, those who sign up, and its arbiters."""

import asyncio
from collections.abc import Sequence

from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.log.identifiers import clean_name
from matchlog.log.signing import Signer
from matchlog.runtime.auth.access import CARD_HOLDER
from matchlog.runtime.auth.staff import HOUSE_BOTS, ORGANIZER
from matchlog.runtime.auth.tokens import Tokens
from matchlog.runtime.workers.pacing import paced
from matchlog.tournament import Tournament
from matchlog.tournament.state import Player
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.log_pb2 import Person
from matchlog.v1.matchmaking_pb2 import ROLE_ARBITER, ROLE_MEMBER
from matchlog.v1.tournament_pb2 import PlayerCard

MAX_ARBITERS = 16

_ENROLLED_AT_ONCE = 64
_CODE_CHARS = 16


class People:
    def __init__(self, tokens: Tokens, signer: Signer) -> None:
        self._tokens = tokens
        self._signer = signer

    def sign_up_code(self, tournament_id: str) -> str:
        return self._signer.derive_secret("sign-up", tournament_id)[:_CODE_CHARS]

    def card_holder(self, name: str, *request: object) -> Person:
        """A new person, and the same one whenever that request is sent again."""
        secret = self._signer.derive_secret("card holder", *request)
        return Person(person_id=CARD_HOLDER + secret[:16], name=clean_name(name))

    async def enrol(self, holders: Sequence[Person]) -> None:
        async def enrol_one(person: Person) -> None:
            grant = Grant(person=person, role=ROLE_MEMBER)
            await self._tokens.enrol(self._card_token(person.person_id), grant)

        for start in range(0, len(holders), _ENROLLED_AT_ONCE):
            await asyncio.gather(*map(enrol_one, holders[start : start + _ENROLLED_AT_ONCE]))

    async def revoke_card(self, person_id: str) -> None:
        if grant := await self._holder(person_id):
            grant.revoked = True
            await self._tokens.save_person(grant)

    async def rename_holder(self, person_id: str, name: str) -> None:
        if grant := await self._holder(person_id):
            grant.person.name = name
            await self._tokens.save_person(grant)

    async def cards(self, tournament: Tournament) -> list[PlayerCard]:
        """Only card holders are listed, since only their tokens can be derived from the key."""
        labels, players = tournament.labels(), list(tournament.players.values())
        return [
            PlayerCard(
                player=player.id,
                label=labels[player.id],
                team=labels.get(player.team, ""),
                person=Person(person_id=player.person_id, name=player.name),
                token=self._card_token(player.person_id),
                external_id=player.external_id,
            )
            async for player in paced(ORGANIZER.person_id, players)
            if player.person_id.startswith(CARD_HOLDER)
        ]

    async def known(self, person_id: str) -> Grant:
        grant = await self._tokens.find_person(person_id)
        if not grant or grant.revoked:
            raise InputError(coded("no-such-person", id=quote(person_id)))
        return grant

    async def revoked(self, people: Sequence[Person]) -> list[Person]:
        grants = [await self._tokens.find_person(person.person_id) for person in people]
        return [one for one, grant in zip(people, grants, strict=True) if grant and grant.revoked]

    async def arbiters(self, wanted: Sequence[Person], serving: Sequence[Person]) -> list[Person]:
        """Looks up and checks the arbiters who are not serving already."""
        if len(wanted) > MAX_ARBITERS:
            raise InputError(coded("too-many-tournament-arbiters", most=MAX_ARBITERS))
        found = {person.person_id: person for person in serving}
        ids = dict.fromkeys(person.person_id for person in wanted)
        for person_id in ids.keys() - found.keys():
            grant = await self.known(person_id)
            if grant.role != ROLE_ARBITER:
                raise InputError(coded("not-an-arbiter", name=quote(grant.person.name)))
            found[person_id] = grant.person
        return [found[person_id] for person_id in ids]

    async def _holder(self, person_id: str) -> Grant | None:
        """None for someone with an identity of their own, which is not a tournament's to change."""
        is_holder = person_id.startswith(CARD_HOLDER)
        return await self._tokens.find_person(person_id) if is_holder else None

    def _card_token(self, person_id: str) -> str:
        return self._signer.derive_secret("card", person_id)


def player_of(tournament: Tournament, person_id: str) -> Player | None:
    players = tournament.players.values()
    return next((player for player in players if player.person_id == person_id != ""), None)


def check_may_play(tournament: Tournament, person_id: str) -> None:
    """Whoever can rule on a deal, or see it, plays at none of the event's tables."""
    if person_id in (ORGANIZER.person_id, HOUSE_BOTS.person_id):
        raise InputError(coded("organizer-cannot-play"))
    for arbiter in tournament.settings.arbiters:
        if arbiter.person_id == person_id:
            raise InputError(coded("arbiter-cannot-enter", name=quote(arbiter.name)))
