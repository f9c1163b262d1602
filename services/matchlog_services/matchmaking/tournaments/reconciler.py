"""Keeps one tournament and its matches in step, in both directions.

It remembers nothing that the logs do not say. Each pass looks at every match that is not done with,
and takes the one step that it needs next: an entry in the tournament's log, or a call to rules.
Every step is harmless when it is repeated or comes late, so replicas need not agree on who leads.
"""

import asyncio
import contextlib
import json
from dataclasses import dataclass
from functools import partial

import structlog

from matchlog.core.errors import InputError
from matchlog.core.wording import as_data
from matchlog.log.identifiers import derive_match_id
from matchlog.log.signing import Signer
from matchlog.runtime.auth.staff import ORGANIZER
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.endpoints import service_errors
from matchlog.tournament import Tournament
from matchlog.tournament.commands import results, scheduling
from matchlog.tournament.tables import ScheduledMatch
from matchlog.v1 import log_pb2
from matchlog.v1.internal_pb2 import OpenRequest, OpenResponse, OrderResponse
from matchlog.v1.match_pb2 import STAGE_OVER
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from matchlog.v1.tournament_pb2 import DeskQuestion
from matchlog_services.matchmaking.tournaments import orders
from matchlog_services.matchmaking.tournaments.log import Author, TournamentLog
from matchlog_services.matchmaking.tournaments.match_watcher import Lookout, Sighting

_RETRY_MS = 1000

logger = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class _Question:
    ruled: log_pb2.Entry
    correction: Entry | None
    """The match's last correction when this was asked. A later one is the answer."""
    problem: str


class Director:
    def __init__(self, log: TournamentLog, lookout: Lookout, bus: Bus, signer: Signer) -> None:
        self.log = log
        self.changed = asyncio.Event()
        self.sightings: dict[str, Sighting] = {}
        """By the match's key."""
        self.has_looked = asyncio.Event()
        self._waits_for_news = False
        self._lookout = lookout
        self._bus = bus
        self._signer = signer
        self._questions: dict[str, _Question] = {}

    @property
    def at_rest(self) -> bool:
        """Whether nothing is to be done, or asked of the organizer, until some log goes on."""
        return self._waits_for_news and not self.changed.is_set() and not self.questions()

    def questions(self) -> list[DeskQuestion]:
        return [
            DeskQuestion(
                match=key,
                ruling=asked.ruled.ruling,
                problem=asked.problem,
                wording_json=json.dumps(as_data(asked.problem)),
            )
            for key, asked in self._questions.items()
            if asked.ruled is self.sightings[key].desk_result
            and asked.correction is orders.last_correction(self.log.live, key)
            and not self.log.live.match(key)[1].annulled
        ]

    async def run(self) -> None:
        while True:
            self.changed.clear()
            self._waits_for_news = False
            try:
                with service_errors():
                    wake_at_ms = await self._pass()
            except ServiceError as error:
                logger.warning("a tournament waits", id=self.log.live.id, status=error.code.name)
                await asyncio.sleep(_RETRY_MS / 1000)
                continue
            self._waits_for_news = wake_at_ms is None
            self.has_looked.set()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(wake_at_ms and (wake_at_ms - wall_ms()) / 1000):
                    await self.changed.wait()

    async def _pass(self) -> int | None:
        """Returns when to look again, if nothing happens before."""
        await self.log.commit(lambda tournament: scheduling.call_time(tournament, wall_ms()))
        tournament, began_ms = self.log.live, wall_ms()
        pending = scheduling.pending(tournament)
        openings = {opening.key: opening for opening in pending.to_open}
        every = [match for _, _, match in tournament.matches()]
        matches = [match for match in every if await self._needs_a_look(match)]
        done = await asyncio.gather(*(self._try(m, openings.get(m.key)) for m in matches))
        times = [r.starts_at_ms for r in tournament.rounds if r.starts_at_ms > began_ms]
        times += filter(None, [pending.wake_at_ms, None if all(done) else began_ms + _RETRY_MS])
        return min(times, default=None)

    async def _needs_a_look(self, match: ScheduledMatch) -> bool:
        if not match.closed or match.corrected or self.log.live.match(match.key)[1].annulled:
            return True
        return not await self._lookout.is_at_rest(match.match_id, self.changed)

    async def _try(self, match: ScheduledMatch, opening: scheduling.Opening | None) -> bool:
        """One table's trouble must not hold up the others."""
        try:
            with service_errors():
                await self._step(match, opening)
        except ServiceError as error:
            logger.info("a table waits", id=self.log.live.id, key=match.key, status=error.code.name)
            return False
        return True

    async def _step(self, match: ScheduledMatch, opening: scheduling.Opening | None) -> None:
        tournament, key, commit = self.log.live, match.key, self.log.commit
        match_id = match.match_id or self._id_of(key)
        seen = self.sightings[key] = await self._lookout.sight(match_id, self.changed)
        if not seen.length:
            if opening and match.live:
                await self._open(match_id, opening)
        elif not match.match_id:  # Also one that was called off while it was being opened.
            await commit(partial(scheduling.opened, key=key, match_id=match_id))
        elif order := orders.verdict(tournament, key, seen):
            await self._bus.call(order, OrderResponse)
        elif seen.desk_result and await self._count_ruling(key, seen.desk_result):
            pass
        elif match.live and seen.info.stage == STAGE_OVER and not seen.desk_result:
            await commit(partial(results.report_result, key=key, result=seen.info.result))
        elif match.live and seen.dealt and not match.begun:
            await commit(partial(scheduling.begun, key=key))
        elif order := orders.next_order(tournament, key, seen, wall_ms()):
            await self._bus.call(order, OrderResponse)
        elif not (match.live or match.closed or seen.info.sealed):
            await commit(partial(scheduling.closed, key=key))

    def _id_of(self, key: str) -> str:
        """Unguessable, or someone could import a log under it first."""
        tournament = self.log.live
        secret = self._signer.derive_secret("table", tournament.id, key)
        return derive_match_id(tournament.settings.game, tournament.id, secret)

    async def _open(self, match_id: str, opening: scheduling.Opening) -> None:
        tournament, settings = self.log.live, self.log.live.settings
        request = OpenRequest(
            match_id=match_id,
            actor=ORGANIZER.person_id,
            seats=[orders.seat_plan(tournament, player) for player in opening.seats],
            options_json=settings.options_json,
            rules_version=settings.rules_version,
            arbiters=settings.arbiters,
            broadcast_delay_ms=settings.broadcast_delay_ms,
            tournament_id=tournament.id,
            shared_seed=opening.deal_seed,
            held=wall_ms() < opening.starts_at_ms or tournament.paused_at_ms is not None,
        )
        await self._bus.call(request, OpenResponse)

    async def _count_ruling(self, key: str, ruled: log_pb2.Entry) -> bool:
        """Takes in a result from the match's own desk, or leaves the organizer a question.

        Returns whether it was new.
        """
        author = Author(ruled.actor, ruled.ruling.name, f"{orders.FROM_DESK}{key}/{ruled.index}")
        asked = self._questions.get(key)
        if self.log.has_answered(author) or (asked and asked.ruled is ruled):
            return False
        correction = orders.last_correction(self.log.live, key)

        def correct(tournament: Tournament) -> Entry | None:
            if orders.last_correction(tournament, key) is not correction:
                return None  # The organizer has just had the last word.
            return results.correct(tournament, key, ruled.result, ruled.ruling.reason)

        try:
            await self.log.commit(correct, author)
        except InputError as error:
            self._questions[key] = _Question(ruled, correction, str(error))
            self.changed.set()
        return True
