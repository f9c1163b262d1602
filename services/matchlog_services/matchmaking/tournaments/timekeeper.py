"""Does what a tournament's clocks say is due, but never for time in which nobody could play."""

from functools import partial

from matchlog.runtime.clock import wall_ms
from matchlog.runtime.storage.uptime import Uptime
from matchlog.tournament import Tournament
from matchlog.tournament.commands import timekeeping
from matchlog.tournament.tables import PairedTable
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from matchlog_services.matchmaking.tournaments.log import TournamentLog
from matchlog_services.matchmaking.tournaments.match_watcher import WatchedMatch
from matchlog_services.matchmaking.tournaments.observations import latecomers

_OUTAGE_POLL_MS = 1000


class Timekeeper:
    def __init__(self, log: TournamentLog, uptime: Uptime, serving_since_ms: int) -> None:
        self._log = log
        self._uptime = uptime
        self._serving_since_ms = serving_since_ms
        self._settled_ms = 0
        """The time up to which every outage is recorded. Only deadlines before it have passed."""
        self._in_outage = False

    async def record_outages(self) -> None:
        game, now_ms = self._log.live.settings.game, wall_ms()
        self._in_outage = False
        if timekeeping.has_time_limits(self._log.live):
            await self._uptime.catch_up()
            since_ms = timekeeping.unsettled_since_ms(self._log.live)
            for from_ms, until_ms in self._uptime.outages(game):
                record = partial(timekeeping.record_outage, from_ms=from_ms, until_ms=until_ms)
                if until_ms > since_ms and record(self._log.live):
                    await self._log.commit(record)
            self._in_outage = not self._uptime.is_up(game, now_ms)
        if not self._in_outage:
            self._settled_ms = now_ms

    def is_due(self, table: PairedTable) -> bool:
        """Whether this pass may call its time, or forfeit its absentees."""
        return timekeeping.is_time_up(table, self._settled_ms) or self._is_seating_over(table)

    async def call_time(self) -> None:
        await self._log.commit(partial(timekeeping.call_time, now_ms=self._settled_ms))

    def latecomers(self, tournament: Tournament, key: str, seen: WatchedMatch) -> set[str]:
        """Those who had not sat down in time, even if they have since."""
        _, table, match = tournament.match(key)
        at_ms = self._forfeits_at_ms(table) if match.live else None
        return latecomers(tournament, key, seen, at_ms) if at_ms and at_ms <= wall_ms() else set()

    def forfeit(self, tournament: Tournament, key: str, seen: WatchedMatch) -> Entry | None:
        if not self._is_seating_over(tournament.match(key)[1]):
            return None
        late = self.latecomers(tournament, key, seen)
        return timekeeping.forfeit_late(tournament, key, late, self._settled_ms)

    def next_time(self) -> int | None:
        if self._in_outage:
            return wall_ms() + _OUTAGE_POLL_MS
        tables = (table for round_ in self._log.live.rounds for table in round_.tables)
        forfeits = filter(None, map(self._forfeits_at_ms, tables))
        ahead = (at_ms for at_ms in forfeits if at_ms > self._settled_ms)
        return min((*ahead, *timekeeping.times_up(self._log.live)), default=None)

    def _is_seating_over(self, table: PairedTable) -> bool:
        at_ms = self._forfeits_at_ms(table)
        return at_ms is not None and at_ms <= self._settled_ms

    def _forfeits_at_ms(self, table: PairedTable) -> int | None:
        """Seats are taken through this service, so its restart leaves time to take one."""
        match, at_ms = table.live_match, timekeeping.forfeits_at_ms(table)
        if not match or at_ms is None or table.clock.stopped_at_ms is not None:
            return None
        allowed_ms = at_ms - (table.clock.zero_ms + match.opened_after_ms)
        return max(at_ms, self._serving_since_ms + min(allowed_ms, timekeeping.SITTING_DOWN_MS))
