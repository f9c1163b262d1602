"""What spectators behind a broadcast delay cost the replay service, beside undelayed ones."""

import asyncio
import random
import tempfile
import time
from pathlib import Path

import aiohttp
import uvloop

from tests.support.harness import Platform
from tests.tools.benchmarks.live import LIMITS, Hall
from tests.tools.benchmarks.processes import cpu_seconds, growth_of

TABLES, DELAY_MS = 300, 2000
ACTION_SECONDS, SECONDS = 5, 15


def run():
    live, delayed = (measure(delay_ms) for delay_ms in (0, DELAY_MS))
    print(f"{TABLES} tables with a spectator each, and an action every {ACTION_SECONDS} s")
    print(f"Replay's per cent of a core: {live:.1f} undelayed, {delayed:.1f} delayed")
    return {}


def measure(delay_ms):
    with tempfile.TemporaryDirectory() as home, Platform(Path(home), *LIMITS) as platform:
        return uvloop.run(replay_per_cent(platform, delay_ms))


async def replay_per_cent(platform, delay_ms):
    connector = aiohttp.TCPConnector(limit=0)
    async with (
        aiohttp.ClientSession(f"http://{platform.address}", connector=connector) as session,
        asyncio.TaskGroup() as tasks,
    ):
        hall = Hall(session, platform.organizer_token, tasks)
        tables = [await hall.open(2, 1, 3600, delay_ms) for _ in range(TABLES)]
        await asyncio.gather(*(table.start() for table in tables))
        started, cpu = time.perf_counter(), growth_of(cpu_seconds, platform)
        await asyncio.gather(
            *(
                table.play(random.Random(seed), ACTION_SECONDS, SECONDS)
                for seed, table in enumerate(tables)
            )
        )
        per_cent = 100 * cpu()["replay"] / (time.perf_counter() - started)
        for task in hall.listening:
            task.cancel()
    return per_cent
