"""The way into an installation's streams, for those who look after it."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import nats.errors
from nats.js import JetStreamContext
from nats.js.errors import APIError

from matchlog.core.errors import InputError
from matchlog.runtime.hosting.settings import NatsAccess
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.log_store import MessageKind, StoredMessage
from matchlog.runtime.storage.streams import get_message
from matchlog.v1.log_pb2 import Entry
from matchlog_services.operations.launcher.data_folder import DataFolder
from matchlog_services.operations.launcher.nats_server import nats_alone, nats_url

AnswerT = TypeVar("AnswerT")

CONNECT_SECONDS = 5.0
_ELECTION_SECONDS = 30.0
_RETRY_SECONDS = 0.1
_PASSING = (None, 10005, 10008)  # Nobody listens yet, too few nodes have joined, or none leads.
_SAMPLES = 32


@dataclass(frozen=True, slots=True)
class Cluster:
    """A NATS of the operator's own, of one node or more."""

    access: NatsAccess
    key_file: Path


@contextlib.asynccontextmanager
async def reading(place: DataFolder | Cluster, say: Callable[[str], None]) -> AsyncIterator[Bus]:
    """A stopped data folder gets a nats-server meanwhile, which stores nothing."""
    async with contextlib.AsyncExitStack() as stack:
        if isinstance(place, Cluster):
            access: NatsAccess | str | None = place.access
        elif place.in_use():
            access = nats_url(place)
        else:
            access = await stack.enter_async_context(nats_alone(place, say, read_only=True))
        if not access:
            raise InputError("the platform is still starting; try again")
        yield await stack.enter_async_context(connected(access))


@contextlib.asynccontextmanager
async def connected(access: NatsAccess | str) -> AsyncIterator[Bus]:
    async with contextlib.aclosing(await Bus.connect(access, "upkeep", CONNECT_SECONDS)) as bus:
        try:
            yield bus
        except nats.errors.Error as error:
            raise InputError(explain(error)) from None


async def patiently(ask: Callable[..., Awaitable[AnswerT]], *arguments: object) -> AnswerT:
    """Asks again for as long as an election may take. A refusal is raised at once."""
    give_up_at = time.monotonic() + _ELECTION_SECONDS
    while True:
        try:
            return await ask(*arguments)
        except nats.errors.Error as error:
            refused = isinstance(error, APIError) and error.err_code not in _PASSING
            if refused or time.monotonic() > give_up_at:
                raise
        await asyncio.sleep(_RETRY_SECONDS)


def explain(error: nats.errors.Error) -> str:
    if isinstance(error, APIError) and error.description:
        return f"NATS refuses: {error.description}"
    return "JetStream does not answer: it is off, has no leader, or the user is not its admin"


async def keys_in_use(js: JetStreamContext) -> set[bytes]:
    """The public keys of a sample of this server's own matches, from the first to the last."""

    async def key_at(sequence: int) -> bytes:
        some = await get_message(js, subjects.MATCHES_STREAM, ">", after=sequence - 1)
        raw = some and await get_message(js, subjects.MATCHES_STREAM, some.subject or "", after=0)
        if (
            not raw or StoredMessage.from_raw(raw).kind != MessageKind.ENTRY
        ):  # A copy may be another server's.
            return b""
        return Entry.FromString(raw.data or b"").opened.commitment.public_key

    state = (await js.stream_info(subjects.MATCHES_STREAM)).state
    span = state.last_seq - state.first_seq
    sequences = {state.first_seq + span * step // _SAMPLES for step in range(_SAMPLES + 1)}
    return set(await asyncio.gather(*map(key_at, sequences))) - {b""} if state.messages else set()
