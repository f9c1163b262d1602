"""Calls between services: the same protobuf messages as on gRPC, over NATS.

NATS does not say when a responder dies, and goes on giving calls to one that is frozen. So a
responder gives signs of life while it works. After a silence the caller holds a roll call, and
sends the call again to the first replica that speaks up. Every call is safe to repeat.
"""

import asyncio
import contextlib
import secrets
from collections import Counter
from collections.abc import Iterable
from typing import Self, TypeVar

import nats.errors
from google.protobuf.message import Message
from grpc import StatusCode
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from matchlog.runtime.errors import ServiceError, unavailable
from matchlog.runtime.hosting.metrics import CALLS_SENT_AGAIN
from matchlog.runtime.hosting.settings import NatsAccess
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.connection import NatsConnection
from matchlog.runtime.messaging.endpoints import Endpoint, service_errors
from matchlog.runtime.messaging.methods import BY_REQUEST_TYPE, Route
from matchlog.runtime.messaging.requests import WORKING, PendingRequest
from matchlog.v1.internal_pb2 import Call, Payload, Reply

ResponseT = TypeVar("ResponseT", bound=Message)

_INLINE_BYTES = 512 << 10
_QUEUE_GROUP = "services"
_WORKING_SECONDS = 0.25
_SILENCE_SECONDS = 1.25
_ROLL_CALLS = 6
_STAY_SECONDS = 3.0
_JETSTREAM_SECONDS = 2.0
_PAYLOAD_SECONDS = 60.0


