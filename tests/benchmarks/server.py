"""Actions a second on a real platform, with the load generator on the same machine."""

import asyncio
import secrets
import time
from statistics import quantiles

from matchlog.runtime.bus import Bus
from matchlog.runtime.store import LogStore
from matchlog.runtime.subjects import Family

SECONDS = 8
ROUNDS = 1000
OPTIONS = {"max_rounds": ROUNDS, "program_seconds": 0, "place_seconds": 0}
STAND_STILL = "program -, -, -"


async def measure(platform, matches):
    """Each match has one action in flight. Returns the rate, and p50 and p99 in milliseconds."""
    async with platform.client() as client:
        tables = [await seated(client) for _ in range(matches)]
        latencies, started = [], time.perf_counter()

        async def play(seats):
            for turn in range(2 * ROUNDS):
                if (sent := time.perf_counter()) > started + SECONDS:
                    return
                assert (await seats[turn % 2].act(STAND_STILL)).accepted
                latencies.append((time.perf_counter() - sent) * 1000)

        await asyncio.gather(*map(play, tables))
        seconds = time.perf_counter() - started
    cuts = quantiles(latencies, n=100)
    return len(latencies) / seconds, cuts[49], cuts[98]


async def seated(client):
    match_id = (await client.create_match("volt", options=OPTIONS)).match_id
    seats = [await client.join(match_id, seat=number) for number in range(2)]
    for _ in seats:  # Whichever is first to place is refused the second time.
        await seats[0].act("place 3,8")
        await seats[1].act("place 3,0")
    return seats


async def bare_appends_per_second(platform, count=1000):
    bus = await Bus.connect(platform.nats_url, "benchmark")
    family = Family("BENCHMARK", "benchmark")
    await bus.js.add_stream(name=family.stream, subjects=[family.all])
    store, fence, started = LogStore(bus.js, family), 0, time.perf_counter()
    for _ in range(count):
        fence = await store.append("bare", secrets.token_bytes(250), fence)
    seconds = time.perf_counter() - started
    await bus.close(0)
    return count / seconds
