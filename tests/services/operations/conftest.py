import contextlib

import pytest

from matchlog.runtime.storage.streams import create_streams
from matchlog_services.operations.installation import connected
from matchlog_services.operations.launcher.data_folder import DataFolder
from matchlog_services.operations.launcher.nats_server import nats_alone


@pytest.fixture
async def bare_nats(tmp_path):
    """Starts a nats-server with no service, as an operator's own. Gives its URL and a bus."""
    async with contextlib.AsyncExitStack() as stack:

        async def start(name, *, init=True):
            folder = DataFolder(tmp_path / name)
            url = await stack.enter_async_context(nats_alone(folder, print, read_only=False))
            bus = await stack.enter_async_context(connected(url))
            if init:
                await create_streams(bus.js)
            return url, bus

        yield start
