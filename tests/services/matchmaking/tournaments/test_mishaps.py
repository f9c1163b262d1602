"""Calls, stand-ins, and changes to the list of players, with people in the seats."""

from grpc import StatusCode

from matchlog.v1.log_pb2 import Person, Ruling
from matchlog.v1.match_pb2 import STAGE_PLAYING
from matchlog.v1.tournament_log_pb2 import TournamentEntry
from tests.services.matchmaking.tournaments.drivers import hosted, people, points, tables_of
from tests.support.matches import fails

TWO = people("Ada", "Bo")
TEAMS = [{"name": f"{team} {number}", "team": team} for team in "AB" for number in (1, 2)]
ANSWER = Ruling(reason="The result stands", note={})


async def test_a_call_outlasts_its_match_and_reaches_an_arbiter_named_since(platform):
    async with hosted(platform, TWO) as event:
        [table] = await event.open_round()
        match_id, (seat, _) = table.info.match_id, await event.seat_all(table)
        await seat.call_arbiter()
        await event.states_become(["called"])
        await seat.resign()
        await event.match_when(match_id, lambda info: not info.sealed, "the release")
        assert tables_of(await event.round_over())[0]["state"] == "called"
        await event.organizer.rule(match_id, ANSWER)
        await event.states_become(["finished"])

        await seat.call_arbiter()
        [call] = (await event.report_when(lambda report: report["calls"], "the call"))["calls"]
        assert (call["match_id"], call["players"]) == (match_id, [table.players[0]])
        assert [live.info.calling_seats for live in (await event.view()).live_tables] == [[0]]
        assert not (await event.report(as_public=True))["calls"]
        invited = await event.organizer.invite_arbiter("Ari")
        await event.configure(arbiters=[Person(person_id=invited.person_id)])
        await event.match_when(match_id, lambda info: info.arbiters, "the appointment")
        arbiter = event.client(token=invited.token)
        await arbiter.rule(match_id, ANSWER)
        await event.states_become(["finished"])

        standing = points(await event.configure(arbiters=[]))
        await arbiter.rule(
            match_id, Ruling(reason="Spite", result={"places": [1, 2], "scores": [0, 0]})
        )
        [question] = (await event.view_when(lambda view: view.questions, "a question")).questions
        assert "'Ari' is no longer one of" in question.problem
        assert points(await event.report()) == standing


async def test_a_team_plays_on_without_a_member_and_forfeits_without_all(platform):
    async with hosted(platform, TEAMS, game="mine-map") as event:
        one, _ = await event.open_round()
        for player in ("p1", "p3", "p4"):
            await (await event.card_holder(player)).tournaments.attend(event.id, withdraw={})
        await event.sit("p2")
        await event.match_when(one.info.match_id, lambda i: i.stage == STAGE_PLAYING, "the deal")
        await event.states_become(["playing", "forfeited"])

        report = await event.report_when(lambda r: tables_of(r)[0]["stand_ins"].get("p1"), "a bot")
        leaver = await (await event.card_holder("p1")).tournaments.attend(event.id, sign_up={})
        assert (leaver.HasField("table"), leaver.outcome.kind) == (False, "replaced")
        stayer = await (await event.card_holder("p2")).tournaments.attendance(event.id)
        assert list(stayer.table.names) == [tables_of(report)[0]["stand_ins"]["p1"], "A 2"]


async def test_a_stand_in_is_listed_in_place_of_the_one_who_left(platform):
    async with hosted(platform, TEAMS, game="mine-map") as event:
        one, _ = await event.open_round()
        await event.seat_all(one)
        sam = await event.organizer.invite_arbiter("Sam")
        plan = {"person": {"person_id": sam.person_id}}
        substitution = Ruling(reason="A train to catch", substitute={"seat": 1, "plan": plan})
        await event.organizer.rule(one.info.match_id, substitution)
        await event.states_become(["waiting", "waiting"])
        await event.client(token=sam.token).join(one.info.match_id)
        await event.states_become(["playing", "waiting"], as_public=True)
        assert tables_of(await event.report(as_public=True))[0]["stand_ins"] == {"p2": "Sam"}
        with fails(StatusCode.INVALID_ARGUMENT, "cannot be an arbiter"):
            await event.configure(arbiters=[Person(person_id=sam.person_id)])


