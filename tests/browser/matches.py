"""Matches in the states that the pages' tests need. None has a clock that will run out."""

import asyncio

from tests.support.harness import eventually

STAND_STILL = "program -, -, -"
MARKUP = "<img src=x onerror=alert(1)><b>&amp;"


async def open_volt(client, **settings):
    options = {"program_seconds": 0, "place_seconds": 0}
    return (await client.create_match("volt", options=options, **settings)).match_id


async def open_maze(client):
    """For two. Its first scenario allows chat at any time."""
    options = {"sand_seconds": 3000}
    return (await client.create_match("magic-maze", players=2, options=options)).match_id


async def place_robots(*seats):
    """Plays Volt with every seat of a match, up to the first programming."""

    async def place(seat):
        async for update in seat.updates():
            if update.view and update.view.phase == "place" and update.legal:
                assert (await seat.act(update.legal[0])).accepted
                return

    await asyncio.gather(*map(place, seats))


async def finished_volt(platform):
    """Ada is refused once, stands still for two rounds with a secret draft in each, and resigns."""
    async with platform.client("Ada") as first, platform.client("Bo") as second:
        match_id = await open_volt(first)
        ada, bo = await first.join(match_id), await second.join(match_id)
        await place_robots(ada, bo)
        assert not (await ada.act("place 4,4")).accepted
        for _ in range(2):
            for seat, action in (
                (ada, "draft move N 5, -, -"),
                (bo, STAND_STILL),
                (ada, STAND_STILL),
            ):
                assert (await seat.act(action)).accepted
        await ada.resign()

        async def is_released():
            return not (await first.get_match(match_id)).sealed

        await eventually(is_released, "the release")
    return match_id
