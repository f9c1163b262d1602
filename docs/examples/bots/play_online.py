import asyncio
import sys

from scout import Scout

from matchlog.client import DEFAULT_ADDRESS, Client
from matchlog.games.volt import GAME


async def main(address: str = DEFAULT_ADDRESS) -> None:
    async with Client(address, name="Scout") as client:
        match = await client.create_match("volt", players=2, bots={1: "random"}, bot_pace_ms=0)
        seat = await client.join(match.match_id, game=GAME)
        result = await seat.play(Scout(seed=1))
        print(f"{match.match_id}: place {result.places[seat.number]}, scores {result.scores}")


asyncio.run(main(*sys.argv[1:]))