class Bus:
    def __init__(self, connection: NatsConnection) -> None:
        self.connection = connection
        self.js = connection.jetstream(timeout=_JETSTREAM_SECONDS)
        self._endpoints: dict[str, Endpoint] = {}
        self._listening: set[Subscription] = set()
        self._in_hand: dict[str, asyncio.Task[None]] = {}
        """By the subject to reply to."""
        self._nodes_tried: Counter[str] = Counter()
        """By pool, since it last answered."""
        self._reassuring = asyncio.create_task(self._keep_reassuring())

    @classmethod
    async def connect(
        cls, access: NatsAccess | str, name: str, patience_seconds: float | None = None
    ) -> Self:
        """Waits for NATS, by default for as long as it takes. So it does after losing it."""
        connection = NatsConnection()
        access = NatsAccess(access) if isinstance(access, str) else access
        await connection.open(access, name, patience_seconds)
        return cls(connection)

    @property
    def nats_version(self) -> tuple[int, int, int]:
        version = self.connection.connected_server_version
        return version.major, version.minor, version.patch

    async def call(
        self, request: Message, response_type: type[ResponseT], token: str = ""
    ) -> ResponseT:
        return response_type.FromString(await self.forward(request, token))

    async def forward(self, request: Message, token: str) -> bytes:
        """Returns the encoded response. Raises ServiceError, and nothing else."""
        method = BY_REQUEST_TYPE[type(request)]
        with service_errors():
            route = method.route(request)
            payload = await self._pack(request.SerializeToString())
            call = Call(method=method.key, token=token, payload=payload).SerializeToString()
            with self.connection.inbox.question() as question:
                reply = Reply.FromString((await self._deliver(question, route, call)).data)
            self._nodes_tried.pop(route.pool, None)
            if reply.HasField("failure"):
                raise ServiceError.from_failure(reply.failure)
            return await self._unpack(reply.payload)

    async def announce(self, subject: str, data: bytes = b"") -> None:
        """Publishes what may be lost: listeners notice a gap by other means."""
        with contextlib.suppress(nats.errors.Error):
            await self.connection.publish(subject, data)

    def register(self, endpoints: Iterable[Endpoint]) -> None:
        self._endpoints.update((endpoint.method.key, endpoint) for endpoint in endpoints)

    async def join(self, pool: str) -> list[Subscription]:
        """Takes a share of a service's calls, and answers its roll calls."""
        own = f"{pool}.{secrets.token_hex(6)}"

        async def speak_up(message: Msg) -> None:
            if _wants_reply(message):
                await self.announce(message.reply, own.encode())

        subscriptions = [await self.listen(own), await self.listen(pool)]
        subscriptions.append(await self.connection.subscribe(subjects.roll_call(pool), cb=speak_up))
        self._listening.update(subscriptions)
        return subscriptions

    async def listen(self, subject: str) -> Subscription:
        """Answers calls on a subject, sharing them with any replica that listens there too."""
        subscription = await self.connection.subscribe(subject, _QUEUE_GROUP, self._take)
        self._listening.add(subscription)
        return subscription

    async def stop_listening(self, subscription: Subscription) -> None:
        self._listening.discard(subscription)
        with contextlib.suppress(nats.errors.Error):
            await subscription.unsubscribe()

    async def finish_calls(self, grace_seconds: float) -> None:
        """Takes no more calls, and answers those in hand or on their way."""
        drains = [one.drain() for one in self._listening]  # type: ignore[no-untyped-call]
        self._listening.clear()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(grace_seconds):
                await asyncio.gather(*drains, return_exceptions=True)
                if self._in_hand:
                    await asyncio.wait(self._in_hand.values())

    async def aclose(self) -> None:
        self._reassuring.cancel()
        with contextlib.suppress(nats.errors.Error, OSError, TimeoutError):
            async with asyncio.timeout(_JETSTREAM_SECONDS):  # A frozen node never says goodbye.
                await self.connection.close()

    async def close(self, grace_seconds: float = 0) -> None:
        await self.finish_calls(grace_seconds)
        await self.aclose()

    async def _deliver(self, question: PendingRequest, route: Route, call: bytes) -> Msg:
        with contextlib.suppress(nats.errors.NoRespondersError):
            with contextlib.suppress(nats.errors.TimeoutError):
                if route.holder:
                    with contextlib.suppress(nats.errors.NoRespondersError):
                        return await question.ask(route.holder, call, _SILENCE_SECONDS)
                return await question.ask(route.pool, call, _SILENCE_SECONDS)
            CALLS_SENT_AGAIN.inc()
            roll_call = subjects.roll_call(route.pool)
            for _ in range(_ROLL_CALLS):
                with contextlib.suppress(nats.errors.TimeoutError):
                    awake = b""
                    if not question.answered:
                        awake = (
                            await self.connection.request(roll_call, b"", _SILENCE_SECONDS)
                        ).data
                    return await question.ask(awake.decode(), call, _SILENCE_SECONDS)
        await self._look_elsewhere(route.pool)
        raise unavailable(f"the {route.pool.split('.')[1]} service does not answer")

    async def _look_elsewhere(self, pool: str) -> None:
        """Nodes pass nothing on for each other, so a pool may only be out of this one's reach.

        Each is tried once. After that the pool is down, and moving would only harm other calls.
        """
        if self._nodes_tried[pool] < len(self.connection.servers) - 1:
            self._nodes_tried[pool] += await self.connection.move_on(_STAY_SECONDS)

    async def _keep_reassuring(self) -> None:
        slow: set[str] = set()
        while True:
            await asyncio.sleep(_WORKING_SECONDS)
            for reply in slow & self._in_hand.keys():
                await self.announce(reply + WORKING)
            slow = set(self._in_hand)

    async def _take(self, message: Msg) -> None:
        if _wants_reply(message) and message.reply not in self._in_hand:
            self._in_hand[message.reply] = asyncio.create_task(self._answer(message))

    async def _answer(self, message: Msg) -> None:
        try:
            await self.announce(message.reply, (await self._reply_to(message)).SerializeToString())
        finally:
            del self._in_hand[message.reply]

    async def _reply_to(self, message: Msg) -> Reply:
        try:
            with service_errors():
                call = Call.FromString(message.data)
                if call.method not in self._endpoints:
                    raise ServiceError(StatusCode.UNIMPLEMENTED, f"{call.method} is not served")
                body = await self._unpack(call.payload)
                response = await self._endpoints[call.method](body, call.token)
                return Reply(payload=await self._pack(response))
        except ServiceError as error:
            return Reply(failure=error.to_failure())

    async def _pack(self, body: bytes) -> Payload:
        """A message over 1 MiB would close the connection, so a large one is stored in parts."""
        if len(body) <= _INLINE_BYTES:
            return Payload(inline=body)
        name = secrets.token_hex(16)
        await (await self.js.object_store(subjects.PAYLOADS_BUCKET)).put(name, body)
        return Payload(parcel=name)

    async def _unpack(self, payload: Payload) -> bytes:
        if not payload.parcel:
            return payload.inline
        try:
            async with asyncio.timeout(_PAYLOAD_SECONDS):  # It waits for ever for a lost part.
                parcels = await self.js.object_store(subjects.PAYLOADS_BUCKET)
                return (await parcels.get(payload.parcel)).data or b""
        except TimeoutError:
            raise unavailable("a large message did not arrive whole") from None


def _wants_reply(message: Msg) -> bool:
    """NATS lets a sender name any subject for the reply, even a log that it may not write to."""
    return message.reply.startswith("_INBOX.")
