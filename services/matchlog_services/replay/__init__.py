"""The replay service: the past and the delayed present, from search to forks and overlays."""

import asyncio
from pathlib import Path

from matchlog.runtime.hosting.host import Host
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.methods import BROADCAST, REPLAY
from matchlog.runtime.outages import despite_outages
from matchlog_services.replay.broadcast import Broadcast
from matchlog_services.replay.handlers import Replay
from matchlog_services.replay.match_cache import Shelf
from matchlog_services.replay.search.index import Index
from matchlog_services.replay.search.index_file import require_writable

_LOOK_SECONDS = 0.25


async def set_up(host: Host, index_file: Path | None) -> None:
    if index_file:
        require_writable(index_file)
    index, shelf = Index(index_file, host.bus.js), Shelf(host.store)
    host.keep_running(index.follow(host.store))
    host.keep_running(shelf.keep_tidy())
    host.ready_when(index.problem)
    await host.follow_redactions()
    host.serve(REPLAY, Replay(host.bus, shelf, index, host.redactions))
    host.serve(BROADCAST, Broadcast(host, shelf))
    await host.bus.join(subjects.REPLAY_CALLS)
    host.keep_running(_take_searches_while_current(host.bus, index))


async def _take_searches_while_current(bus: Bus, index: Index) -> None:
    """Searches go to the replicas that listen here, and to any other only if there is none."""
    listening = None
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        if listening and index.problem():
            await bus.stop_listening(listening)
            listening = None
        elif not listening and not index.problem():
            with despite_outages("searching"):
                listening = await bus.listen(subjects.SEARCH_CALLS)
