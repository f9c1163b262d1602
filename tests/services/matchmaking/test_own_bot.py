"""A user's bot: its mark, its one stream, and the example in docs/players.md."""

import asyncio
import os
import sys
from subprocess import PIPE

import pytest

from matchlog.client import ServerError
from matchlog.log.audit import audit
from tests.services.matchmaking.tournaments.drivers import hosted
from tests.support.people import beat
from tests.system.plugins.examples import DOCS, EXAMPLES

EXAMPLE = EXAMPLES / "players/regular.py"


def test_the_page_shows_the_example_whole():
    assert f"```python\n{EXAMPLE.read_text()}```" in (DOCS / "players.md").read_text()


async def test_the_example_plays_from_a_queue_and_at_a_tournaments_table(people):
    ada, scout = await people.new("Ada"), await people.new("Scout", bot=True)
    settings = os.environ | {"PYTHONPATH": str(EXAMPLES / "bots"), "SCOUT_TOKEN": scout.token}
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-B", EXAMPLE, people.platform.address, env=settings, stdout=PIPE
    )
    people.push_async_callback(process.wait)
    people.callback(process.kill)

    async def lose(match_id):
        seat = await ada.join(match_id)
        async for update in seat.updates():
            if update.legal:
                assert sorted(update.names) == ["Ada", "Scout [bot]"]
                break
        await seat.resign()
        assert (await process.stdout.readline()).decode() == f"{match_id}: place 1\n"

    await lose(await ada.lobby.find_match("volt", players=2, with_bots=True))

    async with hosted(people.platform) as event:
        code = (await event.view()).sign_up_code
        for one in (ada, scout):
            await one.tournaments.enter(event.id, code)
        (table,) = await event.open_round()
        await lose(table.info.match_id)


async def test_the_mark_is_in_the_log_and_in_lists(people):
    ada, scout = await people.new("Ada"), await people.new("Scout", bot=True)
    match_id = await beat(ada, scout)
    (listed,) = [match async for match in ada.list_matches(person_id=scout.person_id)]
    for info in (listed, audit(await ada.export(match_id)).history.head.info):
        seated = [(seat.person.name, seat.person.bot) for seat in info.seats]
        assert seated == [("Ada", False), ("Scout", True)]


async def test_the_stream_gives_each_live_match_once_and_ends_with_its_token(people):
    ada, scout = await people.new("Ada"), await people.new("Scout", bot=True)
    await beat(ada, scout)
    matches = scout.lobby.my_matches()
    for _ in range(2):
        match = await ada.create_match("volt")
        await scout.join(match.match_id)
        assert (await anext(matches)).match_id == match.match_id
    await people.organizer.revoke(scout.person_id)
    with pytest.raises(ServerError, match="revoked"):
        await anext(matches)
