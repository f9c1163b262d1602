"""How fast one seat may add refusals, drafts and chat to a log."""

import time

from grpc import StatusCode

from matchlog.log.match import SeatState
from matchlog.runtime.errors import ServiceError

BURST = 40
PER_SECOND = 5


class Allowance:
    def __init__(self, burst: int = BURST) -> None:
        self._burst = burst
        self._left = float(burst)
        self._counted_at = time.monotonic()

    def spend(self, seat: SeatState) -> None:
        """Raises RESOURCE_EXHAUSTED, which is no verdict, if the seat must slow down."""
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._counted_at) * PER_SECOND)
        self._counted_at = now
        if self._left >= 1:
            self._left -= 1
        # A seat's first word after a time-out is always kept: it is the evidence of being late.
        elif not seat.silent_since_time_out:
            message = "slow down: too many refusals, drafts or chat lines; this one was not judged"
            raise ServiceError(StatusCode.RESOURCE_EXHAUSTED, message)
