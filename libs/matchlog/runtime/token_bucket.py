"""A token bucket: it allows a burst, and then refills at a steady rate."""

import time


class TokenBucket:
    __slots__ = ("_burst", "_counted_at", "_left", "_per_second")

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst = self._left = burst
        self._per_second = per_second
        self._counted_at = time.monotonic()

    def take(self, amount: float = 1) -> bool:
        """Takes the whole amount or nothing. An amount above the burst costs only the burst."""
        now, amount = time.monotonic(), min(amount, max(self._burst, 1))
        self._left = min(self._burst, self._left + (now - self._counted_at) * self._per_second)
        self._counted_at = now
        if self._left < amount:
            return False
        self._left -= amount
        return True

    def give_back(self) -> None:
        self._left += 1

    def seconds_until(self, amount: float) -> float:
        """How long to wait before `take` can grant an amount that it has just refused."""
        return (min(amount, self._burst) - self._left) / self._per_second
