"""Makes the queues' decisions that time calls for, and opens the matches that are ready.

A table is in the log, with its match's id, before rules hears of it, so any replica can finish it.
Presence is not logged: replicas tell each other whenever a person polls their ticket.
"""

import asyncio
import secrets
from collections.abc import Callable
from typing import Self

import structlog
from grpc import StatusCode
from nats.aio.msg import Msg

from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.log_store import LogStore
from matchlog.runtime.tasks import despite_outages, wait_for_event
from matchlog.v1.internal_pb2 import OpenRequest, OpenResponse
from matchlog.v1.log_pb2 import SeatPlan
from matchlog.v1.players_log_pb2 import TicketRecord
from matchlog.v1.players_pb2 import TICKET_STATE_FAILED, TICKET_STATE_SEATED
from matchlog_services.matchmaking.queues.log import SALT_BYTES, QueueLog
from matchlog_services.matchmaking.queues.tickets import READY_CHECK_MS, Changes

AWAY_MS = 30_000
_ROUND_SECONDS = 0.5
_OUTAGE_MS = 5_000


class Matchmaker:
    def __init__(self, bus: Bus, log_id: str, clock: Callable[[], int]) -> None:
        self.log = QueueLog(LogStore(bus, subjects.PLAYER_LOGS), log_id, clock)
        self.tickets = self.log.tickets
        self.clock = clock
        self._bus = bus
        self._present_ms: dict[str, int] = {}
        self._awake_since_ms = self._last_round_ms = clock()
        self._opening: dict[str, asyncio.Task[None]] = {}

    @classmethod
    async def load(
        cls, bus: Bus, log_id: str = "seating", clock: Callable[[], int] = wall_ms
    ) -> Self:
        matchmaker = cls(bus, log_id, clock)
        await matchmaker.log.skip_the_past()
        await bus.connection.subscribe(subjects.TICKET_ASKED_FOR, cb=matchmaker._on_presence)
        return matchmaker

    async def announce_presence(self, person_id: str) -> None:
        await self._bus.announce(subjects.TICKET_ASKED_FOR, person_id.encode())

    async def run(self) -> None:
        async with asyncio.TaskGroup() as openings:
            while True:
                with despite_outages("the matchmaker"):
                    await self.do_what_is_due()
                for table in self.tickets.ready_tables():
                    # Each on its own, so that a game whose rules are down holds up no other.
                    if (match_id := table[0].match_id) not in self._opening:
                        self._opening[match_id] = openings.create_task(self._open(table))
                await wait_for_event(self.log.changed, _ROUND_SECONDS)

    async def do_what_is_due(self) -> None:
        while await self.log.decide(self._next_decision):
            pass

    def _next_decision(self) -> Changes:
        now_ms = self.clock()
        if now_ms - self._last_round_ms > _OUTAGE_MS:  # Nobody counts as away during an outage.
            self._awake_since_ms = now_ms
        self._last_round_ms, awake_ms = now_ms, now_ms - self._awake_since_ms
        self._present_ms = {
            who: ms for who, ms in self._present_ms.items() if now_ms - ms < AWAY_MS
        }

        def is_away(ticket: TicketRecord) -> bool:
            had_time = min(awake_ms, now_ms - ticket.entered_ms) >= AWAY_MS
            return had_time and ticket.person.person_id not in self._present_ms

        return (
            (awake_ms >= READY_CHECK_MS and self.tickets.end_ready_check(now_ms - READY_CHECK_MS))
            or self.tickets.expire(is_away)
            or self.tickets.call_table(now_ms, secrets.token_bytes(SALT_BYTES))
        )

    async def _open(self, table: list[TicketRecord]) -> None:
        match_id, state = table[0].match_id, TICKET_STATE_SEATED
        with despite_outages("opening a match"):
            try:
                await self._bus.call(_opening(table), OpenResponse)
            except ServiceError as error:
                if error.code != StatusCode.INVALID_ARGUMENT:  # Any other failure may pass.
                    raise
                structlog.get_logger().error("rules refuses a queue's match", match_id=match_id)
                state = TICKET_STATE_FAILED
            await self.log.decide(lambda: self.tickets.close_table(match_id, state))
        del self._opening[match_id]

    async def _on_presence(self, message: Msg) -> None:
        self._present_ms[message.data.decode()] = self.clock()


def _opening(table: list[TicketRecord]) -> OpenRequest:
    queue = table[0].queue
    house_bot = SeatPlan(bot=max(ticket.fill_level for ticket in table))
    kept = {ticket.seat: SeatPlan(person=ticket.person) for ticket in table}
    return OpenRequest(
        match_id=table[0].match_id,
        seats=[kept.get(seat, house_bot) for seat in range(queue.players)],
        options_json=queue.options_json,
    )
