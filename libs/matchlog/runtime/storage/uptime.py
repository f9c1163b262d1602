"""When each game could be played, as its rules processes' heartbeats tell."""

from collections.abc import Iterator

from nats.js import JetStreamContext

from matchlog.runtime.messaging.subjects import ALL_HEARTBEATS, HEARTBEATS_STREAM
from matchlog.runtime.storage.streams import get_message
from matchlog.runtime.tasks import SharedCall
from matchlog.v1.internal_pb2 import Heartbeat

OUTAGE_MS = 2000
"""A longer gap between heartbeats is an outage."""


class Uptime:
    def __init__(self, js: JetStreamContext) -> None:
        self.catch_up = SharedCall(self._read_on)
        self._js = js
        self._last_by_writer: dict[str, Heartbeat] = {}
        self._sequence = 0

    def is_up(self, game: str, now_ms: int) -> bool:
        return any(now_ms - until_ms <= OUTAGE_MS for _, until_ms in self._runs(game))

    def outages(self, game: str) -> Iterator[tuple[int, int]]:
        """The start and end of each outage that is over, the oldest first."""
        up_until_ms = 0
        for since_ms, until_ms in self._runs(game):
            if 0 < up_until_ms < since_ms:
                yield up_until_ms, since_ms
            up_until_ms = max(up_until_ms, until_ms)

    def _runs(self, game: str) -> list[tuple[int, int]]:
        """An older heartbeat names no game and no start, so it vouches for all that came before."""
        lasts = (last for last in self._last_by_writer.values() if last.game in (game, ""))
        return sorted((last.since_ms, last.wall_time_ms) for last in lasts)

    async def _read_on(self) -> None:
        """The stream keeps only each writer's last, so this reads one for each that is alive."""
        while stored := await get_message(
            self._js, HEARTBEATS_STREAM, ALL_HEARTBEATS, after=self._sequence
        ):
            self._sequence = stored.seq or 0
            self._last_by_writer[stored.subject or ""] = Heartbeat.FromString(stored.data or b"")
