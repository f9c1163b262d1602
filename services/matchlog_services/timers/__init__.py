"""The timers service: tells rules that a deadline has come.

It loads no game and decides nothing. Rules fires every due deadline itself before it judges an
action, so a wake-up that is late, early or repeated does no harm.
"""

from matchlog.runtime.host import Host
from matchlog_services.timers.alarms import Alarms


async def set_up(host: Host) -> None:
    host.keep_running(Alarms(host.bus).follow(host.store))
