"""A lease on a seat, so that several processes can share it without talking to each other.

The server judges each of a seat's request ids once. Match time is divided into shifts, and a
process sends its first action of a shift under that shift's id: the first to arrive holds the lease
for the shift. The others wait before each action, so they win only if the holder has stopped.
"""

SHIFT_MS = 2000


class SeatLease:
    def __init__(self, pace_ms: int) -> None:
        self.stand_by_ms = 0
        """How long to wait before acting, to let the holder go first."""
        self._length_ms = SHIFT_MS + pace_ms  # Longer than the pace, so the holder acts in each.
        self._held = self._asked_for = -1

    def request_id(self, now_ms: int, update_number: int) -> str:
        """The id for an action in answer to an update. Pass the outcome to `record`."""
        self._asked_for = now_ms // self._length_ms
        if self._asked_for <= self._held:
            # Two processes that claim a shift with the same action both think that they won it.
            # They share this id too, so each action is still played once.
            return f"update-{update_number}"
        return f"shift-{self._asked_for}"

    def record(self, *, won: bool) -> None:
        self.stand_by_ms = 0 if won else SHIFT_MS
        self._held = max(self._held, self._asked_for) if won else -1
