"""The stream of milestones on a real platform: who reads the logs, and what survives."""

import pytest

from matchlog.runtime.messaging import subjects
from tests.support.harness import eventually
from tests.support.matches import connected, frozen, seated


async def is_listed(platform, match_id):
    async with platform.client() as client:
        return match_id in [info.match_id async for info in client.list_matches()]


async def test_one_reader_follows_the_match_logs(platform):
    async with connected(platform) as bus:

        async def has_one_reader():
            consumers = await bus.js.consumers_info(subjects.MATCHES_STREAM)
            filters = [one.config.filter_subject for one in consumers]  # The copier has none.
            return filters.count(subjects.MATCH_LOGS.all) == 1 and len(filters) == 2

        await eventually(has_one_reader, "all writers but one to stand by")


async def test_a_deadline_that_moved_later_without_a_milestone_still_fires(platform):
    options = {"place_seconds": 2, "program_seconds": 3, "max_rounds": 1}
    async with seated(platform, options=options) as match:
        for seat in match.seats:  # A gateway wakes a match that someone watches.
            await seat.close()

        async def has_ended():
            return await match.entries("released")

        await eventually(has_ended, "every clock to run out")
        assert len(await match.entries("timed_out")) == 3


@pytest.mark.parametrize("down", ["timers", "matchmaking"])
async def test_search_does_not_depend_on_the_other_writers(platform, down):
    async with platform.organizer() as organizer, seated(platform) as match:
        with frozen(platform.pids()[down]):
            await match.finish()
            fork = await organizer.fork(match.id, 3)
            assert await is_listed(platform, fork.match_id)


async def test_the_derived_streams_can_be_deleted_under_a_running_platform(platform):
    async with connected(platform) as bus, seated(platform) as before:
        for stream in (subjects.MILESTONES.name, subjects.CHECKPOINTS_STREAM):
            await bus.js.delete_stream(stream)
        async with seated(platform, people=1, bots={1: "random"}) as after:
            assert await is_listed(platform, after.id)
        assert await is_listed(platform, before.id)
