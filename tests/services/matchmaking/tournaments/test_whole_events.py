"""Whole events, played by bots on the real services."""

import asyncio
import csv
import io
import json
from collections import Counter
from itertools import permutations

from python_calamine import CalamineWorkbook

from matchlog.client import Client
from matchlog.log.audit import audit
from matchlog.v1.match_pb2 import STAGE_OVER
from tests.services.matchmaking.tournaments.drivers import (
    TEAM_SIZES,
    hosted,
    house_bots,
    matches_of,
    teams_of_bots,
    until,
)
from tests.support.harness import PATIENCE_SECONDS


async def test_a_swiss_of_64_with_a_top_cut(platform):
    async with hosted(platform, house_bots(64), rounds=3, top_cut=8) as event:
        report = await event.play_out()
        infos = await asyncio.gather(
            *(event.organizer.get_match(match["match_id"]) for match in matches_of(report))
        )
        files = {
            kind: await event.client().tournaments.export(event.id, kind)
            for kind in ("csv", "xlsx", "json")
        }

    assert [len(round_["tables"]) for round_ in report["rounds"]] == [32, 32, 32, 4, 2, 1]
    swiss = [table for round_ in report["rounds"][:3] for table in round_["tables"]]
    assert len({frozenset(table["entrants"]) for table in swiss}) == 96
    earned = Counter()
    for match, info in zip(matches_of(report), infos, strict=True):
        assert (info.stage, info.tournament_id) == (STAGE_OVER, event.id)
        assert match["places"] == list(info.result.places)
    for match, info in zip(matches_of(report)[:96], infos, strict=False):
        for player, own, other in zip(
            match["seats"], p := info.result.places, p[::-1], strict=True
        ):
            earned[player] += 0.5 if own == other else own < other
    assert {row["id"]: row["points"] for row in report["standings"]} == dict(earned)
    [final] = report["rounds"][-1]["tables"]
    assert report["standings"][0]["id"] == final["entrants"][final["places"].index(1)]

    names = [row["name"] for row in report["standings"]]
    rows = csv.DictReader(io.StringIO(files["csv"].decode("utf-8-sig")))
    assert [row["Name"] for row in rows] == names
    header, *rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(files["xlsx"])).get_sheet_by_index(0).to_python()
    )
    assert [row[header.index("Name")] for row in rows] == names
    assert json.loads(files["json"])["standings"] == report["standings"]


async def test_a_duplicate_event_of_six_teams_over_three_deals(platform):
    async with hosted(platform, teams_of_bots(), game="magic-maze", rounds=3) as event:
        # Bots with a second of sand mostly tie, so one team is awarded one deal.
        awarded = matches_of(await event.play_out())[8]
        win = {"match": awarded["key"], "result": {"won": True, "rank": [1, 0, -900, 0]}}
        report = await event.direct("Awarded", correct=win)
        await event.match_when(awarded["match_id"], lambda info: info.result.won, "the award")
        deals = []
        for round_ in report["rounds"]:
            ids = [table["matches"][0]["match_id"] for table in round_["tables"]]
            for match_id in ids:
                await event.match_when(match_id, lambda info: not info.sealed, "the release")
            exports = [await event.client().export(match_id) for match_id in ids]
            deals.append([audit(export).history.head for export in exports])

    assert any("3 to 5 players" in warning for warning in report["warnings"])
    assert [{match.deal for match in deal} for deal in deals] == [{deal[0].deal} for deal in deals]
    assert len({deal[0].deal for deal in deals}) == 3
    matchpoints = Counter()
    for deal in deals:
        assert [match.table.players for match in deal] == list(TEAM_SIZES.values())
        ranks = {team: list(m.info.result.rank) for team, m in zip(TEAM_SIZES, deal, strict=True)}
        for team, rival in permutations(ranks, 2):
            matchpoints[team] += (ranks[team] > ranks[rival]) + (ranks[team] >= ranks[rival])
    assert {row["name"]: row["points"] for row in report["standings"]} == matchpoints


async def test_a_users_bot_signs_up_and_plays_a_series_against_the_house(platform):
    async with (
        hosted(
            platform, house_bots(1), format="single-elimination", best_of=3, check_in=True
        ) as event,
        Client(
            platform.address, name="Deep Spark", bot=True, patience_seconds=PATIENCE_SECONDS
        ) as bot,
    ):
        await bot.tournaments.enter(event.id, (await event.view()).sign_up_code)
        await event.start_round()
        played = []

        async def play_until_finished():
            own = await bot.tournaments.attendance(event.id)
            if own.table.match_id not in ("", *played):
                played.append(own.table.match_id)
                assert (own.table.game, own.table.best_of) == (len(played), 3)
                seat = await bot.join(own.table.match_id)
                assert seat.number == own.table.seat
                await seat.play(seat.table.game.bot("random", len(played)))
            return own.finished

        await until(play_until_finished, "the series")
        for match_id in played:  # Sides change, and a house bot keeps its entrant's name.
            assert "Bot 1" in [seat.person.name for seat in (await bot.get_match(match_id)).seats]
        report = await event.report()

    assert [(player["name"], player["bot"]) for player in report["players"]] == [
        ("Bot 1", True),
        ("Deep Spark", True),
    ]
    assert [match["match_id"] for match in matches_of(report)] == played
    assert len(played) in (2, 3)
