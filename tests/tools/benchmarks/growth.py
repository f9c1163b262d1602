"""What ten times the stored matches, or ten times the entries in one, costs.

Each ratio is the small case's cost over the large one's, so 1 means no growth.
`MATCHLOG_BENCH_MATCHES` sets the small number of matches.
"""

import asyncio
import os
import time
from itertools import cycle
from statistics import median

from matchlog.client.connection import RetryingChannel
from matchlog.log.audit import audit
from matchlog.log.history import SNAPSHOT_ENTRIES
from matchlog.v1.match_pb2 import STAGE_PLAYING, STAGE_WAITING
from matchlog.v1.replay_pb2 import GetMatchRequest, GetPositionRequest, ListMatchesRequest
from matchlog.v1.replay_pb2_grpc import ReplayServiceStub
from tests.support.harness import PATIENCE_SECONDS, Platform
from tests.support.matches import seated
from tests.tools.benchmarks.growth_folders import FOLDERS, LONG_ENTRIES, RARE, filled
from tests.tools.benchmarks.growth_page import scrub
from tests.tools.benchmarks.measure import RUNS, median_ratio
from tests.tools.benchmarks.processes import pss_mb

FEW = int(os.environ.get("MATCHLOG_BENCH_MATCHES", "10000"))
REPEATS = 15
TIMED_ACTIONS = 40


def run():
    return asyncio.run(_measure())


async def _measure():
    folders = [await filled(FEW), await filled(10 * FEW)]
    runs = [[await _one_start(*folder) for folder in folders] for _ in range(RUNS)]
    few, many = (
        {name: [run[side][name] for run in runs] for name in runs[0][0]} for side in (0, 1)
    )
    print(f"{'matches stored':<44}{FEW:>10,}{10 * FEW:>10,}")
    for name in few:
        print(f"{name:<44}{median(few[name]):>10.1f}{median(many[name]):>10.1f}")
    ratios = {name: median_ratio(few[name], many[name]) for name in few}
    home, ids = folders[1]
    with Platform(home) as platform:
        await _seek(platform, ids["long"])
        await scrub(platform, ids["long"], FOLDERS / "replay.png")
        action = await _action_ratio(platform)
    return {
        "growth_start": min(ratios[name] for name in ratios if name.startswith("start")),
        "growth_search": min(ratios[name] for name in ratios if name.startswith("search")),
        "growth_open": ratios["open an old match, ms"],
        "growth_memory": ratios["PSS of the services, MB"],
        "growth_action": action,
    }


async def _ms(waiting):
    started = time.perf_counter()
    await waiting
    return 1000 * (time.perf_counter() - started)


async def _one_start(home, ids):
    started = time.perf_counter()
    with Platform(home) as platform:
        connection = RetryingChannel(platform.address, PATIENCE_SECONDS)
        async with connection.channel as channel:
            replay = ReplayServiceStub(channel)
            await connection.call(replay.ListMatches, ListMatchesRequest(page_size=1), "")
            figures = {"start until a search, ms": 1000 * (time.perf_counter() - started)}
            await _time_out_a_match(platform)
            figures["start until a 1 s deadline, ms"] = 1000 * (time.perf_counter() - started)
            for name, search in _searches(ids).items():
                request = ListMatchesRequest(page_size=10, **search)
                times = [await _ms(replay.ListMatches(request)) for _ in range(REPEATS)]
                figures[f"search {name}, ms"] = median(times)
            opens = [GetMatchRequest(match_id=one) for one in ids["old"][:REPEATS]]
            times = [await _ms(replay.GetMatch(request)) for request in opens]
            figures["open an old match, ms"] = median(times)
        return figures | _memory(platform)


def _searches(ids):
    live = [STAGE_WAITING, STAGE_PLAYING]
    return {
        "with no filter": {},
        "by a common name": {"player": "min"},
        "by a rare name": {"player": RARE.name},
        "by two rare letters": {"player": "xx"},
        "by a person": {"person_id": ids["person"]},
        "by a person's live matches": {"person_id": RARE.person_id, "stages": live},
        "by a rare game": {"game": "mine-map"},
        "by game and stage, with none": {"game": "volt", "stages": [STAGE_PLAYING]},
        "by a stage, with many": {"stages": [STAGE_WAITING]},
    }


async def _time_out_a_match(platform):
    """Nobody acts, so only timers can bring the time-out."""
    async with seated(platform, options={"place_seconds": 1}) as match:
        async for update in match.seats[0].updates():
            if update.match_time_ms >= 1000:
                break
        await match.seats[0].resign()


def _memory(platform):
    each = {name: pss_mb(pid) for name, pid in sorted(platform.pids().items())}
    nats = each.pop("nats")
    figures = {f"PSS of {name}, MB": size for name, size in each.items()}
    return figures | {"PSS of the services, MB": sum(each.values()), "PSS of nats-server, MB": nats}


async def _seek(platform, match_id):
    """The entries just before a checkpoint are the dearest. Backwards, none helps the next."""
    connection = RetryingChannel(platform.address, PATIENCE_SECONDS)
    async with connection.channel as channel, platform.client() as client:
        await client.list_matches().__anext__()
        seek = ReplayServiceStub(channel).GetPosition
        worst = range(SNAPSHOT_ENTRIES - 1, LONG_ENTRIES, SNAPSHOT_ENTRIES)[::-1]
        cold = await _ms(seek(GetPositionRequest(match_id=match_id)))
        warm = [await _ms(seek(GetPositionRequest(match_id=match_id, at=at))) for at in worst]
        assert len(audit(await client.export(match_id)).history) == LONG_ENTRIES
    print(
        f"seeking in {LONG_ENTRIES:,} entries: {cold:.0f} ms the first time, which reads the log;"
        f" then the dearest entries take {median(warm):.1f} ms, at worst {max(warm):.1f}"
    )


async def _action_ratio(platform):
    async with seated(platform) as short, seated(platform) as long:
        sides = []
        for match, entries in ((short, LONG_ENTRIES // 10), (long, LONG_ENTRIES)):
            await match.place_robots()
            sides.append(seats := cycle(match.seats))
            await _median_action_ms(seats, entries - RUNS * TIMED_ACTIONS // 2)
        runs = [[await _median_action_ms(one, TIMED_ACTIONS) for one in sides] for _ in range(RUNS)]
        for match in (short, long):
            await match.seats[0].resign()
    few, many = zip(*runs, strict=True)
    print(
        f"an action takes {median(few):.2f} ms at {LONG_ENTRIES // 10} entries,"
        f" and {median(many):.2f} at {LONG_ENTRIES:,}"
    )
    return median_ratio(few, many)


async def _median_action_ms(seats, count):
    return median([await _ms(next(seats).act("program -, -, -")) for _ in range(count)])
