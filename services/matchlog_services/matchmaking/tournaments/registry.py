"""A server's tournaments. Only those with something to do, or lately asked for, are in memory."""

import asyncio
import contextlib
import re
import time
from dataclasses import dataclass

from grpc import StatusCode
from prometheus_client import Gauge

from matchlog.core.text import quote
from matchlog.log.signing import Signer
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.subjects import MATCHES_STREAM, TOURNAMENT_LOGS
from matchlog.runtime.outages import despite_outages
from matchlog.runtime.projections.checkpoints import Bookmark, Progress, end_of
from matchlog.runtime.storage.log_store import LogStore
from matchlog_services.matchmaking.tournaments.log import TournamentLog
from matchlog_services.matchmaking.tournaments.match_watcher import Lookout
from matchlog_services.matchmaking.tournaments.reconciler import Director

ID_CHARS = 12
KEEP_SECONDS = 300.0

_ID = re.compile(f"[a-z0-9]{{{ID_CHARS}}}")
_FIRST_LOOK_SECONDS = 1.0
_RETRY_SECONDS = 0.5

_HELD = Gauge("matchlog_tournaments_in_memory", "Tournaments whose logs are in memory")


@dataclass(slots=True)
class _Hall:
    director: Director
    used_at: float = 0.0
    running: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return self.running is not None and not self.director.at_rest


class Venue:
    def __init__(self, bus: Bus, signer: Signer) -> None:
        self.halls: dict[str, _Hall] = {}
        self._bus = bus
        self._signer = signer
        self._store = LogStore(bus, TOURNAMENT_LOGS)
        self._lookout = Lookout(bus)
        self._bookmark = Bookmark(bus.js, "tournaments", list[str])
        self._read_to = 0
        self._tasks = asyncio.TaskGroup()
        _HELD.set_function(self.halls.__len__)

    async def run(self) -> None:
        """Wakes a tournament's director at each entry of its log or its matches', by any writer."""
        async with self._tasks as tasks:
            start = await self._starting_point()
            self._read_to = start.read_to[TOURNAMENT_LOGS.stream]
            self._lookout.read_to = start.read_to[MATCHES_STREAM]
            for tournament_id in start.state:
                self._wake(tournament_id)
            tasks.create_task(self._lookout.follow(self._wake))
            tasks.create_task(self._bookmark.keep_saving(self.progress))
            tasks.create_task(self._keep_tidy())
            async for stored in self._store.follow_last(self._read_to):
                self._wake(stored.log_id)
                self._read_to = stored.sequence

    def progress(self) -> Progress[list[str]]:
        read_to = {TOURNAMENT_LOGS.stream: self._read_to, MATCHES_STREAM: self._lookout.read_to}
        return Progress(read_to, [id_ for id_, hall in self.halls.items() if hall.busy])

    def director(self, tournament_id: str) -> Director:
        """Of a tournament that exists, or is about to."""
        return self._hall(tournament_id).director

    async def find(self, tournament_id: str) -> Director:
        """With its log read to the end."""
        known = tournament_id in self.halls
        if known or (
            _ID.fullmatch(tournament_id) and await self._store.last_sequence(tournament_id)
        ):
            hall = self._hall(tournament_id)
            await hall.director.log.catch_up()
            if hall.director.log.live.length:
                await self._look_at_live_tables(hall)
                return hall.director
        message = f"there is no tournament {quote(tournament_id)} on this server"
        raise ServiceError(StatusCode.NOT_FOUND, message)

    def tidy(self, used_before: float) -> None:
        for tournament_id, hall in list(self.halls.items()):
            if hall.used_at < used_before and not hall.busy:
                del self.halls[tournament_id]
                if hall.running:
                    hall.running.cancel()
                    self._lookout.forget(hall.director.changed)

    async def _keep_tidy(self) -> None:
        while True:
            await asyncio.sleep(KEEP_SECONDS / 10)
            self.tidy(time.monotonic() - KEEP_SECONDS)

    async def _starting_point(self) -> Progress[list[str]]:
        """With no bookmark every director wakes and reads its matches, so their past is no news."""
        while True:
            with despite_outages("hosting tournaments"):
                read_to = {MATCHES_STREAM: await end_of(self._bus.js, MATCHES_STREAM)}
                afresh = Progress[list[str]](read_to | {TOURNAMENT_LOGS.stream: 0}, [])
                return await self._bookmark.load() or afresh
            await asyncio.sleep(_RETRY_SECONDS)

    def _hall(self, tournament_id: str) -> _Hall:
        if tournament_id not in self.halls:
            log = TournamentLog(self._store, tournament_id)
            self.halls[tournament_id] = _Hall(Director(log, self._lookout, self._bus, self._signer))
        self.halls[tournament_id].used_at = time.monotonic()
        return self.halls[tournament_id]

    def _wake(self, tournament_id: str) -> None:
        hall = self._hall(tournament_id)
        hall.director.changed.set()
        hall.running = hall.running or self._tasks.create_task(hall.director.run())

    async def _look_at_live_tables(self, hall: _Hall) -> None:
        """Staff are shown them, and only a director that runs knows how they stand."""
        tournament = hall.director.log.live
        if not hall.running and any(match.live for _, _, match in tournament.matches()):
            self._wake(tournament.id)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_FIRST_LOOK_SECONDS):
                    await hall.director.has_looked.wait()
