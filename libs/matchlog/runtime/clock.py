"""The one place where services read the time of day."""

import time


def wall_ms() -> int:
    return time.time_ns() // 1_000_000
