"""Calls between services: the same protobuf messages as on gRPC, over NATS."""

import asyncio
import contextlib
import secrets
from collections.abc import Iterable
from typing import Self, TypeVar

import nats.errors
import structlog
from google.protobuf.message import Message
from grpc import StatusCode
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from matchlog.runtime import subjects
from matchlog.runtime.cancelling import CancellableClient
from matchlog.runtime.endpoints import Endpoint, service_errors
from matchlog.runtime.errors import ServiceError, unavailable
from matchlog.runtime.methods import BY_REQUEST_TYPE
from matchlog.v1.internal_pb2 import Call, Payload, Reply

ResponseT = TypeVar("ResponseT", bound=Message)

_INLINE_BYTES = 512 << 10
_QUEUE_GROUP = "services"

log = structlog.get_logger()


class Bus:
    def __init__(self, connection: Client) -> None:
        self.connection = connection
        self.js = connection.jetstream()
        self._endpoints: dict[str, Endpoint] = {}
        self._listening: set[Subscription] = set()
        self._answering: set[asyncio.Task[None]] = set()

    @classmethod
    async def connect(cls, url: str, name: str) -> Self:
        """Waits for NATS for as long as it takes, now and after losing it."""

        async def on_error(error: Exception) -> None:
            log.warning("trouble with NATS", error=repr(error))

        connection = CancellableClient()
        await connection.connect(
            url.split(","),
            name=name,
            error_cb=on_error,
            max_reconnect_attempts=-1,
            reconnect_time_wait=0.25,  # type: ignore[arg-type]  # It sleeps a float all the same.
            ping_interval=2,
            # Otherwise what is published while disconnected times out, and then lands anyway.
            pending_size=0,
        )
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
            routes = method.routes(request)
            payload = await self._pack(request.SerializeToString())
            call = Call(method=method.key, token=token, payload=payload).SerializeToString()
            for subject, patience_seconds in routes:
                with contextlib.suppress(nats.errors.NoRespondersError, nats.errors.TimeoutError):
                    answer = await self.connection.request(subject, call, patience_seconds)
                    break
            else:
                raise unavailable(f"the {subject.split('.')[1]} service does not answer")
            reply = Reply.FromString(answer.data)
            if reply.HasField("failure"):
                raise ServiceError.from_failure(reply.failure)
            return await self._unpack(reply.payload)

    async def announce(self, subject: str, data: bytes = b"") -> None:
        """Publishes what may be lost: listeners notice a gap by other means."""
        with contextlib.suppress(nats.errors.Error):
            await self.connection.publish(subject, data)

    def register(self, endpoints: Iterable[Endpoint]) -> None:
        self._endpoints.update((endpoint.method.key, endpoint) for endpoint in endpoints)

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
        """Takes no more calls, and answers those in hand."""
        for subscription in list(self._listening):
            await self.stop_listening(subscription)
        if self._answering:
            await asyncio.wait(self._answering, timeout=grace_seconds)

    async def close(self, grace_seconds: float = 0) -> None:
        await self.finish_calls(grace_seconds)
        with contextlib.suppress(nats.errors.Error, OSError):
            await self.connection.close()

    async def _take(self, message: Msg) -> None:
        task = asyncio.create_task(self._answer(message))
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    async def _answer(self, message: Msg) -> None:
        try:
            with service_errors():
                call = Call.FromString(message.data)
                if call.method not in self._endpoints:
                    raise ServiceError(StatusCode.UNIMPLEMENTED, f"{call.method} is not served")
                body = await self._unpack(call.payload)
                response = await self._endpoints[call.method](body, call.token)
                reply = Reply(payload=await self._pack(response))
        except ServiceError as error:
            reply = Reply(failure=error.to_failure())
        await self.announce(message.reply, reply.SerializeToString())

    async def _pack(self, body: bytes) -> Payload:
        """A message over 1 MiB would close the connection, so a large one is stored in parts."""
        if len(body) <= _INLINE_BYTES:
            return Payload(inline=body)
        name = secrets.token_hex(16)
        await (await self.js.object_store(subjects.PARCELS_BUCKET)).put(name, body)
        return Payload(parcel=name)

    async def _unpack(self, payload: Payload) -> bytes:
        if not payload.parcel:
            return payload.inline
        parcel = await (await self.js.object_store(subjects.PARCELS_BUCKET)).get(payload.parcel)
        return parcel.data or b""
