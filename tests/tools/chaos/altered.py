"""`matchlog` with a flaw that it has no switch for. The first argument names the flaw."""

import sys
import time

from matchlog.runtime.storage.log_store import LogStore
from matchlog_services.cli import main


def drop_the_fence():
    publish = LogStore._publish

    async def unfenced(store, subject, data, fence, _headers):
        return await publish(store, subject, data, fence, {})

    LogStore._publish = unfenced


def skew_the_clock(seconds):
    true_ns = time.time_ns
    time.time_ns = lambda: true_ns() + int(seconds) * 1_000_000_000


if __name__ == "__main__":
    flaw, *values = sys.argv[1].split("=")
    {"fenceless": drop_the_fence, "skew": skew_the_clock}[flaw](*values)
    sys.exit(main(sys.argv[2:]))
