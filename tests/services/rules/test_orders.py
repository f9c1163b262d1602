"""What a tournament's orders do to a match, on a real platform."""

import contextlib
import secrets
from dataclasses import dataclass

import pytest
from grpc import StatusCode

from matchlog.client import ServerError
from matchlog.log.audit import audit
from matchlog.log.identifiers import derive_match_id
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.messaging.bus import Bus
from matchlog.v1 import log_pb2 as pb
from matchlog.v1.internal_pb2 import OpenRequest, OpenResponse, OrderRequest, OrderResponse
from matchlog.v1.log_pb2 import Appointment, Nothing, Person, Result, Ruling, SeatPlan, Substitution

LOST = Result(places=[1], scores=[0], won=False)


@dataclass
class Table:
    bus: Bus
    id: str

    async def order(self, origin=pb.RULING_ORIGIN_TOURNAMENT, **fields):
        ruling = Ruling(origin=origin, reason="" if "cause" in fields else "test", **fields)
        request = OrderRequest(match_id=self.id, request_id=secrets.token_hex(8), ruling=ruling)
        return (await self.bus.call(request, OrderResponse)).match

    async def appoint(self, *people):
        appointment = Appointment(arbiters=people)
        return await self.order(appoint=appointment, cause=pb.ORDER_CAUSE_ARBITERS_CHANGED)

    async def listed(self, client):
        return await anext(one async for one in client.list_matches() if one.match_id == self.id)

    async def story(self, client):
        return [event.words async for one in client.updates(self.id) for event in one.events]


@contextlib.asynccontextmanager
async def opened(platform, **settings):
    bus = await Bus.connect(platform.nats_url, "test")
    table = Table(bus, derive_match_id("mine-map", "test", secrets.token_hex(8)))
    settings = {"seats": [SeatPlan()], "tournament_id": "event"} | settings
    await bus.call(OpenRequest(match_id=table.id, **settings), OpenResponse)
    yield table
    await bus.close(0)


@contextlib.asynccontextmanager
async def invited(platform, name):
    async with platform.organizer() as organizer:
        invitation = await organizer.invite_arbiter(name)
    async with platform.client(token=invitation.token) as client:
        yield client, Person(person_id=invitation.person_id, name=name)


async def test_an_appointment_moves_the_desk_and_the_secrets_to_the_new_arbiters(platform):
    note = Ruling(reason="seen", note=Nothing())
    async with (
        invited(platform, "Old") as (old, was),
        invited(platform, "New") as (new, now),
        opened(platform, arbiters=[was]) as table,
        platform.client("Ada") as ada,
    ):
        seat = await ada.join(table.id)
        await old.export(table.id)
        await table.appoint(now)
        await new.rule(table.id, note)
        assert audit(await new.export(table.id)).history.head.info.arbiters == [now]
        assert (await table.listed(ada)).arbiters == [now]
        assert (await new.fork(table.id, 2)).arbiters == [now]
        assert any("names the match's arbiters (New)" in line for line in await table.story(ada))
        for refused in (old.rule(table.id, note), old.export(table.id)):
            with pytest.raises(ServerError, match="arbiters may"):
                await refused
        with pytest.raises(ServiceError, match="has been shown a match's secrets"):
            await table.order(substitute=Substitution(plan=SeatPlan(person=was)))

        await seat.resign()
        assert not (info := await table.appoint()).sealed
        assert not info.arbiters


async def test_no_arbiter_appoints_and_no_player_is_appointed(platform):
    async with (
        invited(platform, "Ada") as (ada, player),
        opened(platform, seats=[SeatPlan(person=player)]) as table,
        platform.organizer() as organizer,
    ):
        with pytest.raises(ServerError, match="only a match's tournament") as refused:
            await organizer.rule(table.id, Ruling(reason="why not", appoint=Appointment()))
        assert refused.value.code == StatusCode.PERMISSION_DENIED
        with pytest.raises(ServiceError, match="has or had a seat"):
            await table.appoint(player)
        await ada.join(table.id)
        await table.order(substitute=Substitution(plan=SeatPlan(bot="random")))
        with pytest.raises(ServiceError, match="has or had a seat"):
            await table.appoint(player)


async def test_a_call_outlasts_orders_and_the_match_until_someone_answers(platform):
    async with (
        opened(platform) as table,
        platform.client("Ada") as ada,
        platform.organizer() as organizer,
    ):
        seat = await ada.join(table.id)
        await seat.call_arbiter()
        await table.order(hold=Nothing())
        await table.order(resume=Nothing())
        ended = await table.order(call_time=Nothing())
        assert (ended.sealed, ended.calling_seats) == (False, [0])
        answered = await organizer.rule(table.id, Ruling(reason="it stands", note=Nothing()))
        assert answered.calling_seats == []

        await seat.call_arbiter()
        assert (await table.listed(ada)).calling_seats == [0]
        assert (await ada.get_match(table.id)).calling_seats == [0]
        await table.order(pb.RULING_ORIGIN_TOURNAMENT_RESULT, result=LOST)
        assert (await table.listed(ada)).calling_seats == []


async def test_only_the_tournament_ends_its_own_pause(platform):
    hold, resume = Ruling(reason="wait", hold=Nothing()), Ruling(reason="go", resume=Nothing())
    async with opened(platform, held=True) as table, platform.organizer() as desk:
        for _ in ("the countdown", "all tables"):
            assert (await desk.get_match(table.id)).held_by_tournament
            with pytest.raises(ServerError, match="the tournament has paused this match"):
                await desk.rule(table.id, resume)
            await table.order(resume=Nothing())
            assert not (await desk.rule(table.id, hold)).held_by_tournament
            await desk.rule(table.id, resume)
            await table.order(hold=Nothing())
