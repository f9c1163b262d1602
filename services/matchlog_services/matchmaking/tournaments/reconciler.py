"""Keeps one tournament and its matches in step, in both directions.

It remembers nothing that the logs do not say. Each pass looks at every match that is not done with,
and takes the one step that it needs next: an entry in the tournament's log, or a call to rules.
Every step is harmless when it is repeated or comes late, so replicas need not agree on who leads.
"""

import asyncio
from collections.abc import Awaitable
from functools import partial

import msgspec
import structlog

from matchlog.log.identifiers import derive_match_id
from matchlog.log.signing import Signer
from matchlog.retry import Backoff
from matchlog.runtime.auth.staff import ORGANIZER
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import LogLost, ServiceError
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.endpoints import service_errors
from matchlog.runtime.storage.log_store import LogStore
from matchlog.runtime.tasks import wait_for_event
from matchlog.tournament.commands import results, scheduling
from matchlog.tournament.tables import PairedTable, ScheduledMatch
from matchlog.v1.internal_pb2 import OpenRequest, OpenResponse, OrderResponse
from matchlog.v1.match_pb2 import STAGE_OVER
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from matchlog_services.matchmaking.tournaments import orders
from matchlog_services.matchmaking.tournaments.log import TournamentLog
from matchlog_services.matchmaking.tournaments.match_watcher import MatchWatcher, WatchedMatch
from matchlog_services.matchmaking.tournaments.observations import observe
from matchlog_services.matchmaking.tournaments.questions import Questions
from matchlog_services.matchmaking.tournaments.timekeeper import Timekeeper

_STEPS_AT_ONCE = 16
"""A whole round's would queue up ahead of other tables at rules, and of readers at the log."""

logger = structlog.get_logger()