async def test_coming_back_brings_back_a_team_that_withdrew(platform):
    async with hosted(platform, TEAMS, game="mine-map") as event:
        for id_ in ("t1", "t2", "p3"):
            await event.direct(set_status={"id": id_, "status": TournamentEntry.STATUS_WITHDRAWN})
        for player in ("p1", "p3"):
            own = await (await event.card_holder(player)).tournaments.attend(event.id, sign_up={})
            assert own.status == TournamentEntry.STATUS_ACTIVE
        assert len(await event.start_round()) == 2


async def test_an_updated_list_adds_only_the_new_and_a_new_name_reaches_the_table(platform):
    async with hosted(platform, people("Ada", "Boo", "Test")) as event:
        await event.direct(rename={"id": "p2", "name": "Bo"})
        await event.direct(remove={"player": "p3"})
        for _ in range(2):
            report = await event.direct(only_new=True, register={"players": people("Boo", "Cy")})
        assert [(one["id"], one["name"]) for one in report["players"]] == [
            ("p1", "Ada"), ("p2", "Bo"), ("p4", "Cy")
        ]  # fmt: skip
        [table] = await event.open_round()
        await event.seat_all(table)
        info = await event.organizer.get_match(table.info.match_id)
        assert {seat.person.name for seat in info.seats} == {"Ada", "Bo"}
        with fails(StatusCode.INVALID_ARGUMENT, "withdraw them instead"):
            await event.direct(remove={"player": "p4"})


async def test_no_bot_plays_a_replay_for_someone_who_has_left(platform):
    async with hosted(platform, TWO) as event:
        [table] = await event.open_round()
        await event.win(table, "p1")
        await event.round_over()
        await event.direct(set_status={"id": "p1", "status": TournamentEntry.STATUS_WITHDRAWN})
        await event.direct("Wrong options", correct={"match": table.match})
        await event.states_become(["forfeited"])
        assert points(await event.report()) == {"p1": 0, "p2": 1}


async def test_a_correction_that_changes_nothing_adds_no_entry_unless_it_answers_a_call(platform):
    async with hosted(platform, TWO) as event:
        [table] = await event.open_round()
        seat = await event.sit(table.players[0])
        correction = {"match": table.match, "result": {"places": [2, 1]}}
        await event.direct("Played on paper", correct=correction)
        await event.match_when(seat.match_id, lambda info: not info.sealed, "the release")
        correction["result"]["scores"] = [0, 0]
        report = await event.direct("Confirmed by mistake", correct=correction)
        assert [notice["reason"] for notice in report["notices"]] == ["Played on paper"]

        caller = await event.card_holder(table.players[0])
        await seat.call_arbiter()
        await event.states_become(["called"])
        assert not (await caller.tournaments.attendance(event.id)).call.answered
        report = await event.direct("Checked", correct=correction)
        assert report["notices"][-1]["text"] == "The result of Ada, Bo stands."
        await event.states_become(["finished"])
        own = await caller.tournaments.attendance(event.id)
        assert (own.call.answered, list(own.outcome.places), own.outcome.ruled) == (
            True,
            [2, 1],
            True,
        )


async def test_a_revoked_arbiter_leaves_the_settings_at_their_next_change(platform):
    async with hosted(platform, TWO) as event:
        invited = await event.organizer.invite_arbiter("Ari")
        await event.configure(arbiters=[Person(person_id=invited.person_id)])
        await event.organizer.revoke(invited.person_id)
        await event.configure(name="Renamed")
        assert not (await event.view()).settings.arbiters
