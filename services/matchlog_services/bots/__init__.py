"""The house bots: ordinary clients that take the seats planned for them.

They keep nothing. After a restart the list of matches tells them where they sit, and each seat's
view tells them the rest.
"""

import asyncio
import math
import secrets
from typing import Any

import structlog

from matchlog.client import Client, ServerError
from matchlog.core import Bot, Sight
from matchlog.v1.match_pb2 import MatchInfo

_LOOK_SECONDS = 0.25
_AFTER_FAULT_SECONDS = 5.0
_READING_MS = 30_000

log = structlog.get_logger()


async def fill_seats(address: str, token: str) -> None:
    playing: set[tuple[str, int]] = set()

    async def sit(info: MatchInfo, seat: int) -> None:
        match_id = info.match_id
        try:
            await _play(address, token, info, seat)
        except Exception as error:  # One match's trouble must not unseat every other bot.
            trace = not isinstance(error, ServerError)
            log.error("a bot left its seat", match_id=match_id, seat=seat, exc_info=trace)
            await asyncio.sleep(_AFTER_FAULT_SECONDS)
        finally:
            playing.remove((match_id, seat))

    client = Client(address, token=token, patience_seconds=math.inf)
    try:
        async with asyncio.TaskGroup() as bots:
            while True:
                for info in await _wanting_bots(client):
                    for number, seat in enumerate(info.seats):
                        if seat.plan.bot and (info.match_id, number) not in playing:
                            playing.add((info.match_id, number))
                            bots.create_task(sit(info, number))
                await asyncio.sleep(_LOOK_SECONDS)
    finally:
        await client.close()


async def _wanting_bots(client: Client) -> list[MatchInfo]:
    try:
        return [info async for info in client.list_matches(wanting_bots=True)]
    except ServerError as error:
        log.error("cannot list the matches", status=error.code.name)
        await asyncio.sleep(_AFTER_FAULT_SECONDS)
        return []


async def _play(address: str, token: str, info: MatchInfo, number: int) -> None:
    plan = info.seats[number].plan
    async with Client(address, token=token, patience_seconds=math.inf) as client:
        seat = await client.join(info.match_id, seat=number)
        log.info("a bot is seated", match_id=info.match_id, seat=number)
        bot = seat.table.game.bot(plan.bot, secrets.randbits(63))
        with_people = not all(one.plan.bot for one in info.seats)
        await seat.play(_courteous(bot) if with_people else bot, plan.bot_pace_ms)


def _courteous(bot: Bot[Any, Any]) -> Bot[Any, Any]:
    """Gives people time to look at the table before it starts the clock on them."""

    def choose(sight: Sight[Any, Any]) -> Any:
        action = bot(sight)
        too_soon = action is not None and sight.now_ms < _READING_MS
        return None if too_soon and sight.table.game.starts_the_clock(action) else action

    return choose