class Reconciler:
    def __init__(
        self, log: TournamentLog, timekeeper: Timekeeper, bus: Bus, signer: Signer
    ) -> None:
        self.log = log
        self.matches = MatchWatcher(LogStore(bus))
        self.questions = Questions(log, self.matches)
        self.task: asyncio.Task[None] | None = None
        self.has_passed = asyncio.Event()
        self._timekeeper = timekeeper
        self._bus = bus
        self._signer = signer
        self._changed = asyncio.Event()
        self._stepping = asyncio.Semaphore(_STEPS_AT_ONCE)
        self._is_idle = False

    @property
    def is_busy(self) -> bool:
        """Whether it has something to do, or to ask the organizer, even if no log grows."""
        has_work = not self._is_idle or self._changed.is_set()
        return bool(self.task and (has_work or self.questions.open()))

    def wake(self) -> None:
        self._changed.set()
        self.task = self.task or asyncio.create_task(self._run())

    def stop(self) -> None:
        if self.task:
            self.task.cancel()

    async def announce(self) -> None:
        """Tells the gateways to ask again. Most players' own pages need not."""
        people = self.log.take_concerned()
        data = b"" if people is None else msgspec.json.encode(people)
        await self._bus.announce(subjects.tournament_changed(self.log.id), data)

    async def _run(self) -> None:
        backoff = Backoff()
        while True:
            self._changed.clear()
            self._is_idle, began_ms = False, wall_ms()
            succeeded = await self._try(self._pass())
            self.has_passed.set()
            await self.announce()
            if not succeeded:
                await backoff.pause()
                continue
            backoff.reset()
            wake_at_ms = self._next_time(began_ms)
            self._is_idle = wake_at_ms is None
            await wait_for_event(self._changed, wake_at_ms and (wake_at_ms - wall_ms()) / 1000)

    def _next_time(self, after_ms: int) -> int | None:
        """When a countdown, a clock or a broadcast delay next ends."""
        tournament = self.log.live
        times = [one.starts_at_ms for one in tournament.rounds if one.starts_at_ms > after_ms]
        times += filter(None, [self._timekeeper.next_time(), self.log.publish_due()])
        return min(times, default=None)

    async def _pass(self) -> bool:
        """One table's trouble does not hold up the others. Returns whether none had any."""
        await self.log.catch_up()
        kept_time = await self._try(self._timekeeper.record_outages())
        tournament = self.log.live
        openings = {opening.key: opening for opening in scheduling.pending(tournament).to_open}
        every = [(table, match) for _, table, match in tournament.matches()]
        matches = [match for table, match in every if await self._may_need_a_step(table, match)]

        async def step_in_turn(match: ScheduledMatch) -> bool:
            async with self._stepping:
                return await self._try(self._step(match, openings.get(match.key)))

        stepped = all(await asyncio.gather(*map(step_in_turn, matches)))
        await self._timekeeper.call_time()  # Last, as the steps may have found a table paused.
        return kept_time and stepped

    async def _may_need_a_step(self, table: PairedTable, match: ScheduledMatch) -> bool:
        if not match.closed or match.corrected or table.annulled or match.called_at_ms:
            return True
        return not await self.matches.ends_with_release(match.match_id)

    async def _try(self, work: Awaitable[bool | None]) -> bool:
        try:
            with service_errors():
                return await work is not False
        except ServiceError as error:
            logger.info("a tournament has to wait", id=self.log.id, status=error.code.name)
            return False

    async def _step(self, match: ScheduledMatch, opening: scheduling.Opening | None) -> None:
        key, commit = match.key, self.log.commit
        match_id = match.match_id or self._id_of(key)
        try:
            seen = await self.matches.watch(match_id)
            if match.live and self._timekeeper.is_due(self.log.live.match(key)[1]):
                await self.matches.read_on(match_id, seen)  # A seat or a pause may be on its way.
        except LogLost:
            await self._give_up(match, match_id)
            return
        if not seen.sequence:
            if opening and match.live:
                await self._open(match_id, opening)
        elif not match.match_id:  # Also one that was called off while it was being opened.
            await commit(partial(scheduling.opened, key=key, match_id=match_id))
        else:
            await self._follow(match, seen)

    async def _give_up(self, match: ScheduledMatch, match_id: str) -> None:
        """No ruling can end a lost match's pause or answer its call, so they are dropped."""
        key, commit = match.key, self.log.commit
        self.questions.lost.add(key)
        nothing = Entry.Observed(match=key, entry=match.observed.entry)
        if not match.match_id:
            await commit(partial(scheduling.opened, key=key, match_id=match_id))
        elif scheduling.observe(self.log.live, nothing):
            await commit(partial(scheduling.observe, observed=nothing))
        elif not (match.live or match.closed):
            await commit(partial(scheduling.closed, key=key))

    async def _follow(self, match: ScheduledMatch, seen: WatchedMatch) -> None:
        """The next step for a match that is open, the most urgent first."""
        tournament, key, commit = self.log.live, match.key, self.log.commit
        if observe(tournament, key, seen):
            await commit(partial(observe, key=key, seen=seen))
        elif order := orders.verdict(tournament, key, seen):
            await self._bus.call(order, OrderResponse)
        elif seen.pending_result and await self.questions.count_ruling(key, seen.pending_result):
            self._changed.set()  # A question makes no entry, so nothing else would wake it.
        elif match.live and seen.info.stage == STAGE_OVER and not seen.pending_result:
            await commit(partial(results.report_result, key=key, result=seen.info.result))
        elif scheduling.forfeit_deserted(tournament, key):
            await commit(partial(scheduling.forfeit_deserted, key=key))
        elif self._timekeeper.latecomers(tournament, key, seen):
            await commit(partial(self._timekeeper.forfeit, key=key, seen=seen))
        elif match.live and seen.dealt and not match.begun:
            await commit(partial(scheduling.begun, key=key))
        elif order := orders.next_order(tournament, key, seen, wall_ms()):
            await self._bus.call(order, OrderResponse)
        elif not (match.live or match.closed or seen.info.sealed):
            await commit(partial(scheduling.closed, key=key))

    def _id_of(self, key: str) -> str:
        """The id is unguessable, so that nobody can import a log under it first."""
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
