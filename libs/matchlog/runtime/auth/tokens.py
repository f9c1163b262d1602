"""What each token stands for. Only hashes are stored, in a stream apart from the logs.

A token's own grant never changes, so it is read once. A revocation or a new name is recorded in the
person's grant, which is cached for a few seconds and shared by all their tokens. It is refreshed in
the background before it expires, so that a busy player never waits for it.
"""

import asyncio
import contextlib
import copy
import hashlib
import re
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import nats.errors
from grpc import StatusCode
from nats.js import JetStreamContext
from nats.js.api import Header, RawStreamMsg
from nats.js.errors import BadRequestError

from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.runtime.errors import ServiceError, unavailable
from matchlog.runtime.messaging import subjects
from matchlog.runtime.storage.streams import STALE_FENCE, get_message
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.matchmaking_pb2 import ROLE_PLAYER, ROLE_SPECTATOR

CACHE_SECONDS = 5.0
"""A revoked token works for at most this long, provided that the stream answers."""
GRACE_SECONDS = 60.0
"""While the stream does not answer, as in an election, a cached grant is trusted this long."""

_READ_AHEAD_SECONDS = 4.0
_PATIENCE_SECONDS = 1.0
_CACHE_SIZE = 30_000
_PERSON_ID = re.compile(r"[a-z0-9-]{1,40}")
_ANYONE = Grant(role=ROLE_SPECTATOR)


@dataclass(frozen=True, slots=True)
class _Reading:
    grant: Grant
    asked_at: float


class Tokens:
    def __init__(self, js: JetStreamContext, clock: Callable[[], float] = time.monotonic) -> None:
        self._js = js
        self._clock = clock
        self._cache: OrderedDict[str, _Reading] = OrderedDict()
        self._asking: dict[str, tuple[float, asyncio.Task[bool]]] = {}

    async def save_token(self, token: str, grant: Grant) -> None:
        await self._js.publish(_token_subject(token), grant.SerializeToString())

    async def save_person(self, grant: Grant) -> None:
        await self._js.publish(_person_subject(grant), grant.SerializeToString())

    async def enrol(self, token: str, grant: Grant) -> None:
        """Stores a token that is derived from the signing key, and so may be enrolled again."""
        await self.add_person(grant)
        await self.save_token(token, grant)

    async def add_person(self, grant: Grant) -> Grant:
        """Stores a person unless they are known, and returns the grant that stands.

        Adding them again never undoes a revocation, nor brings back an earlier generation.
        """
        subject = _person_subject(grant)
        while True:
            stored = await get_message(self._js, subjects.TOKENS_STREAM, subject)
            known = _grant_in(stored)
            if known and known.generation >= grant.generation:
                return known
            fence = {Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(stored.seq if stored else 0)}
            try:
                await self._js.publish(subject, grant.SerializeToString(), headers=fence)
                return grant
            except BadRequestError as error:
                if error.err_code != STALE_FENCE:
                    raise

    async def mark_invited(self, person_id: str) -> None:
        await self._js.publish(f"invited.{person_id}")

    async def invited(self) -> list[Grant]:
        stream = await self._js.stream_info(subjects.TOKENS_STREAM, subjects.ALL_INVITED)
        ids = [subject.partition(".")[2] for subject in stream.state.subjects or ()]
        return [grant for person_id in ids if (grant := await self.find_person(person_id))]

    async def find_person(self, person_id: str) -> Grant | None:
        """A person's own grant, which says whether all their tokens are revoked."""
        return await self._load(f"person.{person_id}") if _PERSON_ID.fullmatch(person_id) else None

    async def person(self, person_id: str) -> Grant:
        if grant := await self.find_person(person_id):
            return grant
        raise ServiceError(StatusCode.NOT_FOUND, coded("no-such-person", id=quote(person_id)))

    async def behind(self, caller: Grant) -> Grant:
        """The caller's personal grant, since a seat token does not carry its holder's role."""
        return await self.person(caller.person.person_id) if caller.role == ROLE_PLAYER else caller

    async def resolve(self, token: str) -> Grant:
        """Raises ServiceError, and nothing else."""
        if not token:
            return _ANYONE
        subject = _token_subject(token)
        known = self._cache.get(subject)
        grant = known.grant if known else await self._recent(subject)
        person = grant and await self._recent(_person_subject(grant))
        if not grant or not person or person.revoked or grant.generation < person.generation:
            cause = coded("token-revoked") if person else coded("token-unknown")
            raise ServiceError(StatusCode.UNAUTHENTICATED, cause)
        if grant.role != ROLE_PLAYER and grant.person.name != person.person.name:
            grant = copy.copy(grant)  # A tournament has renamed its card's holder.
            grant.person.name = person.person.name
        return grant

    async def _recent(self, subject: str) -> Grant | None:
        known, now = self._cache.get(subject), self._clock()
        if known and now - known.asked_at < _READ_AHEAD_SECONDS:
            return known.grant
        if subject not in self._asking:
            self._asking[subject] = now, asyncio.create_task(self._ask(subject, now))
        asked_at, asking = self._asking[subject]
        if known and now - known.asked_at < CACHE_SECONDS:
            return known.grant
        if known and now - known.asked_at < GRACE_SECONDS:
            await asyncio.wait([asking], timeout=max(0, asked_at + _PATIENCE_SECONDS - now))
            return self._cache.get(subject, known).grant
        if not await asyncio.shield(asking):
            raise unavailable("the server's storage does not answer")
        return known.grant if (known := self._cache.get(subject)) else None

    async def _ask(self, subject: str, now: float) -> bool:
        """Returns whether the stream answered. A missing grant is not cached."""
        try:
            with contextlib.suppress(nats.errors.Error):
                grant = await self._load(subject)
                self._cache.pop(subject, None)
                if grant:
                    self._cache[subject] = _Reading(grant, now)
                if len(self._cache) > _CACHE_SIZE:
                    self._cache.popitem(last=False)
                return True
            return False
        finally:
            del self._asking[subject]

    async def _load(self, subject: str) -> Grant | None:
        stored = await get_message(self._js, subjects.TOKENS_STREAM, subject)
        return _grant_in(stored)


def _grant_in(stored: RawStreamMsg | None) -> Grant | None:
    """A grant that a damaged disk has lost is stored empty."""
    return Grant.FromString(stored.data) if stored and stored.data else None


@lru_cache(maxsize=_CACHE_SIZE)  # A stream asks about its token at every update.
def _token_subject(token: str) -> str:
    return f"token.{hashlib.sha256(token.encode()).hexdigest()}"


def _person_subject(grant: Grant) -> str:
    return f"person.{grant.person.person_id}"
