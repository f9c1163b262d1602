"""The replay service: the past and the delayed present, from search to forks and overlays."""

import asyncio
from pathlib import Path

from matchlog.runtime.hosting.host import Host
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.methods import BROADCAST, DELAY, REPLAY
from matchlog.runtime.projections.milestone_writer import keep_writing_milestones
from matchlog.runtime.tasks import despite_outages
from matchlog.runtime.workers.pool import WorkerPool
from matchlog_services.replay.broadcast import BroadcastService
from matchlog_services.replay.copies import CopyHandlers
from matchlog_services.replay.handlers import ReplayService
from matchlog_services.replay.match_cache import MatchCache
from matchlog_services.replay.search.index import SearchIndex
from matchlog_services.replay.search.index_file import require_writable
from matchlog_services.replay.updates import UpdateHandlers

_CHECK_SECONDS = 0.25


async def set_up(host: Host, index_file: Path | None) -> None:
    if index_file:
        require_writable(index_file)
    index, matches = SearchIndex(host.bus, index_file), MatchCache(host.store)
    host.keep_running(keep_writing_milestones(host.bus))
    await host.project(index.runner)
    await host.follow_redactions()
    updates = UpdateHandlers(host.bus, matches, host.redactions)
    workers = WorkerPool()
    host.after_calls.callback(workers.close)
    copies = CopyHandlers(host.bus, matches, workers)
    host.serve(REPLAY, ReplayService(host, matches, index, workers), updates, copies)
    host.serve(DELAY, updates)
    host.serve(BROADCAST, BroadcastService(host, matches))
    await host.bus.join(subjects.REPLAY_CALLS)
    host.keep_running(_take_searches_while_current(host.bus, index))


async def _take_searches_while_current(bus: Bus, index: SearchIndex) -> None:
    """Searches go to the replicas that listen here, and to any other only if there is none."""
    listening = None
    while True:
        await asyncio.sleep(_CHECK_SECONDS)
        if listening and not index.runner.is_current:
            bus.stop_listening(listening)
            listening = None
        elif not listening and index.runner.is_current:
            with despite_outages("searching"):
                listening = await bus.listen(subjects.SEARCH_CALLS)
