"""What the gateway pushes, and that it calls no service while nothing happens."""

import asyncio
import contextlib
import json
from collections import Counter

import grpc

from matchlog.client.connection import credentials
from matchlog.v1.gateway_pb2 import WatchSeatsRequest
from matchlog.v1.gateway_pb2_grpc import GatewayServiceStub
from matchlog.v1.internal_pb2 import Call
from matchlog.v1.log_pb2 import Ruling
from tests.services.matchmaking.tournaments.drivers import hosted, people
from tests.support.matches import ENDLESS_VOLT, connected, seated

HOUR_MS = 3_600_000


@contextlib.asynccontextmanager
async def counting_calls(platform):
    """By method, of the calls that reach replay or matchmaking."""
    calls = Counter()

    async def count(message):
        calls[Call.FromString(message.data).method.rpartition(".")[2]] += 1

    async with connected(platform) as bus:
        for subject in ("call.replay", "call.replay.search", "call.matchmaking"):
            await bus.connection.subscribe(subject, cb=count)
        await bus.connection.flush()
        yield calls


async def live_query(http, token="", **query):
    socket = await http.session.ws_connect(f"{http.origin}/api/v1/LiveQuery")
    await socket.send_json({**query, "token": token})
    return socket


async def kinds_of_next(socket, count):
    return [next(iter(await socket.receive_json())) for _ in range(count)]


async def test_a_delayed_stream_ticks_with_no_calls_until_an_update_is_due(platform, http):
    async with seated(platform, broadcast_delay_ms=1000) as match:
        socket = await http.follow(match.id)
        await http.until(socket, "tick", lambda tick: int(tick["matchTimeMs"]) > 1000)
        async with counting_calls(platform) as calls:
            times = [int((await http.until(socket, "tick"))["matchTimeMs"]) for _ in range(3)]
            assert calls["ListUpdates"] + calls["ListDelayedUpdates"] <= 1  # The rare safety check.
        assert times == sorted(set(times))
        await match.seats[0].resign()
        await http.until(socket, "update", lambda update: update["stage"] == "STAGE_OVER")


async def test_a_persons_seats_are_pushed_as_they_come_and_go(platform):
    async with (
        platform.client("Ada") as ada,
        platform.client("Bo") as bo,
        grpc.aio.insecure_channel(platform.address) as channel,
    ):
        first = await ada.create_match("volt", players=2, options=ENDLESS_VOLT)
        watch = GatewayServiceStub(channel).WatchSeats
        stream = watch(WatchSeatsRequest(), metadata=credentials(ada.token))

        async def next_ids():
            return [match.match_id for match in (await stream.read()).matches]

        assert await next_ids() == []
        async with counting_calls(platform) as calls:
            async with seated(platform) as of_strangers:
                await of_strangers.finish()
            assert calls["ListMatches"] <= 2  # The rare safety checks, of ours and the house bots'.
        seat, _ = await ada.join(first.match_id), await bo.join(first.match_id)
        assert await next_ids() == [first.match_id]
        await seat.resign()
        assert await next_ids() == []


async def test_a_tournament_is_pushed_when_it_changes_and_only_then(platform, http):
    async with hosted(platform, people("Ada", "Bo")) as event:
        socket = await live_query(http, getTournament={"tournamentId": event.id})
        before = (await http.until(socket, "getTournament"))["tournament"]
        assert await kinds_of_next(socket, 2) == ["ageMs"] * 2
        async with counting_calls(platform) as calls:
            assert await kinds_of_next(socket, 3) == ["ageMs"] * 3
            assert calls["GetTournament"] <= 1  # The rare safety check.
        await event.direct(announce="Pizza is here.")
        after = (await http.until(socket, "getTournament"))["tournament"]
    assert ["Pizza" in view["reportJson"] for view in (before, after)] == [False, True]


async def test_the_public_is_sent_nothing_ahead_of_the_delay(platform, http):
    async with hosted(platform, people("Ada", "Bo"), broadcast_delay_ms=HOUR_MS) as event:
        await event.direct(pair={})
        query = {"getTournament": {"tournamentId": event.id}}
        public, staff = (
            await live_query(http, **query),
            await live_query(http, http.organizer, **query),
        )
        await http.until(public, "getTournament")
        await event.direct(start={"countdown_ms": 0})
        await http.until(staff, "getTournament", lambda one: one["tournament"]["liveTables"])
        await event.direct(announce="Table 1 is over.")
        await http.until(
            staff, "getTournament", lambda one: "is over" in one["tournament"]["reportJson"]
        )
        while True:  # Each frame until the public's stream has surely heard of it.
            frame = await public.receive_json()
            assert list(frame) == ["ageMs"]
            if frame["ageMs"] > 4000:
                break


async def test_the_public_is_sent_a_change_when_its_delay_has_passed(platform, http):
    async with hosted(platform, people("Ada", "Bo"), broadcast_delay_ms=1500) as event:
        socket = await live_query(http, getTournament={"tournamentId": event.id})
        await event.open_round()

        def has_a_round(answer):
            return json.loads(answer["tournament"]["reportJson"] or "{}").get("rounds")

        await http.until(socket, "getTournament", has_a_round)


async def test_a_call_for_the_arbiter_and_a_players_table_are_pushed(platform, http):
    async with hosted(platform, people("Ada", "Bo")) as event:
        query = {"tournamentId": event.id}
        own = await live_query(http, (await event.card_holder("p1")).token, getAttendance=query)
        staff = await live_query(http, http.organizer, getTournament=query)
        [table] = await event.open_round()
        await http.until(own, "getAttendance", lambda one: "table" in one["attendance"])

        def calling(answer):
            return [one["info"]["callingSeats"] for one in answer["tournament"]["liveTables"]]

        await (await event.seat_all(table))[1].call_arbiter()
        await http.until(staff, "getTournament", lambda answer: calling(answer) == [[1]])
        await event.organizer.rule(table.info.match_id, Ruling(reason="Play on.", note={}))
        await http.until(staff, "getTournament", lambda answer: calling(answer) == [[]])


async def test_a_live_query_ends_with_its_token_and_refuses_nonsense(platform, http):
    invited = await http.invite("Cass", "ROLE_CASTER")
    socket = await live_query(http, invited["token"], listTournaments={})
    await http.until(socket, "listTournaments")
    await http.call(
        "MatchmakingService/Revoke", http.organizer, personId=invited["person"]["personId"]
    )
    assert (await http.until(socket, "error"))["code"] == "UNAUTHENTICATED"

    queries = [
        {},
        {"getTournament": {"tournamentId": "a b.>"}},
        {"getTournament": {"tournamentId": "a"}},
    ]
    sockets = await asyncio.gather(*(live_query(http, **query) for query in queries))
    codes = [(await http.until(socket, "error"))["code"] for socket in sockets]
    assert codes == ["INVALID_ARGUMENT", "INVALID_ARGUMENT", "NOT_FOUND"]
