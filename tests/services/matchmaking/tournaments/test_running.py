"""An evening's small troubles, with people in the seats."""

import pytest
from grpc import StatusCode

from matchlog.log.audit import audit
from matchlog.v1.log_pb2 import Result, Ruling
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_PLAYING, STAGE_WAITING
from matchlog.v1.tournament_log_pb2 import TournamentEntry
from matchlog.v1.tournament_pb2 import DirectTournamentRequest, PreviewRosterRequest
from tests.services.matchmaking.tournaments.drivers import hosted, matches_of, people, points, until
from tests.support.matches import call, fails

FOUR = people("Ada", "Bo", "Cy", "Dee")
HOUR_MS = 3_600_000


def is_over(info):
    return info.stage == STAGE_OVER


async def rulings(event, match_id):
    """Of a match that is over, from its audited export."""
    await event.match_when(match_id, lambda info: not info.sealed, "the release")
    records = audit(await event.client().export(match_id)).history.records
    return [record.entry.ruling for record in records if record.entry.HasField("ruling")]


async def test_from_a_roster_to_the_first_table(platform):
    roster = "이름,학번,전화\n김민수,1007.0,010-1\n김민수,1008,010-2\nAda,1009,010-3\n".encode(
        "cp949"
    )
    preview = await call(
        platform.address, PreviewRosterRequest(file=roster), platform.organizer_token
    )
    assert list(preview.ignored) == ["전화"]
    async with hosted(platform, preview.players, check_in=True) as event:
        cards = await event.organizer.tournaments.cards(event.id)
        labels = ["김민수 (#1)", "김민수 (#2)", "Ada"]
        assert [card.label for card in cards] == labels
        assert [card.external_id for card in cards] == ["1007", "1008", "1009"]
        assert cards == await event.organizer.tournaments.cards(event.id)
        shown = (await event.report(as_public=True))["players"]
        assert [(row["label"], row["external_id"]) for row in shown] == [(x, "") for x in labels]
        first, second, ada = [event.client(token=card.token) for card in cards]
        assert (await first.tournaments.attendance(event.id)).must_check_in
        assert [one.entered for one in await first.tournaments.list()].count(True) == 1

        await first.tournaments.attend(event.id, check_in=b"")
        assert (await event.report())["planned_rounds"] == 2  # For all three, not for the one here.
        with fails(StatusCode.INVALID_ARGUMENT, "at least 2 players who have checked in"):
            await event.direct(pair={})
        await event.direct(check_in={"players": ["p2", "p3"], "present": True})
        proposal = (await event.direct(pair={}))["proposal"]
        assert (proposal["tables"][0]["entrants"], proposal["byes"]) == (["p1", "p2"], ["p3"])
        assert (await event.report(as_public=True))["proposal"] is None
        await event.direct(swap={"first": "p2", "second": "p3"})
        await event.configure(sign_up_closed=True)
        await event.direct(start={})
        await event.direct(announce="Pizza at <b>nine</b>")

        seat = await event.sit("p3")
        own = await ada.tournaments.attendance(event.id)
        assert (own.table.match_id, own.table.seat) == (seat.match_id, seat.number) != ("", 0)
        assert list(own.table.names) == ["김민수 (#1)", "Ada"]
        resting = await second.tournaments.attendance(event.id)
        assert (resting.bye, resting.label) == (True, labels[1])
        assert not resting.HasField("table")
        assert [one.text for one in resting.announcements] == ["Pizza at <b>nine</b>"]
        with fails(StatusCode.FAILED_PRECONDITION, "no seat is free"):
            await second.join(seat.match_id)

        await seat.call_arbiter()
        view = await event.view_when(lambda v: v.live_tables[0].info.calling_seats, "the call")
        [table] = view.live_tables
        assert [one.HasField("person") for one in table.info.seats] == [False, True]
        assert (list(table.players), list(table.info.calling_seats)) == (["p1", "p3"], [1])


async def test_a_request_that_is_sent_again_enters_nobody_twice(platform):
    async with hosted(platform) as event:
        request = DirectTournamentRequest(
            request_id="roster", tournament_id=event.id, register={"players": FOUR}
        )
        answers = [await call(platform.address, request, platform.organizer_token) for _ in "12"]
        assert answers[0].tournament.version == answers[1].tournament.version
        assert len(await event.organizer.tournaments.cards(event.id)) == 4


