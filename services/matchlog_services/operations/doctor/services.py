"""Checks that the services answer, and that timers and bots have no overdue work."""

import asyncio
import contextlib

import nats.errors
from nats.js import JetStreamContext

from matchlog.core.catalog import game_names
from matchlog.log.signing import Signer
from matchlog.runtime.auth.staff import HOUSE_BOTS
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.log_store import LogStore, MessageKind
from matchlog.runtime.storage.streams import get_message, last_sequence
from matchlog.v1.internal_pb2 import Heartbeat
from matchlog.v1.log_pb2 import Entry
from matchlog.v1.match_pb2 import STAGE_PLAYING, STAGE_WAITING, MatchInfo
from matchlog.v1.matchmaking_pb2 import GetKeysRequest, GetKeysResponse
from matchlog.v1.replay_pb2 import ListMatchesRequest, ListMatchesResponse
from matchlog_services.operations.doctor.clocks import check_skew, stored_ms
from matchlog_services.operations.doctor.findings import (
    ANSWER_SECONDS,
    Findings,
    ok,
    problem,
    unknown,
)

LATE_MS = 3000
_SAMPLED_HEARTBEATS = 64


def checks(bus: Bus, signer: Signer | None) -> dict[str, Findings]:
    pools = {"matchmaking": subjects.MATCHMAKING_CALLS, "replay": subjects.REPLAY_CALLS}
    pools |= {f"rules {game}": subjects.game_calls(game) for game in game_names()}
    found = {name: _check_answers(bus, name, pool) for name, pool in pools.items()}
    found["pulses"] = _check_heartbeats(bus.js)
    if signer:
        found["key served"] = _check_key(bus, signer)
        found["timers"] = _check_timers(bus, HOUSE_BOTS.token(signer))
        found["bots"] = _check_bots(bus, HOUSE_BOTS.token(signer))
    return found


async def _check_answers(bus: Bus, name: str, pool: str) -> Findings:
    try:
        await bus.connection.request(subjects.discovery(pool), b"", ANSWER_SECONDS)
    except nats.errors.NoRespondersError:
        command = f"matchlog serve {name.replace(' ', ' --game ')}"
        yield problem(name, "no replica is running", f"see its log, or start one: {command}")
    except nats.errors.TimeoutError:
        yield problem(name, "it is connected, but does not answer", "restart it")
    else:
        yield ok(name, "it answers")


async def _check_key(bus: Bus, signer: Signer) -> Findings:
    served = (await bus.call(GetKeysRequest(), GetKeysResponse)).public_keys
    if list(served) == signer.public_keys:
        yield ok("key served", "matchmaking has the same keys as the file")
    else:
        remedy = "give rules and matchmaking this file, and restart them"
        yield problem("key served", f"matchmaking signs with {served[0].hex()}", remedy)


async def _check_heartbeats(js: JetStreamContext) -> Findings:
    """Rules stores heartbeats while it hears a gateway, each stamped by its own clock."""
    stream = subjects.HEARTBEATS_STREAM
    newest = await last_sequence(js, stream)
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(ANSWER_SECONDS):
            while await last_sequence(js, stream) == newest:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
    latest = await get_message(js, stream, subjects.ALL_HEARTBEATS)
    if not latest or latest.seq == newest:
        remedy = "it takes a gateway, a rules replica and room on the disk"
        yield problem("pulses", "none is being stored, so every match's clock stands still", remedy)
        return
    yield ok("pulses", "rules hears a gateway, so the clocks run")
    after, skews = max(0, newest - _SAMPLED_HEARTBEATS), {}
    for _ in range(2 * _SAMPLED_HEARTBEATS):
        if not (raw := await get_message(js, stream, subjects.ALL_HEARTBEATS, after=after)):
            break
        after = raw.seq or 0
        if stored_ms(latest) - stored_ms(raw) < LATE_MS:
            skews[raw.subject] = Heartbeat.FromString(raw.data or b"").wall_time_ms - stored_ms(raw)
    yield check_skew("the least exact rules replica", max(skews.values(), key=abs, default=0))


async def _check_timers(bus: Bus, token: str) -> Findings:
    search = ListMatchesRequest(stages=[STAGE_WAITING, STAGE_PLAYING])
    due = {
        info.match_id: last.wall_time_ms + last.deadline_ms - last.match_time_ms
        for info, last in await _with_last_entries(bus, search, token)
        if last.HasField("deadline_ms")
    }
    if not due:
        yield unknown("timers", "no match has a clock running to tell by")
    elif (late_ms := wall_ms() - min(due.values())) > LATE_MS:
        message = f"a deadline of {min(due, key=due.__getitem__)} passed {late_ms // 1000} s ago"
        yield problem("timers", message, "if all else is well, see that timers runs")
    else:
        yield ok("timers", "no deadline is overdue")


async def _check_bots(bus: Bus, token: str) -> Findings:
    matches = await _with_last_entries(bus, ListMatchesRequest(wanting_bots=True), token)
    for info, last in matches:
        unseated = any(seat.plan.bot and not seat.HasField("person") for seat in info.seats)
        if unseated and wall_ms() - last.wall_time_ms > LATE_MS:
            remedy = "see that they run, with the house bots' token: matchlog serve bots"
            yield problem("bots", f"none has come to its seat in {info.match_id}", remedy)
            return
    if matches:
        yield ok("bots", "no seat is waiting for one")
    else:
        yield unknown("bots", "no match has a seat for one to tell by")


async def _with_last_entries(
    bus: Bus, search: ListMatchesRequest, token: str
) -> list[tuple[MatchInfo, Entry]]:
    """The newest page of matches. Their logs are read directly, as a call would wake them."""
    found = []
    for info in (await bus.call(search, ListMatchesResponse, token)).matches:
        last = await LogStore(bus).get(info.match_id)
        if last and last.kind == MessageKind.ENTRY:
            found.append((info, Entry.FromString(last.data)))
    return found
