"""Loopback proxies that stand for the network between two processes, and for a load balancer."""

import asyncio
import contextlib
import socket

LOOPBACK = "127.0.0.1"
_HOLD_BYTES = 1 << 16


def reserved_port(holders):
    """A port that the system gives to nobody else while `holders` is open, between restarts too."""
    holder = holders.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind((LOOPBACK, 0))
    return holder.getsockname()[1]


class Link:
    """Carries connections to the port that `destination()` names, or closes them if it is None.

    While it is cut nothing passes and nothing is refused. What was sent meanwhile arrives late,
    as after TCP has sent it again.
    """

    def __init__(self, destination):
        self._destination = destination
        self._whole = asyncio.Event()
        self._whole.set()
        self._carrying = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, LOOPBACK, 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for task in self._carrying:
            task.cancel()
        await asyncio.gather(*self._carrying, return_exceptions=True)

    def cut(self):
        self._whole.clear()

    def mend(self):
        self._whole.set()

    def _accept(self, reader, writer):
        task = asyncio.create_task(self._connect(reader, writer))
        self._carrying.add(task)
        task.add_done_callback(self._carrying.discard)

    async def _connect(self, reader, writer):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            await self._whole.wait()
            if port := self._destination():
                far_reader, far_writer = await asyncio.open_connection(LOOPBACK, port)
                await asyncio.gather(
                    self._carry(reader, far_writer), self._carry(far_reader, writer)
                )

    async def _carry(self, reader, writer):
        with contextlib.closing(writer):
            with contextlib.suppress(OSError):
                while data := await reader.read(_HOLD_BYTES):
                    await self._whole.wait()
                    writer.write(data)
                    await writer.drain()
            await self._whole.wait()
