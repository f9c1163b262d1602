"""The clock of a round or of a table, which counts only the time in which one could play."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Clock:
    zero_ms: int = 0
    """The wall time at which it would have shown zero, had it never stopped."""
    running_since_ms: int = 0
    stopped_at_ms: int | None = None

    def reading(self, now_ms: int) -> int:
        return (now_ms if self.stopped_at_ms is None else self.stopped_at_ms) - self.zero_ms

    def time_of(self, reading_ms: int | None) -> int | None:
        """When it shows a reading. While it stands, compare that with `stopped_at_ms`."""
        return None if reading_ms is None else self.zero_ms + reading_ms

    def stopped(self, at_ms: int) -> "Clock":
        if self.stopped_at_ms is not None:
            return self
        return replace(self, stopped_at_ms=max(at_ms, self.running_since_ms))

    def running(self, now_ms: int) -> "Clock":
        if self.stopped_at_ms is None:
            return self
        return Clock(self.zero_ms + now_ms - self.stopped_at_ms, now_ms)

    def counted(self, from_ms: int, until_ms: int) -> int:
        """How much of this span it has counted since it last started."""
        last_ms = until_ms if self.stopped_at_ms is None else min(until_ms, self.stopped_at_ms)
        return max(0, last_ms - max(from_ms, self.running_since_ms))

    def without(self, from_ms: int, until_ms: int) -> "Clock":
        return replace(self, zero_ms=self.zero_ms + self.counted(from_ms, until_ms))
