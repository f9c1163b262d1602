"""Every public unary call, as gRPC and HTTP both make it: bytes and a token in, bytes out."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import segno

from matchlog.core.errors import InputError
from matchlog.runtime.access import require_role
from matchlog.runtime.endpoints import bind, service_errors
from matchlog.runtime.host import Host
from matchlog.runtime.methods import GATEWAY, PUBLIC_SERVICES, Method, methods_of
from matchlog.v1 import gateway_pb2 as pb
from matchlog.v1.internal_pb2 import Grant

Calls: TypeAlias = dict[Method, Callable[[bytes, str], Awaitable[bytes]]]

MAX_LINK_CHARS = 500


@dataclass
class Place:
    """The calls that the gateway answers itself."""

    public_url: str

    async def get_site(self, _: pb.GetSiteRequest, __: Grant) -> pb.GetSiteResponse:
        return pb.GetSiteResponse(public_url=self.public_url)

    async def get_qr_code(self, request: pb.GetQrCodeRequest, _: Grant) -> pb.GetQrCodeResponse:
        if not 0 < len(request.text) <= MAX_LINK_CHARS:
            raise InputError(f"a QR code here holds 1 to {MAX_LINK_CHARS} characters")
        matrix = segno.make_qr(request.text).matrix
        return pb.GetQrCodeResponse(rows=["".join(map(str, row)) for row in matrix])


def public_calls(host: Host, place: Place) -> Calls:
    async def forward(method: Method, body: bytes, token: str) -> bytes:
        with service_errors():
            if method.takes_log:  # It is stored on its way, which a stranger may not ask for.
                require_role(await host.tokens.resolve(token), method.key)
            return await host.bus.forward(method.decode(body), token)

    calls: Calls = {point.method: point for point in bind(GATEWAY, place, host.tokens)}
    for service in PUBLIC_SERVICES:
        calls.update((method, partial(forward, method)) for method in methods_of(service))
    return calls
