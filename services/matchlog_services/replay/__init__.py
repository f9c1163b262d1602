"""The replay service: search, past updates and positions, exports, audits, forks and imports."""

from pathlib import Path

from matchlog.runtime import subjects
from matchlog.runtime.host import Host
from matchlog.runtime.methods import REPLAY
from matchlog_services.replay.handlers import Replay
from matchlog_services.replay.index import Index
from matchlog_services.replay.shelf import Shelf


async def set_up(host: Host, index_file: Path | None) -> None:
    index = await Index.open(index_file, host.bus.js)
    host.keep_running(index.follow(host.store))
    host.serve(REPLAY, Replay(host.bus, Shelf(host.store), index))
    await host.bus.listen(subjects.REPLAY_CALLS)
