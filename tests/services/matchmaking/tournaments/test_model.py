"""Random steps on a real platform. After each, every screen must come to say what the matches do.

`MATCHLOG_MODEL_SEEDS=20` runs more evenings than the usual one of each kind.
"""

import contextlib
import os
import random

import pytest

from matchlog.client import ServerError
from matchlog.tournament.audit import audit_tournament
from matchlog.v1.log_pb2 import Ruling
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_PLAYING
from matchlog.v1.tournament_log_pb2 import TournamentEntry
from tests.services.matchmaking.tournaments.drivers import hosted, people, tables_of, until

SEEDS = range(int(os.environ.get("MATCHLOG_MODEL_SEEDS", "1")))
STEPS = 40
HOUR_MS = 3_600_000
EVENTS = {
    "swiss": (people(*"ABCDE"), {"rounds": 3, "best_of": 3}),
    "duplicate": (
        [{"name": name, "team": "XY"[seat % 2]} for seat, name in enumerate("ABCD")],
        {"game": "mine-map", "options": {}},
    ),
}


class Evening:
    def __init__(self, event, seed, report):
        self.event, self.chance, self.report = event, random.Random(seed), report

    async def step(self):
        steps = [self.go_on, self.sit] * 3 + [self.call, self.rule, self.rule, self.pause]
        steps += [self.forfeit, self.correct, self.come_or_go, self.new_card]
        with contextlib.suppress(ServerError, IndexError):  # Refused, or nothing to choose from.
            await self.chance.choice(steps)()

    def a_table(self):
        return self.chance.choice(tables_of(self.report)[-3:])

    async def go_on(self):
        await self.event.direct(pause=False)
        await self.event.start_round()

    async def pause(self):
        await self.event.direct(pause=True)

    async def join(self, player, match):
        return await (await self.event.card_holder(player)).join(match["match_id"])

    async def sit(self):
        match = self.a_table()["matches"][-1]
        for player in match["seats"]:
            await self.join(player, match)

    async def call(self):
        match = self.chance.choice(self.a_table()["matches"])
        await (await self.join(self.chance.choice(match["seats"]), match)).call_arbiter()

    async def rule(self):
        kind = self.chance.choice(["hold", "resume", "note", "call_time"])
        match = self.chance.choice(self.a_table()["matches"])
        await self.event.organizer.rule(match["match_id"], Ruling(reason="Why", **{kind: {}}))

    async def forfeit(self):
        table = self.a_table()
        entrant = self.chance.choice(table["entrants"])
        await self.event.direct(forfeit={"table": table["key"], "entrant": entrant})

    async def correct(self):
        correction = {"match": self.a_table()["matches"][-1]["key"], "later": "LATER_REPLAY"}
        if self.chance.random() < 0.6:
            correction["result"] = self.a_result()
        await self.event.direct("Why", correct=correction)

    def a_result(self):
        score = self.chance.randrange(9)
        return {"rank": [score]} if self.report["teams"] else {"places": [1 + score % 2, 1]}

    async def come_or_go(self):
        player = self.chance.choice(self.report["players"][:2])
        step = "withdraw" if player["status"] == "active" else "sign_up"
        client = await self.event.card_holder(player["id"])
        await client.tournaments.attend(self.event.id, **{step: {}})

    async def new_card(self):
        await self.event.direct(link={"player": self.chance.choice(self.report["players"])["id"]})

    async def true_state(self, table, annulled=False):
        """From the matches' own logs, with no regard to the tournament's."""
        ids = filter(None, (match["match_id"] for match in table["matches"]))
        infos = [await self.event.organizer.get_match(match_id) for match_id in ids]
        if any(info.calling_seats for info in infos):
            return "called"
        if live := [info for info in infos if info.stage != STAGE_OVER]:
            if live[-1].held:
                return "paused"
            return "playing" if live[-1].stage == STAGE_PLAYING else "waiting"
        if not table["done"]:
            return None if self.is_due(table) else table["state"]
        if all(info.HasField("voided") for info in infos) and annulled:
            return "void"
        ruled = any(match["corrected"] and match["state"] == "over" for match in table["matches"])
        counted = ruled or not all(info.HasField("voided") for info in infos)
        return "finished" if counted else "forfeited"

    def is_due(self, table):
        """A match that is played again waits, unopened, while one of its players is at another."""
        others = (one for one in tables_of(self.report) if one is not table and not one["done"])
        return not any(set(one["entrants"]) & set(table["entrants"]) for one in others)

    async def screens_agree(self):
        self.report = await self.event.report()
        public = tables_of(await self.event.report(as_public=True))
        states = {table["key"]: table["state"] for table in tables_of(self.report)}
        if states != {table["key"]: table["state"] for table in public}:
            return False
        for round_ in self.report["rounds"]:
            for table in (*round_["tables"], *round_["annulled"]):
                if table["state"] != await self.true_state(table, table in round_["annulled"]):
                    return False
        return all([await self.own_page_agrees(one["id"]) for one in self.report["players"]])

    async def own_page_agrees(self, player):
        own = await (await self.event.card_holder(player)).tournaments.attendance(self.event.id)
        if not own.HasField("table"):
            return True
        info = await self.event.organizer.get_match(own.table.match_id)
        holder = info.seats[own.table.seat].plan.person
        states = [
            table["state"]
            for table in tables_of(self.report)
            if (table["number"], table["done"]) == (own.table.number, False)
        ]
        is_in = own.status == TournamentEntry.STATUS_ACTIVE
        return is_in and holder.name == own.name and own.table.state in states

    async def finish(self):
        await self.event.direct(pause=False)
        while (report := await self.event.report())["next_step"] != "done":
            if not (playing := [table for table in tables_of(report) if not table["done"]]):
                await self.event.start_round()
            for table in playing:
                correction = {"match": table["matches"][-1]["key"], "later": "LATER_KEEP"}
                await self.event.direct("Late", correct=correction | {"result": self.a_result()})
        return report

    async def exported(self):
        with contextlib.suppress(ServerError):  # Its last matches may still be sealed.
            return await self.event.organizer.tournaments.export_log(self.event.id)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", EVENTS)
async def test_every_screen_follows_the_matches_and_the_export_passes(platform, kind, seed):
    players, settings = EVENTS[kind]
    limits = {"round_limit_ms": HOUR_MS, "no_show_ms": HOUR_MS}
    async with hosted(platform, players, **settings, **limits) as event:
        evening = Evening(event, seed, await event.report())
        for number in range(STEPS):
            await evening.step()
            await until(evening.screens_agree, f"the screens to agree after step {number}")
        final = await evening.finish()
        await until(evening.screens_agree, "the screens to agree at the end")
        audited = audit_tournament(await until(evening.exported, "the export")).report
        assert [row.id for row in audited.standings] == [row["id"] for row in final["standings"]]
