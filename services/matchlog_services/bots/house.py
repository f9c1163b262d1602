"""The seats that this process is in. A bot leaves an idle match, and rejoins when it moves."""

import asyncio
import secrets
import sys
from typing import Any

import structlog
from grpc import StatusCode
from prometheus_client import Gauge

from matchlog.client import Client, Seat, ServerError
from matchlog.client.seat import AsyncBot
from matchlog.core import Sight
from matchlog.core.bots import quick_level
from matchlog.runtime.projections.milestones import ACTIVITY_MS
from matchlog.runtime.tasks import until_first_ends
from matchlog.runtime.workers.fair_queue import FairQueue
from matchlog.v1.match_pb2 import STAGE_WAITING, MatchInfo
from matchlog_services.bots.thinking import Thinking

AFTER_FAULT_SECONDS = 5.0
IDLE_SECONDS = 2 * ACTIVITY_MS / 1000
"""After this long without a milestone, the match's next entry is sure to make one."""

_READING_MS = 30_000
_JOIN_TURN_SECONDS = 0.25  # A slower join is waiting for a service, and lets others pass.
_UNSEATED = (StatusCode.PERMISSION_DENIED, StatusCode.FAILED_PRECONDITION, StatusCode.NOT_FOUND)

_SEATS = Gauge("matchlog_bot_seats", "Seats in which a house bot plays or stands by")

log = structlog.get_logger()


class HouseBots:
    def __init__(
        self, client: Client, tasks: asyncio.TaskGroup, idle_seconds: float = IDLE_SECONDS
    ) -> None:
        self.seats: dict[tuple[str, int], MatchInfo] = {}
        """The latest MatchInfo for each seat. Each move brings a new object, so `is` detects it."""
        self._client = client
        self._tasks = tasks
        self._idle_seconds = idle_seconds
        self._thinking = Thinking()
        self._joining = FairQueue(slots=2, max_waiting=sys.maxsize)
        _SEATS.set_function(self.seats.__len__)

    def note_move(self, info: MatchInfo) -> None:
        for number in range(len(info.seats)):
            key = info.match_id, number
            if key in self.seats:
                self.seats[key] = info
            elif _needs_a_bot(info, number):
                self.seats[key] = info
                self._tasks.create_task(self._sit(*key))

    async def join(self, match_id: str, number: int) -> Seat[Any, Any]:
        try:
            return await self._client.join(match_id, seat=number)
        except ServerError as error:
            if error.code != StatusCode.DATA_LOSS:
                raise
        # Replicas hear of a seat together. One got there first, so the receipt had its randomness.
        return await self._client.join(match_id, seat=number)

    async def _join_in_turn(self, info: MatchInfo, number: int) -> Seat[Any, Any]:
        """No quota binds the house bots, and a hundred joins at once would hold up every table."""
        async with self._joining.turn(_patron_of(info)):
            joining = asyncio.create_task(self.join(info.match_id, number))
            try:
                await asyncio.wait([joining], timeout=_JOIN_TURN_SECONDS)
            except asyncio.CancelledError:
                joining.cancel()
                raise
        return await joining

    async def _sit(self, match_id: str, number: int) -> None:
        while _needs_a_bot(info := self.seats[match_id, number], number):
            try:
                if await self._play(info, number) is self.seats[match_id, number]:
                    break
            except Exception as error:  # One match's trouble must not unseat every other bot.
                code = error.code if isinstance(error, ServerError) else None
                log.error("a bot left its seat", match_id=match_id, seat=number, exc_info=not code)
                if code not in _UNSEATED:
                    await asyncio.sleep(AFTER_FAULT_SECONDS)
                elif self.seats[match_id, number] is info:  # Only a move can give the seat back.
                    break
        del self.seats[match_id, number]

    async def _play(self, info: MatchInfo, number: int) -> MatchInfo:
        """Plays until the match is over or idle. Returns the last MatchInfo that it handled."""
        seat, plan = await self._join_in_turn(info, number), info.seats[number].plan
        log.info("a bot is seated", match_id=info.match_id, seat=number)
        key, latest = (info.match_id, number), info

        async def to_the_end() -> None:
            nonlocal latest
            await seat.play(self._bot_for(seat, info), plan.bot_pace_ms, shared=True)
            latest = self.seats[key]

        async def until_idle() -> None:
            nonlocal latest
            while True:
                await asyncio.sleep(self._idle_seconds)
                if latest is self.seats[key] and seat.idle:
                    return
                latest = self.seats[key]

        try:
            await until_first_ends(to_the_end(), until_idle())
            return latest
        finally:
            await seat.close()

    def _bot_for(self, seat: Seat[Any, Any], info: MatchInfo) -> AsyncBot[Any, Any]:
        game, level = seat.table.game, info.seats[seat.number].plan.bot
        quick = min(level, quick_level(game), key=game.bot_levels.index)
        bots = {one: game.bot(one, secrets.randbits(63)) for one in (level, quick)}
        with_people = not all(one.plan.bot for one in info.seats)

        async def choose(sight: Sight[Any, Any]) -> Any:
            deadline_ms = seat.deadline_ms
            action = await self._thinking.choose(
                _patron_of(info), sight, deadline_ms, bots[level], bots[quick]
            )
            return None if with_people and _starts_too_soon(sight, action) else action

        return choose


def _patron_of(info: MatchInfo) -> str:
    """Whose turns a bot uses. A tournament has its own, apart from its organizer's."""
    return info.tournament_id or info.creator_id


def _needs_a_bot(info: MatchInfo, number: int) -> bool:
    seat, stands_still = info.seats[number], info.stage == STAGE_WAITING or info.held
    return bool(seat.plan.bot) and not (stands_still and seat.HasField("person"))


def _starts_too_soon(sight: Sight[Any, Any], action: Any) -> bool:
    """People get time to look at the table before a bot starts the clock on them."""
    is_early = action is not None and sight.now_ms < _READING_MS
    return is_early and sight.table.game.starts_the_clock(action)
