"""The one retry policy, for clients and services: exponential backoff with jitter. Private."""

import asyncio
import math
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

ResultT = TypeVar("ResultT")

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.05, 0.5


class Backoff:
    """The pauses during one outage. Its timeout counts from the first failure."""

    def __init__(self, timeout_seconds: float = math.inf) -> None:
        self._timeout_seconds = timeout_seconds
        self.reset()

    def reset(self) -> None:
        self._give_up_at: float | None = None
        self._pause_seconds = _FIRST_PAUSE_SECONDS

    async def pause(self) -> bool:
        """Returns False, without pausing, once the time is up."""
        self._give_up_at = self._give_up_at or time.monotonic() + self._timeout_seconds
        if time.monotonic() >= self._give_up_at:
            return False
        await asyncio.sleep(self._pause_seconds * random.uniform(0.5, 1))
        self._pause_seconds = min(2 * self._pause_seconds, _LONGEST_PAUSE_SECONDS)
        return True


async def retry(
    attempt: Callable[[], Awaitable[ResultT]],
    when: Callable[[Exception], bool],
    timeout_seconds: float = math.inf,
) -> ResultT:
    """Raises the last error if `when` does not hold for it, or if the time is up."""
    backoff = Backoff(timeout_seconds)
    while True:
        try:
            return await attempt()
        except Exception as error:
            if not when(error) or not await backoff.pause():
                raise
