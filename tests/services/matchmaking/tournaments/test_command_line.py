"""An organizer runs events with `matchlog tournament` alone."""

import asyncio
import json
import re
import shlex

import pytest

from matchlog_services.cli import main
from matchlog_services.cli.terminal import console
from tests.services.matchmaking.tournaments.drivers import Event, hosted, matches_of, points

ROSTER = "Name;Phone\nAda;1\n=Bo;2\n[red]Cy;3\nAda;4\n"


@pytest.fixture
def run(platform, tmp_path, monkeypatch, capsys):
    """Runs a command in this process, which is far quicker than starting one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MATCHLOG_SERVER", platform.address)
    monkeypatch.setenv("MATCHLOG_TOKEN", platform.organizer_token)

    async def run_command(words, status=0):
        assert await asyncio.to_thread(main, ["tournament", *shlex.split(words)]) == status
        out, error = capsys.readouterr()
        return json.loads(out) if "--json" in words else error if status else out

    return run_command


async def test_a_swiss_from_the_roster_to_the_export(platform, run, tmp_path):
    (tmp_path / "roster.csv").write_text(ROSTER)
    made = await run("create --game volt --name Friday --check-in --arbiter Rae --json")
    async with Event(platform, made["id"]) as event:
        id_ = event.id
        assert made["links"]["sign-up"].endswith(f"/join#{(await event.view()).sign_up_code}")
        assert "Friday" in await run("list")
        assert "'Ada' is in rows 2, 5" in await run(f"add {id_} roster.csv")
        await run(f"configure {id_} --rounds 2 --round-limit 30 --option max_rounds=9")
        settings = (await event.view()).settings
        assert (settings.name, settings.check_in, settings.rounds) == ("Friday", True, 2)
        assert [arbiter.name for arbiter in settings.arbiters] == ["Rae"]
        assert (await run(f"cards {id_}")).count(f"/login?to=/t/{id_}/me#") == 4

        assert "checked in, and there are 0" in await run(f"pair {id_}", status=2)
        assert "could be p1 or p4" in await run(f"check-in {id_} ada", status=2)
        await run(f"check-in {id_} --all")
        assert "Table 1: Ada (#1) – [red]Cy" in await run(f"pair {id_}")
        assert "Table 1: Ada (#1) – =Bo" in await run(f"swap {id_} =Bo [red]Cy")
        await run(f"start {id_}")
        await (await event.sit("p1")).call_arbiter()
        await event.report_when(lambda report: report["calls"], "the call")
        await event.view_when(lambda view: len(view.live_tables) == 2, "the tables")
        first = (await run(f"tables {id_} --json"))[0]
        assert (first["table"], first["absent"], first["calling"]) == ("1.1", ["=Bo"], ["Ada (#1)"])
        assert "waiting" in await run(f"tables {id_}")

        assert "All tables are paused" in await run(f"pause {id_} --reason Drill")
        await run(f"add-time {id_} 5")
        await run(f"resume {id_}")
        await run(f"announce {id_} 'Back in' --token {made['arbiters'][0]['token']}")
        await run(f"forfeit {id_} =Bo")
        await run(f"correct {id_} 1.2 --places 1,2 --reason Adjudicated")
        await run(f"withdraw {id_} =Bo")
        assert "4 of the names" in await run(f"add {id_} roster.csv --player Dee", status=2)
        assert "In all: 5" in await run(f"add {id_} roster.csv --player Dee --repeats skip")
        await run(f"check-in {id_} Dee")
        await run(f"pair {id_}")
        await run(f"start {id_}")

        late = f"correct {id_} 1.2 --places 2,1 --reason Misread"
        assert "--later keep" in await run(late, status=2)
        await run(f"{late} --later keep")
        await run(f"disqualify {id_} Dee --reason Conduct")
        tables = (await event.report())["rounds"][1]["tables"]
        [left] = [table["number"] for table in tables if not table["done"]]
        assert "is over" in await run(f"correct {id_} 2.{left} --places 1,1 --reason Agreed")

        shown = await run(f"show {id_}")
        assert "1. Ada (#1)   2. =Bo (forfeit)" in shown
        assert "Rae: Back in" in shown
        assert "disqualified" in await run(f"players {id_}")
        assert sum(points(await run(f"show {id_} --public --json")).values()) == 4
        await run(f"export {id_} results.csv")
        assert ",'=Bo," in (tmp_path / "results.csv").read_text()


async def test_an_evening_that_goes_wrong(platform, run, tmp_path, monkeypatch):
    names = ["Kim", "Kim", "Ada", "Bo", "Cy", "Di", "Eve", "Typo"]
    players = [{"name": name, "external_id": f"{1007 + n}"} for n, name in enumerate(names)]
    async with hosted(platform, players, rounds=2) as event:
        id_ = event.id
        await run(f"configure {id_} --round-limit 30 --no-show-time 10")
        await run(f"remove {id_} Typo")
        await run(f"rename {id_} 1009 Adah")
        for kim in ("'Kim (1008)'", "'kim (#2)'"):
            report = await run(f"bye {id_} {kim} --json")
            assert [player["id"] for player in report["players"] if player["excused"]] == ["p2"]
            await run(f"bye {id_} {kim} --undo")
        assert re.search(r"p2 +Kim \(#2\) +1008", await run(f"players {id_}"))
        assert "Kim (#1)  1007" in await run(f"cards {id_}")

        await run(f"pair {id_}")
        assert "again to include Fay" in await run(f"add {id_} --player Fay")
        assert "discarded, because Eve is no longer" in await run(f"withdraw {id_} Eve")
        await run(f"bye {id_} Fay")
        assert "Bye: Fay (requested)" in await run(f"pair {id_}")
        started = await run(f"start {id_} --countdown 60")
        assert "Play begins in" in started
        assert "in play" not in started
        view = await event.view_when(lambda view: len(view.live_tables) == 3, "the tables")
        first, second, third = view.live_tables

        await run(f"add-time {id_} 5 --table 2")
        rows = await run(f"tables {id_} --json")
        assert [row["state"] for row in rows] == ["waiting"] * 3
        assert [row["ends_at_ms"] - rows[0]["ends_at_ms"] for row in rows] == [0, 300_000, 0]
        await event.sit(first.players[0])
        await event.view_when(lambda v: v.live_tables[0].info.seats[0].person.name, "the seat")
        assert "Table 1.1 has lost its player" in await run(f"replace {id_} {first.players[0]}")
        await event.view_when(
            lambda v: not v.live_tables[0].info.seats[0].person.name, "a new seat"
        )

        seat = await event.sit(first.players[0])
        await run(f"correct {id_} 1.1 --places 2,1 --reason Slip")
        await event.match_when(first.info.match_id, lambda info: info.result.places, "its end")
        assert "nothing was changed" in await run(f"correct {id_} 1.1 --places 2,1 --reason Same")
        await run(f"pause {id_}")
        assert "All tables are paused. Next: `resume`." in await run(f"tables {id_}")
        await run(f"resume {id_}")
        await seat.call_arbiter()
        await event.report_when(lambda report: report["calls"], "the call")
        monkeypatch.setattr(console, "width", 20)
        shown = await run(f"tables {id_}")
        assert f"{first.info.match_id}  called" in shown
        assert "the match is over; calling: Kim (#1)" in shown
        assert f"matchlog arbiter note {first.info.match_id}" in shown
        assert id_ in await run("list")

        assert "give --table" in await run(f"forfeit {id_}", status=2)
        assert "no table '1.9'" in await run(f"forfeit {id_} --table 1.9", status=2)
        seat = await event.sit(second.players[0])
        await run(f"forfeit {id_} --table 1.2")
        assert [update.voided async for update in seat.updates()][-1]
        for player in third.players:
            report = await run(f"forfeit {id_} {player} --json")
        absent = [table["absent"] for table in report["rounds"][0]["tables"]]
        assert absent == [[], second.players, third.players]

        await run(f"announce {id_} Pizza")
        await run(f"announce {id_} Quiet")
        [number] = re.findall(r"Pizza \(announcement (\d+)\)", await run(f"show {id_}"))
        await run(f"retract {id_} {number}")
        assert re.findall("Pizza|Quiet", await run(f"show {id_}")) == ["Quiet"]
        assert f"no announcement {number}" in await run(f"retract {id_} {number}", status=2)
        await run(f"retract {id_}")
        assert "Quiet" not in await run(f"show {id_}")

        assert ".json or .matchlog" in await run(f"export {id_} results.txt", status=2)
        await run(f"export {id_} staff.csv")
        await run(f"export {id_} public.csv --public")
        assert "1007" in (tmp_path / "staff.csv").read_text()
        assert "1007" not in (tmp_path / "public.csv").read_text()


async def test_a_duplicate_event_of_bots(platform, run):
    quick = "--option max_rounds=2 --pace 0"
    made = await run(f"create --game mine-map --rounds 1 --table-size 2 {quick} --json")
    async with Event(platform, made["id"]) as event:
        id_ = event.id
        await run(f"add {id_} --bots 5 --level random")
        await run(f"team {id_} 'Bot 1' Moles")
        await run(f"team {id_} p2 Moles")
        await run(f"team {id_} p3 Moles")
        await run(f"draw-teams {id_}")
        await run(f"pair {id_}")
        await run(f"start {id_} --countdown 0")
        await event.round_over()

        assert "--team and --rank" in await run(
            f"correct {id_} 1.2 --places 1 --reason x", status=2
        )
        win = "--team won --scores 99 --rank 99,-1 --reason Recount"
        report = await run(f"correct {id_} 1.2 {win} --json")
        assert [row["name"] for row in report["standings"]] == ["Team 1", "Moles"]
        match_id = matches_of(report)[1]["match_id"]
        await event.match_when(match_id, lambda info: info.result.scores == [99, 99], "its log")
        assert "Table 2: 1. Team 1, score 99" in await run(f"show {id_}")


async def test_changing_one_setting_fills_in_those_that_follow_from_it(platform, run):
    id_ = (await run("create --game volt --option max_rounds=9 --top-cut 4 --json"))["id"]
    async with Event(platform, id_) as event:
        await run(f"configure {id_} --table-size 4 --option points_to_win=2 --sign-up-closed")
        settings = (await event.view()).settings
        assert list(settings.points_by_place) == [3, 2, 1, 0]
        assert json.loads(settings.options_json) == {"max_rounds": 9, "points_to_win": 2}
        await run(f"configure {id_} --game mine-map --top-cut 0 --no-sign-up-closed")
        settings = (await event.view()).settings
        assert (settings.format, settings.sign_up_closed) == ("duplicate", False)
    assert "no tournament 'nope'" in await run("show nope", status=2)
