"""One match in memory. Nothing about it is shown to anyone before it is durable."""

from collections import defaultdict

import structlog
from prometheus_client import Counter

from matchlog.log.match import Match
from matchlog.log.record import Record
from matchlog.log.updates import UpdateRenderer
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.redaction_store import RedactionStore
from matchlog.runtime.storage.stored_match import StoredMatch
from matchlog.runtime.storage.uptime import OUTAGE_MS
from matchlog.v1.internal_pb2 import LiveUpdates, MatchTick
from matchlog.v1.log_pb2 import Claimed, Entry, Paused
from matchlog.v1.match_pb2 import STAGE_PLAYING
from matchlog_services.rules.heartbeat import WriterHeartbeat
from matchlog_services.rules.rate_limit import SeatRateLimit

TAKEOVERS = Counter("matchlog_takeovers", "Matches taken over from another writer", ["cause"])

log = structlog.get_logger()


class LiveMatch:
    def __init__(
        self, stored: StoredMatch, bus: Bus, heartbeat: WriterHeartbeat, redactions: RedactionStore
    ) -> None:
        self.stored = stored
        self.rate_limits: defaultdict[int, SeatRateLimit] = defaultdict(SeatRateLimit)
        self._bus = bus
        self._heartbeat = heartbeat
        self._redactions = redactions
        self._writer = ""
        self._settled_ms = 0

    @property
    def match(self) -> Match:
        return self.stored.require().head

    async def settle(self, read_since_ms: int | None = None) -> None:
        """Appends all that is due: a pause for an outage, the deal, time-outs, the release.

        Nobody can play while the log is being read, so a long reading is an outage of this match.
        """
        # The whole call uses one reading of the clock and of the writer's name. An outage during
        # the call then falls after its entries, where the next call finds it.
        self._settled_ms, self._writer = wall_ms(), self._heartbeat.writer
        if self.stored.exists and not self.stored.imported:
            read_long = read_since_ms is not None and self._settled_ms - read_since_ms > OUTAGE_MS
            if self._needs_taking_over(self._writer) or (read_long and self._is_running()):
                await self.append(await self._take_over(read_since_ms if read_long else None))
            await self.append_due()

    async def append_due(self) -> None:
        while due := self.match.due(self._settled_ms):
            await self.append(due)

    def stamp(self, actor: str, request_id: str) -> Entry:
        """An entry with no cause yet, at the time up to which the match is settled."""
        entry = Entry(wall_time_ms=self._settled_ms)
        if self.stored.history:
            entry = self.stored.history.head.stamp(self._settled_ms)
        entry.actor, entry.request_id = actor, request_id
        return entry

    def propose(self, entry: Entry) -> Record:
        entry.writer = self._writer
        return self.stored.history.propose(entry)

    async def append(self, entry: Entry) -> None:
        await self.append_record(self.propose(entry))

    async def append_record(self, record: Record) -> UpdateRenderer:
        """Stores a proposed record, and then tells each audience that may know of it."""
        with self._heartbeat.appending():
            await self.stored.append(record)
        match = self.match
        renderer = UpdateRenderer(match, self._redactions.current.for_match(match.info))
        if match.notified:
            updates = [
                renderer.update(seat).SerializeToString() if seat in match.notified else b""
                for seat in match.newest_update
            ]
            reassigned = record.entry.ruling.WhichOneof("kind") in ("substitute", "appoint")
            message = LiveUpdates(updates=updates, seat_reassigned=reassigned).SerializeToString()
            await self._bus.announce(subjects.live(self.stored.match_id, subjects.UPDATES), message)
        return renderer

    async def tick(self) -> None:
        # Skip the tick if a takeover is pending. The gateway notices the missing tick and sends
        # Wake, which records the takeover and any pause for an outage.
        if self._heartbeat.alive and not self._needs_taking_over(self._heartbeat.writer):
            match = self.match
            tick = MatchTick(
                newest=match.newest_update.values(), match_time_ms=match.shown_time_at(wall_ms())
            )
            subject = subjects.live(self.stored.match_id, subjects.TICK)
            await self._bus.announce(subject, tick.SerializeToString())

    def _needs_taking_over(self, writer: str) -> bool:
        return self.match.last.entry.writer != writer and self._is_running()

    def _is_running(self) -> bool:
        return self.match.info.stage == STAGE_PLAYING and not self.match.info.held

    async def _take_over(self, stopped_ms: int | None) -> Entry:
        """Match time is counted by the last writer's own clock, up to its last heartbeat.

        Our clock adds two seconds at most, however far ahead it is, and none if it is behind.
        """
        last = self.match.last.entry
        heartbeat_ms = await self._heartbeat.last_of(last.writer)
        alive_until_ms = max(min(heartbeat_ms, stopped_ms or heartbeat_ms), last.wall_time_ms)
        outage_ms = self._settled_ms - alive_until_ms
        if outage_ms <= OUTAGE_MS:
            entry = self.match.stamp(max(self._settled_ms, alive_until_ms))
            entry.wall_time_ms = min(entry.wall_time_ms, self._settled_ms)
            entry.claimed.CopyFrom(Claimed())
        else:
            log.warning("pausing for an outage", outage_ms=outage_ms)
            entry = self.match.stamp(alive_until_ms)
            entry.wall_time_ms = self._settled_ms
            entry.paused.CopyFrom(Paused(duration_ms=outage_ms))
        TAKEOVERS.labels(entry.WhichOneof("cause")).inc()
        return entry
