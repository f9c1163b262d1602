"""A server's tournaments. Only those with something to do, or lately asked for, are in memory."""

import re

from grpc import StatusCode
from prometheus_client import Gauge

from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.log.signing import Signer
from matchlog.runtime.cache import KeyedCache
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.subjects import TOURNAMENT_LOGS
from matchlog.runtime.storage.log_store import LogStore
from matchlog.runtime.storage.uptime import Uptime
from matchlog.runtime.tasks import wait_for_event
from matchlog.runtime.workers.pool import WorkerPool
from matchlog_services.matchmaking.tournaments.log import TournamentLog
from matchlog_services.matchmaking.tournaments.reconciler import Reconciler
from matchlog_services.matchmaking.tournaments.timekeeper import Timekeeper

ID_CHARS = 12
KEEP_SECONDS = 300.0

_ID = re.compile(f"[a-z0-9]{{{ID_CHARS}}}")
_FIRST_PASS_SECONDS = 1.0

_HELD = Gauge("matchlog_tournaments_in_memory", "Tournaments whose logs are in memory")


class TournamentRegistry:
    def __init__(self, bus: Bus, signer: Signer) -> None:
        self.workers = WorkerPool()
        self._store = LogStore(bus, TOURNAMENT_LOGS)
        uptime, serving_since_ms = Uptime(bus.js), wall_ms()

        def new_reconciler(tournament_id: str) -> Reconciler:
            log = self.new_log(tournament_id)
            return Reconciler(log, Timekeeper(log, uptime, serving_since_ms), bus, signer)

        self.reconcilers = KeyedCache(
            new_reconciler,
            lambda _: KEEP_SECONDS,
            is_busy=lambda reconciler: reconciler.is_busy,
            on_evict=Reconciler.stop,
        )
        _HELD.set_function(self.reconcilers.__len__)

    def new_log(self, tournament_id: str) -> TournamentLog:
        """It has not been read yet, and is not kept."""
        return TournamentLog(self._store, tournament_id, self.workers)

    def close(self) -> None:
        self.reconcilers.clear()
        self.workers.close()

    def busy_ids(self) -> list[str]:
        return sorted(id_ for id_, reconciler in self.reconcilers.items() if reconciler.is_busy)

    async def find(self, tournament_id: str) -> Reconciler:
        """Reads the log to its end, and the live tables too, since staff are shown those."""
        known = self.reconcilers.peek(tournament_id)
        if known or (_ID.fullmatch(tournament_id) and await self._store.get(tournament_id)):
            reconciler = self.reconcilers.get(tournament_id)
            await reconciler.log.catch_up()
            if (tournament := reconciler.log.live).length:
                matches = (match for _, _, match in tournament.matches())
                if not reconciler.task and any(one.needs_staff or one.corrected for one in matches):
                    reconciler.wake()
                    await wait_for_event(reconciler.has_passed, _FIRST_PASS_SECONDS)
                return reconciler
        message = coded("no-such-tournament", id=quote(tournament_id))
        raise ServiceError(StatusCode.NOT_FOUND, message)
