"""A service's gRPC port, with its health check and reflection."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeAlias

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from matchlog.core.errors import InputError
from matchlog.log.export import MAX_EXPORT_BYTES
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.hosting.settings import Tls

Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"
RpcHandler: TypeAlias = "grpc.RpcMethodHandler[Any, Any]"

MAX_TOKEN_CHARS = 256
LIVENESS = "liveness"
"""The health check that asks only whether the process answers."""

_OPTIONS = (
    ("grpc.so_reuseport", 0),  # Otherwise a second server silently shares the port.
    ("grpc.max_receive_message_length", MAX_EXPORT_BYTES + 1024),
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 1_000),
)


def bearer_token(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    # Any other scheme is kept whole, so that it fails as an unknown token, not as a missing one.
    token = token.strip() if scheme.lower() == "bearer" else authorization
    return token[:MAX_TOKEN_CHARS].encode("ascii", "replace").decode()


def token_of(context: Context) -> str:
    metadata = context.invocation_metadata() or ()
    return next((bearer_token(str(value)) for key, value in metadata if key == "authorization"), "")


def unary(answer: Callable[[bytes, str], Awaitable[bytes]]) -> RpcHandler:
    async def handle(body: bytes, context: Context) -> bytes:
        try:
            return await answer(body, token_of(context))
        except ServiceError as error:
            await context.abort(error.code, error.message)

    return grpc.unary_unary_rpc_method_handler(handle)


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


class GrpcPort:
    def __init__(self, options: Sequence[tuple[str, int]] = ()) -> None:
        self._server = grpc.aio.server(options=list(dict([*_OPTIONS, *options]).items()))
        self._health = health.aio.HealthServicer()
        self._services: list[str] = []

    def add(self, service: ServiceDescriptor, handlers: Mapping[str, RpcHandler]) -> None:
        generic = grpc.method_handlers_generic_handler(service.full_name, dict(handlers))
        self._server.add_generic_rpc_handlers([generic])
        self._services.append(service.full_name)

    async def start(self, host: str, port: int, tls: Tls | None = None) -> int:
        """Returns the port, which the system chooses if it is 0."""
        await self._health.set(LIVENESS, health_pb2.HealthCheckResponse.SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        names = [*self._services, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._server)
        address = join_address(host, port)
        try:
            if tls:
                pair = tls.key_file.read_bytes(), tls.cert_file.read_bytes()
                port = self._server.add_secure_port(address, grpc.ssl_server_credentials([pair]))
            else:
                port = self._server.add_insecure_port(address)
        except RuntimeError:
            raise InputError(f"cannot listen on {address}: is the port taken?") from None
        await self._server.start()
        return port

    async def report_health(self, serving: bool) -> None:
        status = health_pb2.HealthCheckResponse
        for name in ["", *self._services]:
            await self._health.set(name, status.SERVING if serving else status.NOT_SERVING)

    async def stop(self, grace_seconds: float) -> None:
        await self._health.enter_graceful_shutdown()
        await self._server.stop(grace_seconds)
