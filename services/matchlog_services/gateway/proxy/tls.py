"""TLS on the gateway's port. It starts after a connection is counted, as a handshake is costly."""

import asyncio
import contextlib
import ssl
from typing import cast

from matchlog.runtime.hosting.settings import Tls

_HANDSHAKE_RECORD = b"\x16"
_NOT_TLS = (
    b"HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
    b"This port speaks TLS: start the address with https://\n"
)


def server_context(tls: Tls) -> ssl.SSLContext:
    context = tls.server_context()
    # A browser offers both, and must get the web server. A gRPC client offers only h2.
    context.set_alpn_protocols(["http/1.1", "h2"])
    return context


async def start_tls(
    socket: asyncio.Transport, protocol: asyncio.Protocol, context: ssl.SSLContext, hello: bytes
) -> asyncio.Transport:
    """`hello` has been read already. On any failure it closes, and raises ConnectionError."""

    def pass_on_hello() -> None:
        if not socket.is_closing():
            decrypter = cast("asyncio.BufferedProtocol", socket.get_protocol())
            memoryview(decrypter.get_buffer(len(hello)))[: len(hello)] = hello
            decrypter.buffer_updated(len(hello))

    with contextlib.suppress(OSError, RuntimeError):  # RuntimeError: it has closed meanwhile.
        if hello.startswith(_HANDSHAKE_RECORD):
            loop = asyncio.get_running_loop()
            loop.call_soon(pass_on_hello)  # By then the socket's protocol is TLS's.
            encrypted = await loop.start_tls(socket, protocol, context, server_side=True)
            if encrypted and not socket.is_closing():
                return encrypted
        else:
            socket.write(_NOT_TLS)
    socket.close()
    raise ConnectionError
