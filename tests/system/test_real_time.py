"""Many clients in one mall, and streams that are taken up again."""

import asyncio
import contextlib

from matchlog.core import Sight
from tests.support.matches import Seated, act_request, call, check_exactly_once, seated

LONG_SAND = {"sand_seconds": 100_000}


def mall(update):
    return update.view.tiles, update.view.heroes, update.view.deck, update.view.moves


def moves_of(hero, update):
    return [str(action) for action in update.legal if str(action).startswith(f"move {hero.colour}")]


async def test_eight_clients_on_one_hero_leave_one_order_of_events(platform):
    async with seated(platform, "magic-maze", 8, LONG_SAND) as match:
        await match.seats[0].act("start")
        contested = 0
        for _ in range(6):
            sights = await asyncio.gather(*map(match.newest, range(8)))
            hero = max(
                sights[0].view.heroes, key=lambda h: sum(bool(moves_of(h, s)) for s in sights)
            )
            # A seat with no move for the hero sends one anyway, as a hasty player would.
            wishes = [[*moves_of(hero, sight), f"move {hero.colour} N 1"][0] for sight in sights]
            origin = f" from {hero.at.x},{hero.at.y}"
            sent = (seat.act(wish + origin) for seat, wish in zip(match.seats, wishes, strict=True))
            verdicts = await asyncio.gather(*sent)
            assert sum(verdict.accepted for verdict in verdicts) == 1
            for verdict, sight in zip(verdicts, sights, strict=True):
                if moves_of(hero, sight) and not verdict.accepted:
                    assert "no longer there" in verdict.reason
                    contested += 1
        export = await match.finish()
        streams = [[update async for update in seat.updates()] for seat in match.seats]

    assert contested >= 6
    check_exactly_once(export, [receipt for seat in match.seats for receipt in seat.receipts])
    first, *others = (
        {update.view.moves: (update.view.heroes, list(update.events)) for update in updates[::-1]}
        for updates in ([u for u in stream if u.view and u.view.moves] for stream in streams)
    )
    assert list(first) == [6, 5, 4, 3, 2, 1]
    assert all(other == first for other in others)


async def test_a_client_that_returns_sees_the_same_mall_as_one_that_stayed(platform):
    async with platform.client("Stays") as stays, platform.client("Leaves") as leaves:
        info = await stays.create_match("magic-maze", players=2, options=LONG_SAND)
        seats = [await stays.join(info.match_id), await leaves.join(info.match_id)]
        match = Seated(platform, info.match_id, seats)
        await seats[1].close()
        game = seats[0].table.game
        bots = [game.bot(game.bot_levels[-1], seed) for seed in range(2)]
        while len((await match.newest()).view.tiles) < 3:
            for seat, bot in zip(seats, bots, strict=True):
                update = await match.newest(seat.number)
                sight = Sight(seat.table, seat.number, update.view, update.legal, seat.now_ms)
                if update.legal and (action := bot(sight)):
                    await call(platform.address, act_request(seat, str(action)), seat.token)

        returned = await leaves.join(info.match_id)
        assert (returned.number, returned.token) == (1, seats[1].token)
        seen_on_return = await anext(returned.updates())
        async for seen_all_along in seats[0].updates():
            if seen_all_along.view and seen_all_along.view.moves == seen_on_return.view.moves:
                break
        assert mall(seen_on_return) == mall(seen_all_along) == mall(await match.newest())


async def test_a_stream_resumes_from_any_update_with_no_gap_and_no_repeat(platform):
    async def listen_and_hang_up(client, after):
        async with contextlib.aclosing(client.watch(match.id, after=after)) as updates:
            return [await anext(updates) for _ in range(3)]

    async def chat():
        for line in range(30):
            await match.seats[0].act(f"say {line}")

    async with seated(platform, "magic-maze", 2, LONG_SAND) as match, platform.client() as client:
        chatting, heard = asyncio.create_task(chat()), []
        while len(heard) < 33:
            heard += await listen_and_hang_up(client, len(heard))
        await chatting
        assert heard == [update async for update in client.updates(match.id)][:33]
