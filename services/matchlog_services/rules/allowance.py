"""How fast one seat may add refusals, drafts and chat to a log."""

import time

BURST = 40
PER_SECOND = 5


class Allowance:
    def __init__(self) -> None:
        self._left = float(BURST)
        self._counted_at = time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        self._left = min(BURST, self._left + (now - self._counted_at) * PER_SECOND)
        self._counted_at = now
        if self._left < 1:
            return False
        self._left -= 1
        return True
