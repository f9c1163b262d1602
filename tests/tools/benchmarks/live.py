"""A hall of live Magic Maze tables over WebSocket: how soon the other seats see an action.

Meanwhile the sand runs out at short tables, which shows how late a deadline is told. The load
generator shares the cores, so it reads only what it needs of each frame.
"""

import asyncio
import contextlib
import gc
import json
import random
import tempfile
import time
from asyncio import TaskGroup
from pathlib import Path
from statistics import quantiles

import aiohttp
import msgspec
import uvloop

from matchlog.core.catalog import game_folder
from matchlog.log.audit import audit
from tests.support.harness import Platform
from tests.tools.benchmarks.processes import cpu_seconds, growth_of, listed, pss_mb

TABLES, SEATS, SPECTATORS_EACH = 100, 4, 10
ACTION_SECONDS = 0.5
SECONDS = 30
DEADLINES = 100
SAND_SECONDS = 2
GOAL_MS = 50
# Without timer spaces, since a random team that flips a full glass loses at once.
TILES = (game_folder("magic-maze") / "tiles.toml").read_text().replace("Ti", "..")
LIMITS = ("--limit", "streams_per_address=5000", "--limit", "connections_per_address=5000")


class Legal(msgspec.Struct):
    action: str


class Event(msgspec.Struct):
    code: str


class Update(msgspec.Struct):
    events: list[Event]
    legal: list[Legal]


class Verdict(msgspec.Struct):
    accepted: bool


class Answer(msgspec.Struct):
    verdict: Verdict


class Frame(msgspec.Struct):
    update: Update | None = None
    answer: Answer | None = None
    error: dict | None = None


read_frame = msgspec.json.Decoder(Frame).decode


def run():
    with tempfile.TemporaryDirectory() as home, Platform(Path(home), *LIMITS) as platform:
        uvloop.run(measure(platform))
    return {}


async def measure(platform):
    memory = growth_of(pss_mb, platform)
    async with contextlib.AsyncExitStack() as stack:
        connector = aiohttp.TCPConnector(limit=0)
        session = aiohttp.ClientSession(f"http://{platform.address}", connector=connector)
        await stack.enter_async_context(session)
        hall = Hall(session, platform.organizer_token, await stack.enter_async_context(TaskGroup()))
        tables = [await hall.open(SEATS, SPECTATORS_EACH, 3600) for _ in range(TABLES)]
        short = [await hall.open(1, 0, SAND_SECONDS) for _ in range(DEADLINES)]
        await asyncio.gather(*(table.start() for table in tables))
        gc.disable()  # Or the generator's own pauses would be counted as the server's.
        stack.callback(gc.enable)

        started, spacing = time.perf_counter(), (SECONDS - SAND_SECONDS) / DEADLINES
        cpu, stored_bytes = growth_of(cpu_seconds, platform), _stored_bytes(platform)
        heard_before = sum(table.spectated for table in tables)
        await asyncio.gather(
            *(table.play(random.Random(seed)) for seed, table in enumerate(tables)),
            *(table.run_out(number * spacing) for number, table in enumerate(short)),
        )
        seconds = time.perf_counter() - started
        busy, held = listed(cpu(), 100 / seconds), listed(memory())
        stored_bytes = _stored_bytes(platform) - stored_bytes
        heard = sum(table.spectated for table in tables) - heard_before
        for task in hall.listening:
            task.cancel()

    arrivals = [took for table in tables for took in table.arrivals_ms]
    print(
        f"{TABLES} tables of {SEATS}, {TABLES * SPECTATORS_EACH} spectators, {seconds:.0f} s: "
        f"{len(arrivals) / (SEATS - 1) / seconds:.0f} actions a second, "
        f"{heard / seconds:.0f} updates a second to spectators"
    )
    print(f"Per cent of a core: {busy}\nMB more than when idle: {held}")
    print(f"Bytes on disk for an action: {stored_bytes * (SEATS - 1) / len(arrivals):.0f}")
    report("From an action's sending to another seat", arrivals)
    async with platform.client() as client:
        lateness = [table.lateness_ms(await client.export(table.id)) for table in short]
    report("From a deadline to its seat", lateness)


def _stored_bytes(platform):
    return sum(path.stat().st_size for path in platform.data.glob("jetstream/**/MATCHES/**/*.blk"))


