"""Two matchmaking processes, one of which is killed again and again."""

import asyncio
import contextlib
import subprocess

from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.log_store import LogStore
from matchlog.v1.players_log_pb2 import RatingsEntry
from tests.support.harness import MATCHLOG, Platform, environment, wait_for
from tests.support.people import People, beat, play, rated_as, tally


@contextlib.contextmanager
def second_replica(platform):
    command = [*MATCHLOG, "serve", "matchmaking", "--key", platform.data / "signing.key"]
    settings = environment(platform.home, MATCHLOG_NATS_URL=platform.nats_url)
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as replica:
        try:
            assert replica.stdout.readline().startswith("listening")
            yield
        finally:
            replica.kill()


async def kill_matchmaking(platform):
    killed = platform.pids()["matchmaking"]
    platform.kill("matchmaking")
    await asyncio.to_thread(wait_for, lambda: platform.pids()["matchmaking"] != killed, "a restart")


async def test_nobody_is_seated_twice_and_each_result_counts_once(tmp_path, people):
    foreigners = await people.several(2)
    foreign = await beat(*foreigners)
    with Platform(tmp_path) as platform:
        async with People(platform) as own:
            players, duels = await own.several(8), {}
            with second_replica(platform):
                searches = [
                    asyncio.create_task(one.lobby.find_match("volt", players=2)) for one in players
                ]
                await asyncio.wait(searches, return_when=asyncio.FIRST_COMPLETED)
                await kill_matchmaking(platform)
                found = dict(zip(players, await asyncio.gather(*searches), strict=True))
                await own.organizer.import_match(await people.organizer.export(foreign))

                by_id = {one.person_id: one for one in players}
                for match_id in set(found.values()):
                    match = await own.organizer.get_match(match_id)
                    duels[match_id] = [by_id[seat.plan.person.person_id] for seat in match.seats]
                    await play(match, *duels[match_id])
                await kill_matchmaking(platform)
            first, second = players[:2]
            last = await beat(first, second)

            await rated_as(tally(*duels.values(), (first, second)))
            assert sorted(one.person_id for duel in duels.values() for one in duel) == sorted(by_id)
            listed = [match.match_id async for match in first.list_matches()]
            assert sorted(listed) == sorted([*duels, foreign, last])
            assert await rated_matches(platform) == [*duels, last]
            imported = first.list_matches(person_id=foreigners[0].person_id)
            assert not [match async for match in imported]


async def rated_matches(platform):
    bus = await Bus.connect(platform.nats_url, "test")
    stored = [one async for one in LogStore(bus, subjects.PLAYER_LOGS).read("ratings")]
    await bus.close(0)
    return [RatingsEntry.FromString(one.data).match_id for one in stored]