async def test_a_lost_card_is_replaced_at_the_table(platform):
    async with hosted(platform, FOUR[:2]) as event:
        [table] = await event.open_round()
        finder = await event.card_holder("p1")
        await event.direct(link={"player": "p1"})
        [card, _] = await event.organizer.tournaments.cards(event.id)
        await event.match_when(
            table.info.match_id, lambda info: info.seats[0].plan.person == card.person, "the seat"
        )
        with fails(StatusCode.UNAUTHENTICATED, "revoked"):
            await finder.join(table.info.match_id)
        await event.win(table, "p1")
        assert points(await event.round_over()) == {"p1": 1, "p2": 0}


async def test_no_shows_late_entries_withdrawals_and_disqualifications(platform):
    async with hosted(platform, FOUR, rounds=3) as event:
        one, two = await event.open_round()
        absent, leaver = one.players[0], two.players[1]
        table = one.match.rpartition("-")[0]
        await event.direct("Not here", forfeit={"table": table, "entrant": absent})
        await event.seat_all(two)
        await (await event.card_holder(leaver)).tournaments.attend(event.id, withdraw={})
        for live, places in ((one, [2, 1]), (two, [1, 2])):
            info = await event.match_when(live.info.match_id, is_over, "the forfeit")
            assert list(info.result.places) == places

        await event.client("Eve").tournaments.enter(event.id, (await event.view()).sign_up_code)
        await (await event.card_holder(leaver)).tournaments.attend(event.id, sign_up={})
        out = {"id": absent, "status": TournamentEntry.STATUS_DISQUALIFIED}
        report = await event.direct("Used a phone", set_status=out)
        assert points(report) == {
            absent: 0, one.players[1]: 1, two.players[0]: 1, leaver: 0, "p5": 0
        }  # fmt: skip
        with fails(StatusCode.PERMISSION_DENIED, "disqualified"):
            await (await event.card_holder(absent)).tournaments.attend(event.id, sign_up={})
        paired = {entrant for table in await event.start_round() for entrant in table["entrants"]}
        assert paired == {"p1", "p2", "p3", "p4", "p5"} - {absent}


async def test_a_larger_table_plays_on_without_those_who_forfeit(platform):
    async with hosted(platform, FOUR, table_size=4, rounds=1) as event:
        [first] = await event.open_round()
        table, absent = first.match.rpartition("-")[0], first.players[0]
        await event.direct(forfeit={"table": table, "entrant": absent})
        view = await event.view_when(lambda view: view.live_tables, "a table of three")
        [second] = view.live_tables
        assert second.players == first.players[1:]
        await event.match_when(first.info.match_id, is_over, "the first match to be called off")

        _, *stayers = await event.seat_all(second)
        await event.report_when(lambda r: matches_of(r)[-1]["state"] == "playing", "the deal")
        await event.direct(forfeit={"table": table, "entrant": second.players[0]})
        await event.match_when(
            second.info.match_id,
            lambda info: info.seats[0].plan.bot and info.stage == STAGE_PLAYING,
            "a bot to take the seat",
        )
        for seat in stayers:
            await seat.resign()
        [done] = (await event.round_over())["rounds"][0]["tables"]
        assert done["places"][:2] == [3, 3]
        assert max(done["places"][2:]) <= 2


async def test_pausing_all_tables_leaves_an_arbiters_own_pause_alone(platform):
    async with hosted(platform, FOUR, round_limit_ms=HOUR_MS) as event:
        one, two = await event.open_round()
        [seat, _] = await event.seat_all(one)
        await event.organizer.rule(two.info.match_id, Ruling(reason="A dispute", hold={}))

        await seat.call_arbiter()
        paused = await event.direct("Fire drill", pause=True)
        await event.view_when(lambda v: all(t.info.held for t in v.live_tables), "the pause")
        assert not (await seat.resign()).accepted
        await event.direct(add_time_ms=60_000)
        resumed = await event.direct(pause=False)
        view = await event.view_when(lambda v: not v.live_tables[0].info.held, "play to go on")
        assert view.live_tables[0].info.calling_seats == [0]

        assert (await seat.resign()).accepted
        await event.report_when(lambda r: r["rounds"][0]["tables"][0]["done"], "the result")
        assert (await event.organizer.get_match(two.info.match_id)).held
        assert resumed["rounds"][0]["ends_at_ms"] > paused["rounds"][0]["ends_at_ms"] + 60_000
        kinds = [ruling.WhichOneof("kind") for ruling in await rulings(event, one.info.match_id)]
        assert (kinds[0], kinds[-1]) == ("hold", "resume")


