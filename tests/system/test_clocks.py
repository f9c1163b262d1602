"""Deadlines hold with the timers service up or down, and an outage stops the clock."""

import asyncio
import contextlib

import pytest

from matchlog.runtime.storage.uptime import OUTAGE_MS
from tests.support.harness import Platform, eventually
from tests.support.matches import act_request, call, frozen, seated, until_surely_past

each_state_of_timers = pytest.mark.parametrize("timers", ["up", "down"])


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    with Platform(tmp_path_factory.mktemp("clocks")) as running:
        yield running


def with_timers(platform, state):
    return frozen(platform.pids()["timers"]) if state == "down" else contextlib.nullcontext()


def to_and_fro(view, table):
    """One hero's step and its step back, for ever, neither of which flips the sand."""
    position = table.game.sample(table, view, bytes(32))
    position.act(0, table.game.parse("start"), 0)
    for step in position.legal(0):
        if str(step).startswith("move") and str(step).endswith(" 1"):
            after = position.copy()
            after.act(0, step, 1)
            if after.view(0).flips == 0:
                break
    back = str(step).translate(str.maketrans("NESW", "SWNE"))
    while True:
        yield from (step, back)


async def test_timers_ends_a_match_that_nobody_plays_or_watches(platform):
    async with seated(platform, "magic-maze", 1, {"sand_seconds": 1}) as match:
        await match.seats[0].act("start")
    [end] = await eventually(lambda: match.entries("timed_out"), "the sand to run out")
    [start] = await match.entries("action")
    assert end.match_time_ms == start.match_time_ms + 1000
    assert end.HasField("result")


@each_state_of_timers
async def test_a_late_action_is_refused_and_kept_as_evidence(platform, timers):
    with with_timers(platform, timers):
        async with seated(platform, options={"place_seconds": 1}) as match:
            dealt_update = 4
            await until_surely_past(match, 1000)
            late = act_request(match.seats[0], "program -, -, -", seen_update=dealt_update)
            verdict = await call(platform.address, late, match.seats[0].token)
    assert not verdict.accepted
    assert "too late" in verdict.reason
    assert [entry.match_time_ms for entry in await match.entries("timed_out")][:2] == [1000, 2000]
    assert [entry.refusal.code for entry in await match.entries("action")] == ["match/late"]


@each_state_of_timers
async def test_moves_count_until_the_sand_runs_out_and_not_from_then_on(platform, timers):
    options = {"sand_seconds": 1, "solo": "free"}
    with with_timers(platform, timers):
        async with seated(platform, "magic-maze", 1, options) as match:
            [seat] = match.seats
            steps = to_and_fro((await match.newest(0)).view, seat.table)
            await seat.act("start")
            while (await seat.act(next(steps))).accepted:
                pass
    start, *in_time, late = await match.entries("action")
    [end] = await match.entries("timed_out")
    assert end.match_time_ms == start.match_time_ms + 1000
    assert all(entry.match_time_ms < end.match_time_ms for entry in in_time)
    assert late.match_time_ms >= end.match_time_ms
    assert (await match.newest()).view.moves == len(in_time)


@pytest.mark.parametrize("name", ["rules-volt", "gateway", "nats"])
async def test_the_clock_stands_still_in_an_outage_of(platform, name):
    async with seated(platform, options={"place_seconds": 1000}) as match:
        with frozen(platform.pids()[name]):
            await asyncio.sleep(2 * OUTAGE_MS / 1000)  # The outage itself.
        await match.place_robots()
        async with platform.client() as spectator:
            events = [e async for update in spectator.updates(match.id) for e in update.events]
    [dealt], last = await match.entries("dealt"), (await match.entries("action"))[-1]
    pauses = [entry for entry in await match.entries("paused") if entry.index < last.index]
    paused_ms = sum(entry.paused.duration_ms for entry in pauses)
    assert paused_ms > OUTAGE_MS
    assert last.match_time_ms <= last.wall_time_ms - dealt.wall_time_ms - paused_ms
    assert "match/paused" in {event.code for event in events}
