"""What a tournament's orders do to a match, on a real platform."""

import secrets

import pytest
from grpc import StatusCode

from matchlog.client import ServerError
from matchlog.log.audit import audit
from matchlog.runtime.errors import ServiceError
from matchlog.v1 import log_pb2 as pb
from matchlog.v1.log_pb2 import Appointment, Nothing, Person, Result, Ruling, SeatPlan, Substitution
from tests.support.orders import invited, opened
from tests.support.people import People, Refused

LOST = Result(places=[1], scores=[0], won=False)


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


async def test_a_voided_match_names_no_winner_even_in_its_past(platform):
    void = pb.RULING_ORIGIN_TOURNAMENT_VOID
    async with (
        opened(platform) as table,
        platform.client("Ada") as ada,
        People(platform) as people,
    ):
        await (await ada.join(table.id)).resign()
        await table.order(void, note=Nothing(), cause=pb.ORDER_CAUSE_PLAY_AGAIN, reason="A slip")
        assert (await table.listed(ada)).voided.cause == pb.ORDER_CAUSE_PLAY_AGAIN
        page = await people.call(ada, "ReplayService/ListUpdates", matchId=table.id, after=0)
        assert all(("voided" in one) == ("result" in one) for one in page["updates"])
        assert (await table.story(ada))[-1] == (
            "the tournament declares that the match does not count: To be played again. A slip"
        )
        told = platform.run("replay", table.id).stdout
        assert told.endswith("This match does not count. To be played again.\n")

        counted = await table.order(pb.RULING_ORIGIN_TOURNAMENT_RESULT, result=LOST)
        assert not counted.HasField("voided")


async def test_a_seat_that_nobody_took_is_named_after_its_person(platform):
    kept = [Person(person_id=f"kept-{name}", name=name) for name in ("Keptone", "Kepttwo")]
    seats = [SeatPlan(person=one) for one in kept]
    async with (
        opened(platform, "volt", seats=seats) as table,
        platform.organizer() as organizer,
        People(platform) as people,
    ):
        result = Result(places=[1, 2], scores=[0, 0])
        await table.order(pb.RULING_ORIGIN_TOURNAMENT_RESULT, result=result)
        hidden = {"person": {"personId": kept[1].person_id, "name": kept[1].name}}
        await people.call(organizer, "BroadcastService/Hide", hidden=hidden)
        listed = " ".join(platform.run("list", "--player", "keptone").stdout.split())
        assert "Keptone, Player 1 Keptone won" in listed
        assert not [one async for one in organizer.list_matches(player="kepttwo")]
        page = await people.call(organizer, "ReplayService/ListUpdates", matchId=table.id)
        assert page["updates"][0]["keptFor"] == ["Keptone", "Player 1"]


async def test_an_open_stream_goes_live_for_an_arbiter_who_is_appointed(platform):
    async with (
        invited(platform, "Ref") as (arbiter, ref),
        opened(platform, broadcast_delay_ms=3_600_000) as table,
        platform.client("Ada") as ada,
    ):
        seat = await ada.join(table.id)
        watching = arbiter.watch(table.id)
        assert (await anext(watching)).waiting
        await table.appoint(ref)
        await anext(update async for update in watching if update.view)
        await seat.resign()
        assert [update async for update in watching][-1].result


async def test_only_an_arbiter_sees_the_moves_of_a_sealed_deal_and_the_log_says_so(platform):
    async with (
        invited(platform, "Ref") as (arbiter, ref),
        opened(platform, shared_seed=secrets.token_bytes(32), arbiters=[ref]) as table,
        platform.client("Ada") as ada,
        platform.organizer() as organizer,
        People(platform) as people,
    ):

        async def views(client, **more):
            request = {"matchId": table.id, "after": 0} | more
            page = await people.call(client, "ReplayService/ListUpdates", **request)
            return [update["viewJson"] for update in page["updates"]]

        await ada.join(table.id)
        assert not any(await views(arbiter))
        with pytest.raises(Refused, match="is sealed"):
            await views(organizer, inspectionId="1")
        assert any(await views(arbiter, inspectionId="1"))
        assert (await table.story(ada))[-1] == "the arbiter Ref is shown the secrets (moves)"
