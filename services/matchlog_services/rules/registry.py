"""The matches that this process holds, and the one way to work on one."""

import asyncio
import contextlib
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

import structlog
from grpc import StatusCode
from nats.aio.subscription import Subscription
from prometheus_client import Gauge

from matchlog.runtime.errors import ServiceError, unavailable
from matchlog.runtime.hosting.host import Host
from matchlog.runtime.messaging import subjects
from matchlog.runtime.storage.log_store import Fenced
from matchlog.runtime.storage.stored_match import StoredMatch
from matchlog.v1.internal_pb2 import WakeRequest, WakeResponse
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_PLAYING
from matchlog_services.rules.heartbeat import Heartbeat
from matchlog_services.rules.live_match import LiveMatch

AnswerT = TypeVar("AnswerT")

BEAT_SECONDS = 1.0
_LOOK_SECONDS = 0.05
_KEEP_IDLE_SECONDS = 300.0
_KEEP_FINISHED_SECONDS = 10.0
_HAND_OVER_SECONDS = 3.0

LIVE_MATCHES = Gauge("matchlog_live_matches", "Matches in this process's memory")

log = structlog.get_logger()


@dataclass(slots=True)
class _Slot:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    callers: int = 0
    used_at: float = 0.0
    beat_at: float = 0.0
    live: LiveMatch | None = None
    calls: Subscription | None = None


class Matches:
    def __init__(self, host: Host, pulse: Heartbeat) -> None:
        self.pulse = pulse
        self.redactions = host.redactions
        self.limits = host.settings.limits
        self._bus = host.bus
        self._store = host.store
        self._slots: dict[str, _Slot] = {}
        LIVE_MATCHES.set_function(self._slots.__len__)

    def require_room(self) -> None:
        """For a new match, which has its slot already. One that exists is never turned away."""
        if len(self._slots) > (most := self.limits.live_matches):
            message = f"the server is full, at its limit of {most} live_matches; try again later"
            raise ServiceError(StatusCode.RESOURCE_EXHAUSTED, message)

    async def run(self, match_id: str, work: Callable[[LiveMatch], Awaitable[AnswerT]]) -> AnswerT:
        """Runs `work` alone on the match, loaded and settled. The log may still be empty.

        `work` may raise a ServiceError only while the match in memory agrees with the log.
        """
        slot = self._slots.setdefault(match_id, _Slot())
        slot.callers += 1
        try:
            async with slot.turn:
                return await self._run_in_turn(match_id, slot, work)
        except Fenced:
            # Loading it again here would take it from the winner, who would take it back.
            log.warning("another writer has the match")
            raise unavailable("the match has moved to another server") from None
        finally:
            slot.callers -= 1
            slot.used_at = time.monotonic()
            if slot.live is None and not slot.callers:
                del self._slots[match_id]

    async def keep_beating(self) -> None:
        """Each match in its own rhythm: all at once, their ticks would stall a gateway."""
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            now = time.monotonic()
            for match_id in [key for key, slot in self._slots.items() if slot.beat_at <= now]:
                slot = self._slots.get(match_id)
                if slot is None or slot.live is None or slot.callers:
                    continue
                over = slot.live.match.info.stage == STAGE_OVER
                if now - slot.used_at < (_KEEP_FINISHED_SECONDS if over else _KEEP_IDLE_SECONDS):
                    slot.beat_at = now + BEAT_SECONDS * random.uniform(0.9, 1)
                    await slot.live.beat()
                else:
                    del self._slots[match_id]
                    await self._drop(slot)

    async def hand_over(self) -> None:
        """Has the other replicas claim each match in play, which then need not be paused."""
        wakes = [
            self._bus.call(WakeRequest(match_id=match_id), WakeResponse)
            for match_id, slot in self._slots.items()
            if slot.live and slot.live.match.info.stage == STAGE_PLAYING
        ]
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_HAND_OVER_SECONDS):
                await asyncio.gather(*wakes, return_exceptions=True)

    async def _run_in_turn(
        self, match_id: str, slot: _Slot, work: Callable[[LiveMatch], Awaitable[AnswerT]]
    ) -> AnswerT:
        await self.pulse.revive()  # Before all else, so that an outage drops no match from memory.
        sound = False
        live = slot.live or LiveMatch(
            StoredMatch(self._store, match_id), self._bus, self.pulse, self.redactions
        )
        try:
            if slot.live is None:
                await live.stored.catch_up()
                await self.pulse.revive()  # An outage during the reading must count too.
            held_sequence = live.stored.sequence if slot.live else None
            await live.settle()
            try:
                answer = await work(live)
            except ServiceError as error:
                sound = error.code != StatusCode.UNAVAILABLE
                if sound and error.code != StatusCode.RESOURCE_EXHAUSTED:
                    await _check_fresh(live, held_sequence)
                raise
            sound = True
            await _check_fresh(live, held_sequence)
            return answer
        except Fenced:
            sound = False
            raise
        finally:
            if sound and live.stored.exists:
                slot.live = live
                slot.calls = slot.calls or await self._bus.listen(subjects.match_calls(match_id))
            else:
                await self._drop(slot)

    async def _drop(self, slot: _Slot) -> None:
        calls, slot.live, slot.calls = slot.calls, None, None
        if calls:
            await self._bus.stop_listening(calls)


async def _check_fresh(live: LiveMatch, held_sequence: int | None) -> None:
    """An append proves that no other writer has moved on. An answer from memory has to ask."""
    if live.stored.sequence == held_sequence and await live.stored.is_stale():
        raise Fenced
