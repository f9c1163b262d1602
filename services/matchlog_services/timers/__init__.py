"""The timers service: tells rules that a deadline has come.

It loads no game and decides nothing. Rules fires every due deadline itself before it judges an
action, so a wake-up that is late, early or repeated does no harm. Each replica keeps every alarm.
"""

from matchlog.runtime.hosting.host import Host
from matchlog.runtime.messaging.subjects import MATCHES_STREAM
from matchlog.runtime.projections.checkpoints import Bookmark, end_of
from matchlog_services.timers.alarms import Alarms, Deadline


async def set_up(host: Host) -> None:
    bookmark = Bookmark(host.bus.js, "timers", list[Deadline])
    alarms = Alarms(host.bus, await bookmark.load(), await end_of(host.bus.js, MATCHES_STREAM))
    host.ready_when(lambda: None if alarms.caught_up else "it is reading the deadlines")
    host.keep_running(alarms.follow(host.store))
    host.keep_running(bookmark.keep_saving(alarms.progress))
