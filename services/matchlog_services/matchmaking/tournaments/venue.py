"""All of a server's tournaments, each with its director."""

import asyncio
import re

from grpc import StatusCode

from matchlog.core.text import quote
from matchlog.log.signing import Signer
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.host import Host
from matchlog.runtime.store import LogStore
from matchlog.runtime.subjects import TOURNAMENT_LOGS
from matchlog_services.matchmaking.tournaments.director import Director
from matchlog_services.matchmaking.tournaments.log import TournamentLog
from matchlog_services.matchmaking.tournaments.lookout import Lookout

ID_CHARS = 12

_ID = re.compile(f"[a-z0-9]{{{ID_CHARS}}}")


class Venue:
    def __init__(self, host: Host, signer: Signer) -> None:
        self._bus = host.bus
        self._signer = signer
        self._store = LogStore(host.bus.js, TOURNAMENT_LOGS)
        self._lookout = Lookout(host.store)
        self._directors: dict[str, Director] = {}

    async def run(self) -> None:
        """Starts each tournament's director, and wakes it at every entry, whoever wrote that."""
        running: set[str] = set()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._lookout.follow())
            async for stored in self._store.follow_last():
                director = self.director(stored.log_id)
                director.changed.set()
                if stored.log_id not in running:
                    running.add(stored.log_id)
                    tasks.create_task(director.run())

    def director(self, tournament_id: str) -> Director:
        """Of a tournament that exists, or is about to."""
        if tournament_id not in self._directors:
            log = TournamentLog(self._store, tournament_id)
            self._directors[tournament_id] = Director(log, self._lookout, self._bus, self._signer)
        return self._directors[tournament_id]

    async def find(self, tournament_id: str) -> Director:
        """With its log read to the end."""
        known = tournament_id in self._directors
        if known or (
            _ID.fullmatch(tournament_id) and await self._store.last_sequence(tournament_id)
        ):
            director = self.director(tournament_id)
            await director.log.catch_up()
            if director.log.live.length:
                return director
        message = f"there is no tournament {quote(tournament_id)} on this server"
        raise ServiceError(StatusCode.NOT_FOUND, message)

    async def logs(self) -> list[TournamentLog]:
        """The newest first."""
        stream = await self._bus.js.stream_info(TOURNAMENT_LOGS.stream, TOURNAMENT_LOGS.all)
        ids = [subject.partition(".")[2] for subject in stream.state.subjects or ()]
        logs = [self.director(tournament_id).log for tournament_id in ids]
        await asyncio.gather(*(log.catch_up() for log in logs if not log.live.length))
        return sorted(logs, key=lambda log: -log.created_ms)
