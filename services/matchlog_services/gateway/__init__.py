"""The gateway: the one address that a client needs. It holds no rules and no state."""

import asyncio

from matchlog.runtime import subjects
from matchlog.runtime.bus import Bus
from matchlog.runtime.host import Host
from matchlog_services.gateway.feeds import Feeds
from matchlog_services.gateway.grpc_api import add_grpc_api

BEAT_SECONDS = 0.5


async def set_up(host: Host) -> None:
    feeds = Feeds(host.bus)
    add_grpc_api(host.grpc, host.bus, feeds)
    host.on_stop.callback(feeds.close)
    host.keep_running(_keep_beating(host.bus))


async def _keep_beating(bus: Bus) -> None:
    """While no gateway is heard nobody can play, so rules stops every clock."""
    while True:
        await bus.announce(subjects.GATEWAY_BEAT)
        await asyncio.sleep(BEAT_SECONDS)
