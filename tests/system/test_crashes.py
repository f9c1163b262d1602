"""Processes are killed in the middle of a match, which goes on with nothing lost or repeated."""

import asyncio

import pytest
from grpc import StatusCode

from matchlog.log.updates import updates_after
from matchlog.runtime.storage.log_store import LogStore
from matchlog.v1.matchmaking_pb2 import CreateMatchRequest
from tests.libs.log.recorded import long_chat
from tests.support.harness import Platform, eventually
from tests.support.matches import (
    DRAFT,
    Seated,
    act_request,
    call,
    check_exactly_once,
    connected,
    crash,
    fails,
    frozen,
    seated,
)


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    with Platform(tmp_path_factory.mktemp("crashes")) as running:
        yield running


async def play_until(stop, seat):
    """Gives the numbers of all the updates that the seat got."""
    numbers, answered = [], 0
    async for update in seat.updates():
        numbers.append(update.number)
        if update.legal and update.number >= answered and not stop.is_set():
            answered = (await seat.act(update.legal[0])).update_number
    return numbers


async def ten_more_actions(seat, players):
    wanted = len(seat.receipts) + 10

    async def reached():
        for player in players:
            assert not player.done(), player.result()
        return len(seat.receipts) >= wanted

    await eventually(reached, "the match to go on")


async def spectate(platform, match_id):
    async with platform.client() as client:
        return [update async for update in client.watch(match_id)]


@pytest.mark.parametrize(
    "name", ["rules-volt", "gateway", "nats", "replay", "matchmaking", "timers", "bots"]
)
async def test_a_match_outlives_sigkill_of(platform, name):
    async with seated(platform, bots={2: "random"}, bot_pace_ms=0) as match:
        stop = asyncio.Event()
        players = [asyncio.create_task(play_until(stop, seat)) for seat in match.seats]
        spectator = asyncio.create_task(spectate(platform, match.id))
        await ten_more_actions(match.seats[0], players)
        await crash(platform, name)
        await ten_more_actions(match.seats[0], players)
        stop.set()
        await match.finish()
        heard, watched = await asyncio.gather(*players), await spectator
        async with platform.client() as anyone:
            export = await anyone.export(match.id)

    history = check_exactly_once(export, [one for seat in match.seats for one in seat.receipts])
    for numbers in heard:
        assert numbers == list(range(numbers[0], numbers[-1] + 1))
    logged = [(update.number, list(update.events)) for update in updates_after(history, None, 0)]
    assert [(update.number, list(update.events)) for update in watched] == logged[: len(watched)]
    assert watched[-1].result


async def test_a_retry_gets_the_first_answer_also_after_a_crash(platform):
    async with seated(platform) as match:
        seat = match.seats[0]
        too_early = act_request(seat, DRAFT)
        refused = await call(platform.address, too_early, seat.token)
        await match.place_robots()
        program = act_request(seat, "program -, -, -")
        accepted = await call(platform.address, program, seat.token)
        await match.seats[1].act("program -, -, -")
        assert (refused.accepted, accepted.accepted) == (False, True)
        actions = await match.entries("action")

        # Judged afresh, both would now be accepted, in round 2.
        for crashing in (False, True):
            if crashing:
                await crash(platform, "rules-volt")
            assert await call(platform.address, too_early, seat.token) == refused
            assert await call(platform.address, program, seat.token) == accepted
        with fails(StatusCode.ALREADY_EXISTS, "used for another action"):
            reused = act_request(seat, "resign", request_id=program.request_id)
            await call(platform.address, reused, seat.token)
        assert await match.entries("action") == actions


async def test_opening_a_match_again_after_a_crash_gives_the_same_match(platform):
    request = CreateMatchRequest(request_id="once", game="volt")
    first = await call(platform.address, request, platform.organizer_token)
    await asyncio.gather(crash(platform, "matchmaking"), crash(platform, "rules-volt"))
    assert await call(platform.address, request, platform.organizer_token) == first


async def test_an_import_that_a_crash_cuts_short_is_hidden_until_a_retry_finishes_it(platform):
    recorder = long_chat(1000)
    export = recorder.export().to_bytes()
    copy = Seated(platform, recorder.history.head.info.match_id, [])
    async with platform.client() as client, connected(platform) as bus:
        importing = asyncio.create_task(client.import_match(export))
        await eventually(lambda: LogStore(bus).last_sequence(copy.id), "the copy to begin")
        with frozen(platform.process.pid):
            platform.kill("rules-magic-maze")
            if len(await copy.history()) < len(recorder.history) - 1:  # One may be on its way.
                with fails(StatusCode.NOT_FOUND):
                    await client.get_match(copy.id)
                assert copy.id not in [info.match_id async for info in client.list_matches()]
        assert (await importing).match_id == copy.id
        assert await client.export(copy.id) == export
