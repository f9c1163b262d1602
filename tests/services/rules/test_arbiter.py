"""The desk on a real platform."""

import contextlib
import json
import secrets
from functools import partial

import pytest
from grpc import StatusCode

from matchlog.client import ServerError
from matchlog.log.audit import audit
from matchlog.log.identifiers import derive_match_id
from matchlog.runtime.auth.tokens import Tokens
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.messaging.bus import Bus
from matchlog.v1.internal_pb2 import Grant, OpenRequest, OpenResponse, OrderRequest, OrderResponse
from matchlog.v1.log_pb2 import Nothing, Person, Result, Ruling, SeatPlan, Substitution, TakeBack
from matchlog.v1.matchmaking_pb2 import ROLE_PLAYER
from matchlog.v1.replay_pb2 import ListUpdatesRequest, ListUpdatesResponse
from matchlog.v1.rules_pb2 import GetReceiptRequest, GetReceiptResponse
from tests.support.matches import connected
from tests.support.people import People, Refused


@contextlib.asynccontextmanager
async def refereed(platform):
    async with platform.organizer() as organizer, platform.client("Ada") as ada:
        token = (invited := await organizer.invite_arbiter("Ref")).token
        info = await organizer.create_match("mine-map", players=1, arbiters=[invited.person_id])
        async with platform.client(token=token) as arbiter:
            yield info.match_id, await ada.join(info.match_id), arbiter


async def test_a_call_stands_until_a_ruling_answers_it(platform):
    async with refereed(platform) as (match_id, seat, arbiter):
        await seat.call_arbiter()
        await seat.call_arbiter()
        assert list((await arbiter.get_match(match_id)).calling_seats) == [0]
        held = await arbiter.rule(match_id, Ruling(reason="looking into it", hold=Nothing()))
        assert (held.held, list(held.calling_seats)) == (True, [])
        assert (await seat.act("refresh")).reason == "an arbiter has paused the match"
        story = [event.words async for one in arbiter.updates(match_id) for event in one.events]
        assert story[-2:] == ["Ada calls the arbiter", "Ref pauses the match: looking into it"]


async def test_only_the_matchs_own_arbiter_rules_and_with_a_reason(platform):
    async with refereed(platform) as (match_id, _, arbiter), platform.organizer() as organizer:
        stranger = platform.client(token=(await organizer.invite_arbiter("Other")).token)
        async with stranger:
            for client in (organizer, stranger):
                with pytest.raises(ServerError) as refused:
                    await client.rule(match_id, Ruling(reason="why not", hold=Nothing()))
                assert refused.value.code == StatusCode.PERMISSION_DENIED
        with pytest.raises(ServerError, match="give a reason"):
            await arbiter.rule(match_id, Ruling(hold=Nothing()))
        assert not (await arbiter.get_match(match_id)).held


async def test_a_substitute_takes_over_and_the_old_token_stops_working(platform):
    async with refereed(platform) as (match_id, seat, arbiter), platform.client() as bo:
        plan = SeatPlan(person=Person(person_id=(await bo.sign_up("Bo")).person_id))
        await arbiter.rule(match_id, Ruling(reason="ill", substitute=Substitution(plan=plan)))
        with pytest.raises(ServerError, match="substitute"):
            async for _ in seat.updates():
                pass
        async with platform.client() as stranger:
            with pytest.raises(ServerError, match="kept for Bo"):
                await stranger.join(match_id, seat=0)
        assert (await (await bo.join(match_id)).act("refresh")).accepted


async def test_a_takeback_by_update_number_and_the_command_line(platform):
    async with refereed(platform) as (match_id, seat, arbiter):
        before = [update async for update in arbiter.updates(match_id)][-1]
        await seat.act("refresh")
        back = Ruling(reason="misclick", take_back=TakeBack())
        await arbiter.rule(match_id, back, to_update=before.number)
        assert [update async for update in arbiter.updates(match_id)][-1].view == before.view

        flags = ["--reason", "time", "--token", arbiter.token, "--json"]
        ended = platform.run("arbiter", "result", match_id, "--team", "lost", "--scores", 7, *flags)
        assert json.loads(ended.stdout)["scores"] == [7]
        again = platform.run("arbiter", "pause", match_id, *flags)
        assert (again.returncode, "the match is over" in again.stderr) == (2, True)
        assert audit(await arbiter.export(match_id)).history.head.info.result.scores == [7]


