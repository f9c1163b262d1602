"""Stores the queues' decisions in one fenced log, and opens the matches that they call for.

A table is in the log, with its match's id, before rules hears of it, so any replica can finish it.
Who is still there is not in the log: replicas tell each other whenever a ticket is asked for.
"""

import asyncio
import contextlib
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
from matchlog.runtime.outages import despite_outages
from matchlog.runtime.storage.event_log import Journal
from matchlog.runtime.storage.log_store import LogStore
from matchlog.v1.internal_pb2 import OpenRequest, OpenResponse
from matchlog.v1.log_pb2 import SeatPlan
from matchlog.v1.players_log_pb2 import SeatingEntry, TicketRecord
from matchlog.v1.players_pb2 import TICKET_STATE_FAILED, TICKET_STATE_SEATED
from matchlog_services.matchmaking.queues.tickets import READY_CHECK_MS, Changes, Tickets

AWAY_MS = 30_000
_ROUND_SECONDS = 0.5
_OUTAGE_MS = 5_000
_SALT_BYTES = 16


class Seating:
    def __init__(
        self, bus: Bus, store: LogStore, log_id: str, start_after: int, clock: Callable[[], int]
    ) -> None:
        self.tickets = Tickets()
        self.clock = clock
        self._bus = bus
        self._journal = Journal(store, log_id, SeatingEntry, self._apply, start_after)
        self._changed = asyncio.Event()
        self._heard_ms: dict[str, int] = {}
        self._awake_since_ms = self._last_round_ms = clock()
        self._opening: dict[str, asyncio.Task[None]] = {}

    @classmethod
    async def load(
        cls, bus: Bus, store: LogStore, log_id: str = "seating", clock: Callable[[], int] = wall_ms
    ) -> Self:
        start_after = 0
        async for last in store.read(log_id, max(0, await store.last_sequence(log_id) - 1)):
            start_after = SeatingEntry.FromString(last.data).start_after
        seating = cls(bus, store, log_id, start_after, clock)
        await bus.connection.subscribe(subjects.TICKET_ASKED_FOR, cb=seating._hear)
        return seating

    async def decide(self, decision: Callable[[], Changes]) -> bool:
        def entry() -> SeatingEntry | None:
            if not (changes := decision()):
                return None
            return SeatingEntry(
                salt=secrets.token_bytes(_SALT_BYTES),
                wall_time_ms=self.clock(),
                tickets=changes,
                start_after=self.tickets.start_after,
            )

        return await self._journal.decide(entry)

    async def catch_up(self) -> None:
        await self._journal.catch_up()

    async def note_presence(self, person_id: str) -> None:
        await self._bus.announce(subjects.TICKET_ASKED_FOR, person_id.encode())

    async def wait_until(self, condition: Callable[[], bool], seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._changed.wait()

    async def keep_seating(self) -> None:
        async with asyncio.TaskGroup() as openings:
            while True:
                with despite_outages("seating"):
                    await self.do_what_is_due()
                for table in self.tickets.ready_tables():
                    # Each on its own, so that a game whose rules are down holds up no other.
                    if (match_id := table[0].match_id) not in self._opening:
                        self._opening[match_id] = openings.create_task(self._open(table))
                await self.wait_until(self._changed.is_set, _ROUND_SECONDS)

    async def do_what_is_due(self) -> None:
        while await self.decide(self._next_duty):
            pass

    def _next_duty(self) -> Changes:
        now_ms = self.clock()
        if now_ms - self._last_round_ms > _OUTAGE_MS:  # Nobody is blamed for what we did not hear.
            self._awake_since_ms = now_ms
        self._last_round_ms, awake_ms = now_ms, now_ms - self._awake_since_ms
        self._heard_ms = {who: ms for who, ms in self._heard_ms.items() if now_ms - ms < AWAY_MS}

        def is_away(ticket: TicketRecord) -> bool:
            settled = min(awake_ms, now_ms - ticket.entered_ms) >= AWAY_MS
            return settled and ticket.person.person_id not in self._heard_ms

        return (
            (awake_ms >= READY_CHECK_MS and self.tickets.end_ready_check(now_ms - READY_CHECK_MS))
            or self.tickets.expire(is_away)
            or self.tickets.call_table(now_ms, secrets.token_bytes(_SALT_BYTES))
        )

    async def _open(self, table: list[TicketRecord]) -> None:
        match_id, state = table[0].match_id, TICKET_STATE_SEATED
        with despite_outages("opening a match"):
            try:
                await self._bus.call(_opening(table), OpenResponse)
            except ServiceError as error:
                if error.code != StatusCode.INVALID_ARGUMENT:  # Only that means it never will be.
                    raise
                structlog.get_logger().error("rules refuses a queue's match", match_id=match_id)
                state = TICKET_STATE_FAILED
            await self.decide(lambda: self.tickets.close_table(match_id, state))
        del self._opening[match_id]

    async def _hear(self, message: Msg) -> None:
        self._heard_ms[message.data.decode()] = self.clock()

    def _apply(self, entry: SeatingEntry, sequence: int) -> None:
        self.tickets.apply(entry, sequence)
        self._changed.set()
        self._changed = asyncio.Event()


def _opening(table: list[TicketRecord]) -> OpenRequest:
    queue = table[0].queue
    house_bot = SeatPlan(bot=max(ticket.fill_level for ticket in table))
    kept = {ticket.seat: SeatPlan(person=ticket.person) for ticket in table}
    return OpenRequest(
        match_id=table[0].match_id,
        seats=[kept.get(seat, house_bot) for seat in range(queue.players)],
        options_json=queue.options_json,
    )
