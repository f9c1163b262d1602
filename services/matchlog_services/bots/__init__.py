"""The house bots: ordinary clients that take the seats planned for them.

They keep nothing. After a restart the list of matches tells them where they sit, and each seat's
view tells them the rest.
"""

import asyncio
import math
import secrets

import structlog

from matchlog.client import Client, ServerError
from matchlog.v1.log_pb2 import SeatPlan
from matchlog.v1.match_pb2 import MatchInfo

_LOOK_SECONDS = 0.25
_AFTER_FAULT_SECONDS = 5.0

log = structlog.get_logger()


async def fill_seats(address: str, token: str) -> None:
    playing: set[tuple[str, int]] = set()

    async def sit(match_id: str, seat: int, plan: SeatPlan) -> None:
        try:
            await _play(address, token, match_id, seat, plan)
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
                            bots.create_task(sit(info.match_id, number, seat.plan))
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


async def _play(address: str, token: str, match_id: str, number: int, plan: SeatPlan) -> None:
    async with Client(address, token=token, patience_seconds=math.inf) as client:
        seat = await client.join(match_id, seat=number)
        log.info("a bot is seated", match_id=match_id, seat=number)
        await seat.play(seat.table.game.bot(plan.bot, secrets.randbits(63)), plan.bot_pace_ms)
