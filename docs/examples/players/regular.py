import asyncio
import os
import sys

from scout import Scout

from matchlog.client import DEFAULT_ADDRESS, Client
from matchlog.games.volt import GAME


async def main(address: str = DEFAULT_ADDRESS) -> None:
    async def play(match_id: str) -> None:
        seat = await client.join(match_id, game=GAME)
        result = await seat.play(Scout(seed=1))
        await seat.close()
        print(f"{match_id}: place {result.places[seat.number]}", flush=True)

    client = Client(address, name="Scout", bot=True, token=os.environ.get("SCOUT_TOKEN", ""))
    async with client, asyncio.TaskGroup() as tasks:
        tasks.create_task(client.lobby.find_match("volt", players=2))
        async for match in client.lobby.my_matches():
            tasks.create_task(play(match.match_id))


asyncio.run(main(*sys.argv[1:]))
