"""Before Python 3.12, nats-py can swallow a cancellation, and then tries to connect for ever."""

import asyncio
import socket

import pytest

from matchlog.runtime.messaging.bus import Bus


@pytest.mark.parametrize("turns", range(1, 12))
async def test_connecting_ends_at_whichever_turn_of_the_loop_it_is_cancelled(turns):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        url = f"nats://127.0.0.1:{refusing.getsockname()[1]}"
        connecting = asyncio.create_task(Bus.connect(url, "test"))
        for _ in range(turns):
            await asyncio.sleep(0)
        connecting.cancel()
        await asyncio.wait([connecting], timeout=10)
        assert connecting.cancelled()
