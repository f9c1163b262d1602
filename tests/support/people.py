"""People on a real platform, and the calls that the typed client makes for them."""

import contextlib
import secrets

import aiohttp

from matchlog.client import Client
from matchlog.tournament.ratings import RatedResult, Rating, rate
from tests.support.harness import PATIENCE_SECONDS, eventually


class Refused(Exception):
    pass


class People(contextlib.AsyncExitStack):
    def __init__(self, platform):
        super().__init__()
        self.platform = platform

    async def __aenter__(self):
        self._http = await self.enter_async_context(aiohttp.ClientSession())
        self.organizer = await self.enter_async_context(self.platform.organizer())
        return self

    async def new(self, name, *, bot=False):
        """A client that has signed up, with its `person_id`."""
        client = Client(self.platform.address, bot=bot, patience_seconds=PATIENCE_SECONDS)
        await self.enter_async_context(client)
        client.person_id = (await client.sign_up(name)).person_id
        return client

    async def several(self, count):
        return [await self.new(f"Player {number}") for number in range(count)]

    async def call(self, client, method, **request):
        """Calls over HTTP, PlayersService unless another is named, and sits out any outage."""
        path = method if "/" in method else f"PlayersService/{method}"
        url = f"http://{self.platform.address}/api/v1/{path}"
        headers = {"Authorization": f"Bearer {client.token}"} if client else {}

        async def answered():
            async with self._http.post(url, json=request, headers=headers) as response:
                return response.status != 503 and (response.ok, await response.json())

        ok, answer = await eventually(answered, method)
        if not ok:
            raise Refused(f"{answer['code']}: {answer['message']}")
        return answer

    async def enter(self, client, **request):
        request.setdefault("requestId", secrets.token_hex(8))
        return (await self.call(client, "EnterQueue", **request))["ticket"]

    async def reaches(self, client, state):
        """Waits for a ticket's state, such as "CALLED"."""

        async def there():
            ticket = (await self.call(client, "GetTicket"))["ticket"]
            return ticket["state"] == f"TICKET_STATE_{state}" and ticket

        return await eventually(there, f"a ticket to be {state}")


async def play(match, *players):
    """They take the seats in order, and the last resigns."""
    seats = [await one.join(match.match_id, seat=number) for number, one in enumerate(players)]
    async for update in seats[-1].updates():
        if not update.waiting:
            break
    assert (await seats[-1].resign()).accepted
    for seat in seats:
        await seat.close()
    return match.match_id


async def beat(winner, loser):
    return await play(await winner.create_match("volt", players=2), winner, loser)


def tally(*duels):
    """The ratings that the library gives for these winners and losers, by client."""
    return rate(RatedResult(str(number), duel, [1, 2]) for number, duel in enumerate(duels))


async def rated(client):
    found = await client.lobby.ratings(client.person_id)
    return Rating(found[0].mu, found[0].sigma, found[0].matches) if found else None


async def rated_as(expected):
    async def agree():
        return {client: await rated(client) for client in expected} == expected

    await eventually(agree, f"the ratings {list(expected.values())}")
