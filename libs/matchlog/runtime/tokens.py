"""What each token stands for. Only hashes are stored, in a stream apart from the logs."""

import hashlib
import re
import time

from grpc import StatusCode
from nats.js import JetStreamContext

from matchlog.runtime import subjects
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.streams import get_message
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.matchmaking_pb2 import ROLE_SPECTATOR

CACHE_SECONDS = 5.0
"""So a revoked token works for at most this long."""

_CACHE_SIZE = 10_000
_PERSON_ID = re.compile(r"[a-z0-9-]{1,40}")
_ANYONE = Grant(role=ROLE_SPECTATOR)


class Tokens:
    def __init__(self, js: JetStreamContext) -> None:
        self._js = js
        self._cache: dict[str, tuple[float, Grant]] = {}

    async def save_token(self, token: str, grant: Grant) -> None:
        await self._js.publish(_token_subject(token), grant.SerializeToString())

    async def save_person(self, grant: Grant) -> None:
        await self._js.publish(f"person.{grant.person.person_id}", grant.SerializeToString())

    async def mark_invited(self, person_id: str) -> None:
        await self._js.publish(f"invited.{person_id}")

    async def invited(self) -> list[Grant]:
        stream = await self._js.stream_info(subjects.TOKENS_STREAM, subjects.ALL_INVITED)
        ids = [subject.partition(".")[2] for subject in stream.state.subjects or ()]
        return [grant for person_id in ids if (grant := await self.find_person(person_id))]

    async def find_person(self, person_id: str) -> Grant | None:
        """A person's own grant, which says whether all their tokens are revoked."""
        return await self._load(f"person.{person_id}") if _PERSON_ID.fullmatch(person_id) else None

    async def resolve(self, token: str) -> Grant:
        if not token:
            return _ANYONE
        now = time.monotonic()
        fresh_until, grant = self._cache.get(token, (0.0, _ANYONE))
        if now < fresh_until:
            return grant
        found = await self._load(_token_subject(token))
        person = found and await self.find_person(found.person.person_id)
        if not found or not person or person.revoked:
            cause = "has been revoked" if person else "is not one of this server's"
            raise ServiceError(StatusCode.UNAUTHENTICATED, f"the token {cause}")
        if len(self._cache) >= _CACHE_SIZE:
            self._cache.clear()
        self._cache[token] = (now + CACHE_SECONDS, found)
        return found

    async def _load(self, subject: str) -> Grant | None:
        stored = await get_message(self._js, subjects.TOKENS_STREAM, subject)
        return Grant.FromString(stored.data or b"") if stored else None


def _token_subject(token: str) -> str:
    return f"token.{hashlib.sha256(token.encode()).hexdigest()}"
