"""Runs tournaments on a real platform, as their organizer and their players would."""

import asyncio
import contextlib
import json

from matchlog.v1.tournament_log_pb2 import TournamentSettings
from tests.support.harness import PATIENCE_SECONDS

QUICK_OPTIONS = {
    "volt": {"max_rounds": 1, "program_seconds": 0, "place_seconds": 0},
    "mine-map": {"max_rounds": 2},
    "magic-maze": {"sand_seconds": 1},
}
TEAM_SIZES = {"Ants": 3, "Bees": 3, "Cats": 4, "Does": 4, "Eels": 5, "Foxes": 5}


def house_bots(count):
    return [{"name": f"Bot {number}", "house_bot": "random"} for number in range(1, count + 1)]


def teams_of_bots(sizes=TEAM_SIZES):
    """Only Magic Maze seats five."""
    return [
        {"name": f"{team} {number}", "team": team, "house_bot": "random"}
        for team, size in sizes.items()
        for number in range(1, size + 1)
    ]


def people(*names):
    return [{"name": name} for name in names]


async def until(look, what):
    """Returns the first true value. It asks seldom, since each answer costs the server a report."""
    try:
        async with asyncio.timeout(4 * PATIENCE_SECONDS):
            while not (value := await look()):
                await asyncio.sleep(0.1)
    except TimeoutError:
        raise AssertionError(f"gave up waiting for {what}") from None
    return value


@contextlib.asynccontextmanager
async def hosted(platform, players=(), game="volt", options=None, **settings):
    """A new tournament with these registrations, of quick games unless `options` are given."""
    options_json = json.dumps(QUICK_OPTIONS[game] if options is None else options)
    settings.setdefault("bot_pace_ms", 100 if game == "magic-maze" else 0)
    settings = TournamentSettings(game=game, options_json=options_json, **settings)
    async with platform.organizer() as organizer:
        tournament_id = (await organizer.tournaments.create(settings)).tournament_id
        async with Event(platform, tournament_id) as event:
            if players:
                await event.direct(register={"players": players})
            yield event


class Event(contextlib.AsyncExitStack):
    """The organizer's hold on a tournament, however it was made. Use it with `async with`."""

    def __init__(self, platform, tournament_id):
        super().__init__()
        self.platform, self.id = platform, tournament_id
        self.organizer = self.client(token=platform.organizer_token)
        self._cards = {}

    def client(self, name="Player", token=""):
        client = self.platform.client(name, token)
        self.push_async_callback(client.close)
        return client

    async def card_holder(self, player):
        """The client of whoever scanned this player's card, as it is now."""
        [token] = [
            c.token for c in await self.organizer.tournaments.cards(self.id) if c.player == player
        ]
        if token not in self._cards:
            self._cards[token] = self.client(token=token)
        return self._cards[token]

    async def direct(self, reason="", **step):
        """Returns the report after the step."""
        view = await self.organizer.tournaments.direct(self.id, reason, **step)
        return json.loads(view.report_json)

    async def configure(self, **changes):
        settings = (await self.view()).settings
        for name in changes:
            settings.ClearField(name)
        settings.MergeFrom(TournamentSettings(**changes))
        return await self.direct(configure=settings)

    async def view(self, as_public=False):
        return await self.organizer.tournaments.get(self.id, as_public=as_public)

    async def report(self, as_public=False):
        return json.loads((await self.view(as_public)).report_json)

    async def report_when(self, holds, what, as_public=False):
        async def look():
            return report if holds(report := await self.report(as_public)) else None

        return await until(look, what)

    async def states_become(self, states, as_public=False):
        def holds(report):
            return [table["state"] for table in tables_of(report)] == states

        await self.report_when(holds, f"the tables to be {states}", as_public)

    async def view_when(self, holds, what):
        async def look():
            return view if holds(view := await self.view()) else None

        return await until(look, what)

    async def match_when(self, match_id, holds, what):
        async def look():
            return info if holds(info := await self.organizer.get_match(match_id)) else None

        return await until(look, what)

    async def start_round(self, countdown_ms=0):
        """Pairs and starts the next round, and returns its tables as they were paired."""
        await self.direct(pair={})
        return (await self.direct(start={"countdown_ms": countdown_ms}))["rounds"][-1]["tables"]

    async def open_round(self, countdown_ms=0):
        """As `start_round`, for people: returns the live tables once all are open."""
        count = len(await self.start_round(countdown_ms))
        view = await self.view_when(lambda view: len(view.live_tables) == count, "the tables")
        return view.live_tables

    async def round_over(self):
        return await self.report_when(lambda report: report["next_step"] != "wait", "the results")

    async def play_out(self):
        """Starts round after round, for players who play by themselves. Returns the last report."""
        while (report := await self.round_over())["next_step"] != "done":
            await self.start_round()
        return report

    async def sit(self, player):
        """The player goes from their own page to their seat."""
        client = await self.card_holder(player)

        async def look():
            return (await client.tournaments.attendance(self.id)).table.match_id

        return await client.join(await until(look, f"the table of {player}"))

    async def seat_all(self, table):
        """Returns a live table's seats once it is dealt."""
        seats = [await self.sit(player) for player in table.players]
        for seat in seats:
            async for update in seat.updates():
                if update.view is not None:
                    break
        return seats

    async def win(self, table, winner):
        """At a live table of two, the other resigns."""
        seats = await self.seat_all(table)
        assert (await seats[1 - list(table.players).index(winner)].resign()).accepted


def tables_of(report):
    return [table for round_ in report["rounds"] for table in round_["tables"]]


def matches_of(report):
    return [match for table in tables_of(report) for match in table["matches"]]


def points(report):
    return {row["id"]: row["points"] for row in report["standings"]}