async def test_a_shared_deal_is_the_same_at_each_table_and_hidden_until_it_is_closed(platform):
    bus, seed = await Bus.connect(platform.nats_url, "test"), secrets.token_bytes(32)
    ids = [derive_match_id("mine-map", "test", secrets.token_hex(8)) for _ in range(2)]

    async def order(match_id, **kind):
        ruling = Ruling(reason="test", **kind)
        request = OrderRequest(match_id=match_id, request_id=secrets.token_hex(8), ruling=ruling)
        await bus.call(request, OrderResponse)

    async with platform.client() as team, platform.client() as public:
        views = []
        for match_id in ids:
            table = OpenRequest(match_id=match_id, seats=[SeatPlan()], tournament_id="event")
            table.shared_seed, table.held = seed, True
            await bus.call(table, OpenResponse)
            seat = await team.join(match_id)
            assert not (await seat.act("refresh")).accepted
            await order(match_id, resume=Nothing())
            views.append(await anext(one.view async for one in seat.updates() if one.view))
            await seat.resign()
        assert views[0] == views[1]

        updates = [update async for update in public.updates(ids[0])]
        assert updates[-1].result
        assert not any(update.view for update in updates)
        assert all(event.code.startswith("match/") for one in updates for event in one.events)
        with pytest.raises(ServerError, match="for every team"):
            await public.export(ids[0])
        await order(ids[0], close_deal=Nothing())
        assert audit(await public.export(ids[0])).history.head.position.result
        assert any([update.view async for update in public.updates(ids[0])])
    await bus.close(0)


async def test_no_ruling_shows_ahead_of_a_delay_to_outsiders_or_to_a_replaced_player(platform):
    bus = await Bus.connect(platform.nats_url, "test")
    played, forfeited = (derive_match_id("mine-map", "test", secrets.token_hex(8)) for _ in "ab")
    for match_id in (played, forfeited):
        table = OpenRequest(match_id=match_id, seats=[SeatPlan()], tournament_id="event")
        table.broadcast_delay_ms = 3_600_000
        await bus.call(table, OpenResponse)

    async def order(match_id, **kind):
        ruling = Ruling(reason="test", **kind)
        await bus.call(
            OrderRequest(match_id=match_id, request_id="1", ruling=ruling), OrderResponse
        )

    async with platform.client() as ada, platform.client() as public:
        await order(forfeited, result=Result(places=[1], scores=[0], won=False))
        assert not (await public.get_match(forfeited)).HasField("result")

        seat = await ada.join(played)
        assert played in [info.match_id async for info in ada.list_matches()]
        assert not {played, forfeited} & {info.match_id async for info in public.list_matches()}
        await order(played, substitute=Substitution(plan=SeatPlan(bot="random")))
    async with platform.client(token=seat.token) as replaced:
        assert not any([update.view async for update in replaced.updates(played)])
    await bus.close()


@pytest.mark.parametrize(
    "other",
    [
        {"ruling": {"reason": "slip", "hold": {}}},
        {"ruling": {"reason": "another", "takeBack": {}}},
        {"dealAfresh": False},
        {"toUpdate": 4},
    ],
    ids=str,
)
async def test_a_request_id_repeats_its_own_ruling_and_no_other(platform, other):
    async with refereed(platform) as (match_id, seat, arbiter), People(platform) as people:
        assert (await seat.act("refresh")).accepted
        ruling = {"reason": "slip", "takeBack": {}}
        request = {"matchId": match_id, "ruling": ruling, "toUpdate": 3, "dealAfresh": True}
        rule = partial(people.call, arbiter, "ArbiterService/Rule", requestId="1", **request)
        await rule()
        await rule()
        with pytest.raises(Refused, match="ALREADY_EXISTS: request id 1 was used for another"):
            await rule(**other)
        records = audit(await arbiter.export(match_id)).history.records
        assert sum(record.entry.HasField("ruling") for record in records) == 1


async def test_a_log_that_lacks_a_tokens_join_is_not_taken_for_a_substitution(platform):
    """As when it is read from a node whose disk has lost its end. The client must try again."""
    async with platform.client() as ada, connected(platform) as bus:
        match_id = (await ada.create_match("volt", players=2)).match_id
        person = await Tokens(bus.js).resolve(ada.token)
        grant = Grant(person=person.person, role=ROLE_PLAYER, match_id=match_id, seat=0)
        await Tokens(bus.js).save_token("joined-too-lately", grant)
        for request, answer in (
            (ListUpdatesRequest(match_id=match_id, seat=0), ListUpdatesResponse),
            (GetReceiptRequest(match_id=match_id, seat=0), GetReceiptResponse),
        ):
            with pytest.raises(ServiceError, match="more than was read") as refusal:
                await bus.call(request, answer, "joined-too-lately")
            assert refusal.value.code == StatusCode.UNAVAILABLE
