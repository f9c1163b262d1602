"""Matchmaking is killed in the middle of its work, or races a replica: each result counts once."""

import signal
import subprocess
from collections import Counter

import pytest

from matchlog.runtime.hosting.host import READY
from matchlog.runtime.messaging.subjects import TOURNAMENT_LOGS
from matchlog.runtime.storage.log_store import LogStore
from matchlog.v1.log_pb2 import Result, Ruling
from matchlog.v1.tournament_log_pb2 import TournamentEntry
from tests.services.matchmaking.tournaments.drivers import (
    hosted,
    house_bots,
    matches_of,
    people,
    points,
)
from tests.support.harness import MATCHLOG, Platform, environment, eventually
from tests.support.matches import connected


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    with Platform(tmp_path_factory.mktemp("crashes")) as running:
        yield running


async def stored_entries(event):
    async with connected(event.platform) as bus:
        log = LogStore(bus, TOURNAMENT_LOGS).read(event.id)
        return [TournamentEntry.FromString(stored.data) async for stored in log]


async def crash(platform):
    old = platform.pids()["matchmaking"]
    platform.kill("matchmaking")

    async def restarted():
        return platform.pids().get("matchmaking", old) != old

    await eventually(restarted, "matchmaking to be started again")


async def check_counted_once(event, report):
    """Against the matches' own logs: none is missing, doubled or left open."""
    matches, entries = matches_of(report), await stored_entries(event)
    reported = Counter(entry.reported.match for entry in entries if entry.HasField("reported"))
    assert reported == {match["key"]: 1 for match in matches}
    for match in matches:
        info = await event.organizer.get_match(match["match_id"])
        assert match["places"] == list(info.result.places)
    listed = [
        i.match_id async for i in event.organizer.list_matches() if i.tournament_id == event.id
    ]
    assert set(listed) <= {match["match_id"] for match in matches}
    assert sum(points(report).values()) == len(matches)


async def test_killed_while_it_opens_tables_counts_results_and_closes_them(platform):
    moments = (
        lambda entry: entry.HasField("started"),
        lambda entry: entry.progressed.step == TournamentEntry.STEP_OPENED,
        lambda entry: entry.HasField("reported"),
        lambda entry: entry.progressed.step == TournamentEntry.STEP_CLOSED,
    )
    async with hosted(platform, house_bots(8), rounds=4) as event, connected(platform) as bus:
        for has_come in moments:
            await event.round_over()
            await event.direct(pair={})
            entries = await bus.connection.subscribe(TOURNAMENT_LOGS.subject(event.id))
            await bus.connection.flush()
            await event.direct(start={})
            async for message in entries.messages:
                if has_come(TournamentEntry.FromString(message.data)):
                    break
            await crash(platform)
            await entries.unsubscribe()
        report = await event.play_out()
        assert len(matches_of(report)) == 16
        await check_counted_once(event, report)


async def test_what_happens_while_it_is_down_is_counted_afterwards(platform):
    async with hosted(platform, people("Ada", "Bo", "Cy", "Dee")) as event:
        one, two = await event.open_round()
        await event.win(one, one.players[0])
        [resigner, _] = await event.seat_all(two)

        async def closed():
            steps = [entry.progressed.step for entry in await stored_entries(event)]
            return TournamentEntry.STEP_CLOSED in steps

        await eventually(closed, "the first match to be done with")
        platform.kill("matchmaking", signal.SIGSTOP)
        try:
            await resigner.resign()
            reversal = Ruling(reason="Misread", result=Result(places=[2, 1], scores=[0, 0]))
            await event.organizer.rule(one.info.match_id, reversal)
        finally:
            await crash(platform)

        expected = {one.players[0]: 0, one.players[1]: 1, two.players[0]: 0, two.players[1]: 1}
        await event.report_when(lambda report: points(report) == expected, "both results")
        await crash(platform)
        for table in await event.open_round():
            await event.win(table, table.players[0])
        report = await event.round_over()
        assert [notice["reason"] for notice in report["notices"]] == ["Misread"]
        await check_counted_once(event, report)


async def test_two_replicas_run_one_tournament(platform):
    command = [*MATCHLOG, "serve", "matchmaking", "--key", "data/signing.key"]
    settings = environment(platform.home, MATCHLOG_NATS_URL=platform.nats_url)
    with subprocess.Popen(
        command, cwd=platform.home, env=settings, stdout=subprocess.PIPE, text=True
    ) as replica:
        try:
            assert replica.stdout.readline().startswith(READY)
            async with hosted(platform, house_bots(8), rounds=2) as event:
                await check_counted_once(event, await event.play_out())
        finally:
            replica.terminate()