def report(what, times_ms):
    cuts = quantiles(times_ms, n=100, method="inclusive")
    figures = f"p50 {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms, worst {max(times_ms):.1f} ms"
    print(f"{what}: {figures}, of {len(times_ms)} (goal: {GOAL_MS} ms)")


class Hall:
    def __init__(self, session, organizer_token, tasks):
        self.listening = []
        self._session, self._organizer_token, self._tasks = session, organizer_token, tasks
        self._opened = 0

    async def open(self, seats, spectators, sand_seconds, delay_ms=0):
        self._opened += 1
        created = await self._call(
            "CreateMatch",
            self._organizer_token,
            requestId=f"table-{self._opened}",
            game="magic-maze",
            seats=[{}] * seats,
            broadcastDelayMs=delay_ms,
            optionsJson=json.dumps({"sand_seconds": sand_seconds, "tiles": TILES}),
        )
        match_id, tokens = created["match"]["matchId"], []
        for seat in range(seats):
            token = (await self._call("SignUp", "", name=f"Player {seat}"))["token"]
            joined = await self._call("JoinMatch", token, requestId="join", matchId=match_id)
            tokens.append(joined["seatToken"])
        players = [await self._follow(match_id, one, seat=seat) for seat, one in enumerate(tokens)]
        table = Table(match_id, players, [await self._follow(match_id) for _ in range(spectators)])
        self.listening += map(self._tasks.create_task, table.listen())
        return table

    async def _call(self, method, token, **fields):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        path = f"/api/v1/MatchmakingService/{method}"
        async with self._session.post(path, json=fields, headers=headers) as response:
            assert response.ok, await response.text()
            return await response.json()

    async def _follow(self, match_id, token="", **watch):
        socket = await self._session.ws_connect("/api/v1/GatewayService/Play")
        await socket.send_json({"watch": {"matchId": match_id, **watch}, "token": token})
        while "tick" not in (news := await socket.receive_json()):
            assert "update" in news, news
        return socket


class Table:
    """It has one action in flight at a time, so each update that comes is of that action."""

    def __init__(self, match_id, players, spectators):
        self.id, self._players, self._spectators = match_id, players, spectators
        self.arrivals_ms, self.spectated = [], 0
        self._updates = [asyncio.Queue() for _ in players]
        self._legal = [[] for _ in players]
        self._sent = 0

    def listen(self):
        return [
            *map(self._hear_seat, range(len(self._players))),
            *map(self._hear, self._spectators),
        ]

    async def start(self):
        await self._send(0, "start")
        await self._arrivals()

    async def play(self, chance, action_seconds=ACTION_SECONDS, seconds=SECONDS):
        started = time.perf_counter() + chance.random() * action_seconds
        for turn in range(int(seconds / action_seconds)):
            await asyncio.sleep(started + turn * action_seconds - time.perf_counter())
            options = [(seat, one) for seat, legal in enumerate(self._legal) for one in legal]
            seat, action = chance.choice(options)
            sent_at = time.time()
            await self._send(seat, action)
            arrivals = await self._arrivals()
            del arrivals[seat]
            self.arrivals_ms += [(arrived_at - sent_at) * 1000 for arrived_at in arrivals]

    async def run_out(self, after_seconds):
        await asyncio.sleep(after_seconds)
        await self.start()
        [self._told_at] = await self._arrivals()

    def lateness_ms(self, export):
        """The log says when the deadline was, by the clock that this process has too."""
        entries = [record.entry for record in audit(export).history.records]
        start = next(entry for entry in entries if entry.HasField("action"))
        return self._told_at * 1000 - start.wall_time_ms - SAND_SECONDS * 1000

    async def _send(self, seat, action):
        self._sent += 1
        act = {"requestId": str(self._sent), "matchId": self.id, "seat": seat, "action": action}
        await self._players[seat].send_json({"act": act})

    async def _arrivals(self):
        """When each seat got its next update."""
        return [await updates.get() for updates in self._updates]

    async def _hear_seat(self, seat):
        async for message in self._players[seat]:
            frame = read_frame(message.data)
            assert not frame.error, frame
            assert not frame.answer or frame.answer.verdict.accepted, message.data
            if frame.update and frame.update.events[0].code != "match/paused":
                self._legal[seat] = [one.action for one in frame.update.legal]
                self._updates[seat].put_nowait(time.time())
        raise AssertionError("a seat's stream has ended")

    async def _hear(self, socket):
        async for message in socket:
            self.spectated += message.data.startswith('{"update"')
        raise AssertionError("a spectator's stream has ended")
