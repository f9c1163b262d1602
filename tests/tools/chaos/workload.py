"""Bots that play every game, and tournaments, as ordinary clients. They keep all they are told."""

import asyncio
import contextlib
import time
import traceback
from collections import Counter
from random import Random

from matchlog.client import ServerError
from tests.services.matchmaking.tournaments.drivers import hosted, people
from tests.support.harness import PATIENCE_SECONDS
from tests.tools.chaos.checker import Evidence, Played

PACE_SECONDS = 0.15
_ENTRANTS = ("Ana", "Bo", "Cy", "Di")


def options_for(game, clock_seconds):
    return {
        "volt": {
            "max_rounds": 40,
            "program_seconds": clock_seconds,
            "place_seconds": clock_seconds,
        },
        "mine-map": {"max_rounds": 25, "turn_seconds": clock_seconds},
        "magic-maze": {"sand_seconds": 20},
    }[game]


class Workload:
    """Each table starts a new match whenever one ends, until `stopping` is set."""

    def __init__(
        self, cluster, random, games, clock_seconds, extras=True, patience_seconds=PATIENCE_SECONDS
    ):
        """`extras` are the tournaments, and a table with a house bot."""
        self.games, self.clock_seconds, self._extras = games, clock_seconds, extras
        self.patience_seconds = patience_seconds
        """How long a match may hang, with no fault, before the run goes on without it."""
        self.evidence = Evidence()
        self.stopping = asyncio.Event()
        self.waits = []
        """From one acknowledged action of a match to its next, as times on the monotonic clock."""
        self.acknowledged_at = {}
        """For each match that is being played."""
        self._cluster = cluster
        self._random = random
        self._rated = Counter()

    async def run(self):
        tables = [self._keep_table(game) for game in self.games for _ in range(2)]
        if self._extras:
            tables += [self._keep_table("volt", house_bot=True), self._keep_tournaments()]
        playing = [asyncio.create_task(self._noting_errors(table)) for table in tables]
        try:
            await self.stopping.wait()
            async with asyncio.timeout(self.patience_seconds):
                await asyncio.gather(*playing)
        except TimeoutError:
            self.evidence.errors.append("a match or a tournament never ended")
        finally:
            for table in playing:
                table.cancel()
            await asyncio.wait(playing)
        await self._noting_errors(self._gather_exports())
        await self._noting_errors(self._gather_ratings())

    async def until_play_goes_on(self, seconds):
        since = time.monotonic()
        while time.monotonic() < since + seconds:
            if all(moment > since for moment in self.acknowledged_at.values()):
                return
            await asyncio.sleep(0.05)

    async def _noting_errors(self, work):
        try:
            await work
        except* ServerError as errors:
            traceback.print_exception(errors)
            self.evidence.errors.extend(map(repr, errors.exceptions))

    async def _keep_table(self, game, house_bot=False):
        options, bots = options_for(game, self.clock_seconds), {2: "random"} if house_bot else {}
        async with contextlib.AsyncExitStack() as stack:
            clients = [await stack.enter_async_context(self._cluster.client(name)) for name in "AB"]
            while not self.stopping.is_set():
                info = await clients[0].create_match(
                    game, players=2 + len(bots), options=options, bots=bots, bot_pace_ms=100
                )
                await self._play_match(info.match_id, clients)

    async def _keep_tournaments(self):
        options = options_for("volt", self.clock_seconds) | {"max_rounds": 10}
        while not self.stopping.is_set():
            async with hosted(
                self._cluster, people(*_ENTRANTS), options=options, rounds=2
            ) as event:
                while (report := await event.round_over())["next_step"] != "done":
                    async with asyncio.TaskGroup() as round_:
                        for table in await event.open_round():
                            clients = [await event.card_holder(one) for one in table.players]
                            round_.create_task(self._play_match(table.info.match_id, clients))
                export = await event.organizer.tournaments.export_log(event.id)
                self.evidence.tournaments.append((export, report["standings"]))

    async def _play_match(self, match_id, clients):
        self.evidence.matches.append(played := Played(match_id))
        # All are seated before the last starts the clock, so nobody's time goes on finding a seat.
        seats = [await client.join(match_id) for client in clients]
        try:
            async with self._cluster.client("Spectator") as spectator, asyncio.TaskGroup() as table:
                table.create_task(self._watch(spectator, played))
                for seat in seats:
                    table.create_task(self._play_seat(seat, played))
        finally:
            self.acknowledged_at.pop(match_id, None)
            for seat in seats:
                played.receipts += seat.receipts
                await seat.close()

    async def _play_seat(self, seat, played):
        random, newest, news = Random(self._random.getrandbits(63)), [], asyncio.Event()

        async def listen():
            async for update in seat.updates():
                newest[:] = [update]
                news.set()

        async def play():
            answered = 0
            while await news.wait():
                await asyncio.sleep(PACE_SECONDS)
                news.clear()
                [update] = newest
                if update.result:
                    return
                if update.legal and update.number >= answered:
                    action = "resign" if self.stopping.is_set() else random.choice(update.legal)
                    played.actions_sent[seat.number] += 1
                    answered = (await seat.act(action)).update_number
                    self._note_progress(seat.match_id)

        async with asyncio.TaskGroup() as both:
            both.create_task(listen())
            both.create_task(play())

    def _note_progress(self, match_id):
        now = time.monotonic()
        self.waits.append((self.acknowledged_at.get(match_id, now), now))
        self.acknowledged_at[match_id] = now

    async def _watch(self, spectator, played):
        async for update in spectator.watch(played.match_id):
            played.watched.append(update)

    async def _gather_exports(self):
        async with self._cluster.client("Auditor") as auditor:
            for played in self.evidence.matches:
                with contextlib.suppress(ServerError):  # The checker finds that there is none.
                    played.export = await auditor.export(played.match_id)
                    info = await auditor.get_match(played.match_id)
                    if info.game == "volt" and len(info.seats) == 2:
                        self._rated.update(seat.person.person_id for seat in info.seats)

    async def _gather_ratings(self):
        """Ratings follow a moment after a result, so too low a count is asked for again."""
        give_up_at, shown = time.monotonic() + self.patience_seconds, self.evidence.rated_matches
        async with self._cluster.client("Auditor") as auditor:
            for person_id, count in self._rated.items():
                while True:
                    ratings = await auditor.lobby.ratings(person_id)
                    shown[person_id] = sum(rating.matches for rating in ratings)
                    if shown[person_id] >= count or time.monotonic() > give_up_at:
                        break
                    await asyncio.sleep(0.1)