async def test_a_correction_reaches_the_match_and_the_ratings(platform):
    async with hosted(platform, FOUR[:2]) as event:
        [table] = await event.open_round()
        await event.win(table, "p1")
        assert points(await event.round_over()) == {"p1": 1, "p2": 0}

        correction = {"match": table.match, "result": {"places": [2, 1]}}
        report = await event.direct("They swapped phones", correct=correction)
        assert points(report) == {"p1": 0, "p2": 1}
        await event.match_when(table.info.match_id, lambda i: i.result.places == [2, 1], "its log")
        [ruling] = await rulings(event, table.info.match_id)
        assert ruling.reason == "They swapped phones"
        ids = [card.person.person_id for card in await event.organizer.tournaments.cards(event.id)]

        async def rated_as_corrected():
            loser, winner = [await event.organizer.lobby.ratings(id_) for id_ in ids]
            return loser and winner and loser[0].mu < winner[0].mu and loser[0].matches == 1

        await until(rated_as_corrected, "the ratings")

        await event.direct("Neither was at the table", correct={"match": table.match})
        [again] = (await event.view_when(lambda view: view.live_tables, "the replay")).live_tables
        assert again.info.match_id != table.info.match_id

        async def unrated():
            return not await event.organizer.lobby.ratings(ids[0])

        await until(unrated, "the match not to count")


@pytest.mark.parametrize("answer", ["keep", "replay", "overrule"])
async def test_a_desks_correction_that_later_play_rests_on_is_put_to_the_organizer(
    platform, answer
):
    async with hosted(platform, FOUR, format="single-elimination") as event:
        one, two = await event.open_round()
        winner, loser = one.players
        for table in (one, two):
            await event.win(table, table.players[0])
        await event.round_over()
        [final] = await event.open_round()
        reversal = Ruling(reason="Misread", result=Result(places=[2, 1], scores=[0, 0]))
        await event.organizer.rule(one.info.match_id, reversal)

        [question] = (await event.view_when(lambda view: view.questions, "a question")).questions
        assert (question.match, question.ruling.reason) == (one.match, "Misread")
        assert matches_of(await event.report())[0]["places"] == [1, 2]
        correction = {"match": one.match, "result": question.ruling.result}
        with fails(StatusCode.FAILED_PRECONDITION, "later play rests on this result"):
            await event.direct("As ruled", correct=correction)
        if answer == "overrule":
            correction["result"] = {"places": [1, 2]}
        else:
            correction["later"] = f"LATER_{answer.upper()}"
        report = await event.direct("Decided", correct=correction)

        assert not (await event.view()).questions
        places = [1, 2] if answer == "overrule" else [2, 1]
        assert matches_of(report)[0]["places"] == places
        await event.match_when(one.info.match_id, lambda i: i.result.places == places, "its log")
        if answer == "replay":
            await event.match_when(final.info.match_id, is_over, "the old final to be annulled")
            [final] = await event.open_round()
        else:
            [final] = (await event.view()).live_tables
        assert set(final.players) == {loser if answer == "replay" else winner, two.players[0]}


async def test_a_deal_starts_on_one_countdown_and_stays_sealed_until_all_are_done(platform):
    players = [{"name": f"{team} {n}", "team": team} for team in ("A", "B") for n in (1, 2)]
    async with hosted(platform, players, game="mine-map", show_boards=True) as event:
        one, two = await event.open_round(countdown_ms=1500)
        starts_at_ms = (await event.report())["rounds"][0]["starts_at_ms"]
        anyone = event.client()
        await event.seat_all(one)
        assert [update.view async for update in anyone.updates(one.info.match_id)][-1] is None
        assert (await anyone.get_match(two.info.match_id)).stage == STAGE_WAITING

        await event.seat_all(two)
        for table in (one, two):
            await event.match_when(table.info.match_id, lambda i: not i.boards_hidden, "the boards")
        await event.organizer.rule(one.info.match_id, Ruling(reason="Enough", call_time={}))
        report = await event.report_when(lambda r: matches_of(r)[0]["state"] == "over", "the end")
        assert (report["rounds"][0]["sealed"], matches_of(report)[0]["rank"]) == (True, [])
        with fails(StatusCode.PERMISSION_DENIED, "sealed"):
            await anyone.export(one.info.match_id)

        unranked = Result(places=[1, 1], scores=[9, 9], won=True)
        await event.organizer.rule(two.info.match_id, Ruling(reason="Won", result=unranked))
        [question] = (await event.view_when(lambda view: view.questions, "a question")).questions
        assert "needs its rank" in question.problem
        result = {"scores": [9], "won": True, "rank": [9, -2]}
        report = await event.direct("Won", correct={"match": two.match, "result": result})
        assert [row["name"] for row in report["standings"]] == ["B", "A"]

        await event.match_when(one.info.match_id, lambda info: not info.sealed, "the release")
        records = audit(await anyone.export(one.info.match_id)).history.records
        [dealt] = [record.entry for record in records if record.entry.HasField("dealt")]
        assert dealt.wall_time_ms >= starts_at_ms
