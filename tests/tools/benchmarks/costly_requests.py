"""Requests that are permitted, and that would stall or swell a careless server.

Each is a context that prepares a platform, and gives a function that makes the request and says
what came of it. `REQUESTS` also names the game whose rules process it burdens.
"""

import asyncio
import contextlib
import os
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import aiohttp

from matchlog.client import ServerError
from matchlog.v1.tournament_pb2 import PreviewRosterRequest
from tests.services.matchmaking.tournaments.drivers import hosted, people
from tests.support import hostile
from tests.support.harness import MATCHLOG, environment
from tests.support.matches import ENDLESS_VOLT, Seated, call, connected
from tests.support.stored_logs import Log, long_heist, person, store

SECONDS = 10
FORK_ENTRIES, PAGED_BYTES = 50_000, 30_000_000
FIELD, PHONES, PHONES_NICENESS = 1000, 300, 10
CHANGES, CHANGE_SECONDS = 8, 2
BOT_MATCHES, BOT_SECONDS, BOT_CLOCK_SECONDS = 40, 30, 5


async def refusal(request):
    try:
        await request
    except ServerError as error:
        return error.code.name
    return "accepted"


@contextlib.asynccontextmanager
async def nothing(_):
    async def wait():
        await asyncio.sleep(SECONDS)
        return "no request, for comparison"

    yield wait


@contextlib.asynccontextmanager
async def dotted_key(platform):
    async def create():
        answers, ends = [], time.monotonic() + SECONDS
        while time.monotonic() < ends:
            options = {"tiles": hostile.dotted_key()}
            answers.append(await refusal(client.create_match("magic-maze", options=options)))
            await asyncio.sleep(0.05)
        return f"{len(answers)} matches asked for, {', '.join(set(answers))}"

    async with platform.client() as client:
        yield create


@contextlib.asynccontextmanager
async def what_if(platform):
    log = long_heist(platform.signer, FORK_ENTRIES)
    first = next(one.entry for one in log.history.records if one.entry.HasField("action"))
    async with connected(platform) as bus:
        await store(bus, log)

    async def fork():
        """The action stands in for itself, so that every later one is played again."""
        info = await client.fork(log.id, first.index, replace=first.action.text)
        assert info.HasField("result"), info
        return f"{len(log.history):,} entries played again"

    async with platform.client() as client:
        await anext(client.list_matches())  # The projections have now read the log.
        yield fork


@contextlib.asynccontextmanager
async def phones(platform):
    async def crowd():
        hall = Phones(platform.address, event.id)
        # Phones are other machines, so here they give way. On Linux a thread has its own priority.
        with ThreadPoolExecutor(1, initializer=os.nice, initargs=[PHONES_NICENESS]) as thread:
            staying = hall.visit(cards[:PHONES], SECONDS + CHANGES * CHANGE_SECONDS)
            visit = asyncio.wrap_future(thread.submit(asyncio.run, staying))
            await asyncio.sleep(SECONDS)
            for number in range(CHANGES):
                await event.organizer.tournaments.direct(event.id, announce=f"News {number}")
                await asyncio.sleep(CHANGE_SECONDS)
            await visit
        kb = len((await event.view(as_public=True)).report_json) / 1e3
        loading = f"a page loads in {median(hall.loads_ms):.0f} ms"
        return f"a report of {kb:.0f} KB, pushed {hall.pushed} times; {loading}"

    field = people(*(f"Player number {number}" for number in range(FIELD)))
    async with hosted(platform, field) as event:
        await event.open_round()
        cards = await event.organizer.tournaments.cards(event.id)
        yield crowd


class Phones:
    def __init__(self, address, tournament_id):
        self.pushed, self.loads_ms = 0, []
        self._address, self._query = address, {"tournamentId": tournament_id}

    async def visit(self, cards, seconds):
        """They come one after another, and each stays for so long."""
        connector = aiohttp.TCPConnector(limit=0)
        url, spacing = f"http://{self._address}", SECONDS / len(cards)
        async with (
            aiohttp.ClientSession(url, connector=connector, auto_decompress=False) as session,
            asyncio.TaskGroup() as tasks,
        ):
            for card in cards:
                tasks.create_task(self._follow(session, card, seconds))
                await asyncio.sleep(spacing)

    async def _follow(self, session, card, seconds):
        """As the pages do: one call, then live queries for the report and the player's table."""
        started, public = time.perf_counter(), self._query | {"asPublic": True}
        async with session.post("/api/v1/TournamentService/GetTournament", json=public) as response:
            assert response.ok, await response.read()
            await response.read()
        self.loads_ms.append(1000 * (time.perf_counter() - started))
        queries = {"getTournament": public}, {"getAttendance": self._query, "token": card.token}
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.gather(*(self._listen(session, query) for query in queries))

    async def _listen(self, session, query):
        async with session.ws_connect("/api/v1/LiveQuery?encoding=gzip", max_msg_size=0) as socket:
            await socket.send_json(query)
            async for frame in socket:
                self.pushed += frame.type == aiohttp.WSMsgType.BINARY
        raise AssertionError("a phone's stream has ended")


@contextlib.asynccontextmanager
async def paging(platform):
    log = Log(platform.signer, "chat", "magic-maze", 1).seat(person("Ada"))
    while log.history.size < PAGED_BYTES:
        log.act(0, f"say {len(log.history)} {'𝄞' * 190}")
    async with connected(platform) as bus:
        await store(bus, log.act(0, "resign"))

    async def page():
        count = sum([1 async for _ in client.updates(log.id)])
        return f"{count:,} updates of a log of {log.history.size / 1e6:.0f} MB"

    async with platform.client() as client:
        await anext(client.list_matches())
        yield page


@contextlib.asynccontextmanager
async def files(platform):
    rosters = hostile.stray_cell_xlsx(), hostile.shared_string_xlsx()
    (export := platform.home / "line-ends.matchlog").write_bytes(hostile.line_ends_export())

    async def send():
        answers = []
        for roster in rosters:
            request = PreviewRosterRequest(file=roster)
            answers.append(await refusal(call(platform.address, request, platform.organizer_token)))
        audit = await asyncio.create_subprocess_exec(
            *MATCHLOG,
            "audit",
            export,
            env=environment(platform.home),
            stdout=asyncio.subprocess.PIPE,
        )
        await audit.communicate()
        return f"the rosters: {', '.join(answers)}; the audit exits with {audit.returncode}"

    yield send


@contextlib.asynccontextmanager
async def bots(platform):
    async def open_match(client, players, **options):
        levels = dict.fromkeys(range(players), "search")
        options = ENDLESS_VOLT | options
        return await client.create_match(
            "volt", players=players, options=options, bots=levels, bot_pace_ms=0
        )

    async def open_all():
        for _ in range(BOT_MATCHES):
            await open_match(greedy, 4)
        clocks = {"program_seconds": BOT_CLOCK_SECONDS, "place_seconds": BOT_CLOCK_SECONDS}
        match = Seated(platform, (await open_match(other, 2, **clocks)).match_id, [])
        await asyncio.sleep(BOT_SECONDS)
        actions, time_outs = await match.entries("action"), await match.entries("timed_out")
        return f"another person's bots made {len(actions)} actions, with {len(time_outs)} time-outs"

    async with platform.client() as greedy, platform.client() as other:
        yield open_all


REQUESTS = {
    "nothing": ("magic-maze", nothing),
    "dotted-key": ("magic-maze", dotted_key),
    "what-if": ("magic-maze", what_if),
    "phones": ("volt", phones),
    "paging": ("magic-maze", paging),
    "files": ("volt", files),
    "bots": ("volt", bots),
}
