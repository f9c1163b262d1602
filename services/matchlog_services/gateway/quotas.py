"""Counts what clients use against the limits, in bounded memory. Each gateway counts its own."""

import contextlib
import math
from collections import OrderedDict
from collections.abc import Iterator

from grpc import StatusCode
from prometheus_client import Counter

from matchlog.core.wording import coded
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.hosting.limits import Limits
from matchlog.runtime.token_bucket import TokenBucket

REFUSALS = Counter("matchlog_gateway_refusals", "What a limit turned away or cut off", ["limit"])

REMEMBERED = 50_000
"""How many addresses or people each rate limit tracks. The least recently seen is dropped."""

_MINUTE, _HOUR = 60, 3600
_BUSY_SECONDS = 2


class OverLimit(ServiceError):
    def __init__(self, message: str, retry_seconds: float) -> None:
        super().__init__(StatusCode.RESOURCE_EXHAUSTED, message)
        self.retry_seconds = max(1, math.ceil(retry_seconds))


class _Quota:
    def __init__(self, limits: Limits, name: str, what: str) -> None:
        self._most: int = getattr(limits, name)
        self._words = coded("over-limit", what=what, name=name, most=self._most)
        self._refusals = REFUSALS.labels(name)

    def _refusal(self, retry_seconds: float) -> OverLimit:
        self._refusals.inc()
        return OverLimit(self._words, retry_seconds)


class RateLimit(_Quota):
    """Limits how many may be used in each period. They may all come in one burst."""

    def __init__(self, limits: Limits, name: str, what: str, period_seconds: int) -> None:
        super().__init__(limits, name, what)
        self._per_second = self._most / period_seconds
        self._buckets: OrderedDict[str, TokenBucket] = OrderedDict()

    def spend(self, key: str, amount: int = 1) -> TokenBucket:
        if bucket := self._buckets.get(key):
            self._buckets.move_to_end(key)
        else:
            bucket = self._buckets[key] = TokenBucket(self._most, self._per_second)
            if len(self._buckets) > REMEMBERED:
                self._buckets.popitem(last=False)
        if not bucket.take(amount):
            raise self._refusal(bucket.seconds_until(amount))
        return bucket

    @contextlib.contextmanager
    def spending(self, key: str) -> Iterator[None]:
        """A call that fails does not count, or retries through an outage would use it all up."""
        bucket = self.spend(key)
        try:
            yield
        except ServiceError:
            bucket.give_back()
            raise


class ConcurrencyLimit(_Quota):
    """Limits how many may be held at one time. Only keys that hold some take up memory."""

    def __init__(self, limits: Limits, name: str, what: str, unit: int = 1) -> None:
        super().__init__(limits, name, what)
        self._room = self._most * unit
        self._held: dict[str, int] = {}

    def add(self, key: str, amount: int) -> None:
        held = self._held.get(key, 0) + amount
        if held > self._room:
            raise self._refusal(_BUSY_SECONDS)
        self._held[key] = held
        if not held:
            del self._held[key]

    @contextlib.contextmanager
    def holding(self, key: str = "", amount: int = 1) -> Iterator[None]:
        self.add(key, amount)
        try:
            yield
        finally:
            self.add(key, -amount)


class Quotas:
    def __init__(self, limits: Limits) -> None:
        here, there = "on this server", "from your address"
        self.connections = ConcurrencyLimit(limits, "connections", f"connections {here}")
        self.own_connections = ConcurrencyLimit(
            limits, "connections_per_address", f"connections {there}"
        )
        self.streams = ConcurrencyLimit(limits, "streams", f"streams {here}")
        self.own_streams = ConcurrencyLimit(limits, "streams_per_address", f"streams {there}")
        self.imports = ConcurrencyLimit(limits, "imports", f"imports under way {here}")
        self.uploads = ConcurrencyLimit(
            limits, "upload_mib_per_address", f"uploads {there}", unit=1 << 20
        )
        self.requests = RateLimit(limits, "requests_per_minute", f"requests {there}", _MINUTE)
        self.actions = RateLimit(limits, "actions_per_minute", f"actions {there}", _MINUTE)
        self.compressed = RateLimit(
            limits, "compressed_bytes_per_minute", f"compressed bytes {there}", _MINUTE
        )
        self.sign_ups = RateLimit(limits, "sign_ups_per_hour", f"sign-ups {there}", _HOUR)
        self.matches = RateLimit(limits, "matches_per_hour", "new matches of yours", _HOUR)
