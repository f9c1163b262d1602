"""A token bucket: so much at once, and after that so much a second."""

import time


class TokenBucket:
    __slots__ = ("_burst", "_counted_at", "_left", "_per_second")

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst = self._left = burst
        self._per_second = per_second
        self._counted_at = time.monotonic()

    def take(self, amount: float = 1) -> bool:
        """Takes all of it or none. More than the burst counts as the burst."""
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
        """How long after it was refused it can be taken."""
        return (min(amount, self._burst) - self._left) / self._per_second
