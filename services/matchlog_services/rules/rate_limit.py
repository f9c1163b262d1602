"""How fast one seat may add refusals, drafts and chat to a log."""

from grpc import StatusCode

from matchlog.core.wording import coded
from matchlog.log.match import SeatState
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.token_bucket import TokenBucket

BURST = 40
PER_SECOND = 5


class SeatRateLimit:
    def __init__(self, burst: int = BURST) -> None:
        self._bucket = TokenBucket(burst, PER_SECOND)

    def spend(self, seat: SeatState) -> None:
        """Raises RESOURCE_EXHAUSTED if the seat must slow down. The action is then not judged."""
        # A seat's first action after a time-out is always kept, as evidence that it was late.
        if not self._bucket.take() and not seat.silent_since_time_out:
            raise ServiceError(StatusCode.RESOURCE_EXHAUSTED, coded("slow-down"))
