"""Time limits, no-shows, pauses and outages, with people in the seats."""

import pytest
from grpc import StatusCode

from matchlog.runtime.clock import wall_ms
from matchlog.runtime.storage.uptime import OUTAGE_MS
from matchlog.tournament.audit import audit_tournament
from matchlog.v1.log_pb2 import ORDER_CAUSE_FORFEITED, Ruling
from tests.services.matchmaking.tournaments.drivers import (
    hosted,
    matches_of,
    people,
    points,
    tables_of,
    until,
)
from tests.support.matches import fails

FOUR = people("Ada", "Bo", "Cy", "Dee")
HOUR_MS = 3_600_000


async def paused_table(event, **limits):
    """A table with short limits whose clock stands, so that a test can take its time over it."""
    [first] = await event.open_round()
    await event.direct(pause=True)
    await event.configure(**limits)
    await event.direct("With a shorter limit", correct={"match": first.match})
    view = await event.view_when(lambda view: view.live_tables, "the new match")
    return view.live_tables[0]


async def test_when_time_is_up_the_position_is_ranked_and_the_series_ends(platform):
    async with hosted(platform, FOUR[:2], best_of=3) as event:
        table = await paused_table(event, round_limit_ms=1)
        for player in table.players:
            await event.sit(player)
        await event.direct(pause=False)
        report = await event.round_over()
        assert [match["places"] for match in matches_of(report)[1:]] == [[1, 1]]
        assert tables_of(report)[0]["state"] == "finished"


@pytest.mark.parametrize("limit", ["no_show_ms", "round_limit_ms"])
async def test_whoever_has_not_sat_down_in_time_forfeits(platform, limit):
    async with hosted(platform, FOUR[:2]) as event:
        table = await paused_table(event, **{limit: 1})
        await event.sit("p2")
        absentee = await event.card_holder("p1")
        own = (await absentee.tournaments.attendance(event.id)).table
        assert (own.state, own.forfeits_at_ms > own.paused_at_ms) == ("paused", True)
        await event.direct(pause=False)

        report = await event.round_over()
        assert (points(report), tables_of(report)[0]["state"]) == ({"p1": 0, "p2": 1}, "forfeited")
        assert report["notices"][-1]["text"] == "Forfeited for not being at the table: Ada."
        assert (await absentee.tournaments.attendance(event.id)).outcome.kind == "forfeited"
        info = await event.match_when(table.info.match_id, lambda i: not i.sealed, "the release")
        assert info.voided.cause == ORDER_CAUSE_FORFEITED
        with fails(StatusCode.FAILED_PRECONDITION, "over"):
            await absentee.join(table.info.match_id)
        audited = audit_tournament(await event.organizer.tournaments.export_log(event.id))
        assert audited.report.standings[0].name == "Bo"


async def test_when_nobody_comes_both_forfeit(platform):
    async with hosted(platform, FOUR[:2], no_show_ms=1) as event:
        await event.start_round()
        report = await event.round_over()
        assert (points(report), tables_of(report)[0]["absent"]) == (
            {"p1": 0, "p2": 0},
            ["p1", "p2"],
        )


async def test_an_arbiters_pause_stops_only_that_tables_clock(platform):
    async with hosted(platform, FOUR, round_limit_ms=HOUR_MS) as event:
        one, _ = await event.open_round()
        await event.seat_all(one)
        await event.organizer.rule(one.info.match_id, Ruling(reason="A dispute", hold={}))
        await event.states_become(["paused", "waiting"], as_public=True)
        held, other = tables_of(await event.report())
        assert held["held_since_ms"] == held["paused_at_ms"] != other["paused_at_ms"]

        resumed_ms = wall_ms()
        await event.organizer.rule(one.info.match_id, Ruling(reason="Settled", resume={}))
        await event.states_become(["playing", "waiting"])
        report = await event.direct(add_table_time={"table": held["key"], "added_ms": 60_000})
        longer, usual = (table["ends_at_ms"] for table in tables_of(report))
        assert usual == report["rounds"][0]["ends_at_ms"] == other["ends_at_ms"]
        assert longer >= usual + 60_000 + resumed_ms - held["paused_at_ms"]


async def test_no_desk_restarts_a_table_during_pause_all(platform):
    async with hosted(platform, FOUR[:2]) as event:
        [table] = await event.open_round()
        match_id, resume = table.info.match_id, Ruling(reason="Settled", resume={})
        await event.seat_all(table)
        await event.organizer.rule(match_id, Ruling(reason="A dispute", hold={}))
        await event.direct(pause=True)
        await event.organizer.rule(match_id, resume)
        await event.match_when(match_id, lambda info: info.held_by_tournament, "a new pause")
        with fails(StatusCode.FAILED_PRECONDITION, "tournament"):
            await event.organizer.rule(match_id, resume)
        await event.direct(pause=False)
        await event.match_when(match_id, lambda info: not info.held, "play to go on")
        await event.states_become(["playing"])


async def test_a_rounds_clock_stands_while_the_server_is_down(platform):
    async with hosted(platform, FOUR[:2], round_limit_ms=HOUR_MS, no_show_ms=HOUR_MS // 2) as event:
        await event.open_round()
        [before], stopping_ms = tables_of(await event.report()), wall_ms()
        platform.stop()
        platform.start()
        event.organizer = event.client(token=platform.organizer_token)

        async def lengthened():
            [table] = tables_of(await event.report())
            return table["ends_at_ms"] - before["ends_at_ms"]

        given_back_ms = await until(lengthened, "the outage to be recorded")
        assert 0 < given_back_ms <= wall_ms() - stopping_ms + OUTAGE_MS
        report = await event.report()
        assert report["rounds"][0]["ends_at_ms"] == tables_of(report)[0]["ends_at_ms"]
        assert tables_of(report)[0]["forfeits_at_ms"] >= before["forfeits_at_ms"] + given_back_ms
