"""Who may do and see what: roles, the sign-up link, the broadcast delay and the veil."""

import json

from grpc import StatusCode

from matchlog.v1.broadcast_pb2 import HideRequest
from matchlog.v1.log_pb2 import Result, Ruling
from matchlog.v1.tournament_log_pb2 import TournamentSettings
from matchlog.v1.tournament_pb2 import GetTournamentRequest, PreviewRosterRequest
from tests.services.matchmaking.tournaments.drivers import hosted, matches_of, people, points
from tests.support.matches import call, fails

PAIR = people("Ada", "Bo")
DENIED, BAD = StatusCode.PERMISSION_DENIED, StatusCode.INVALID_ARGUMENT


async def test_only_the_organizer_runs_it_and_its_arbiters_help(platform):
    async with hosted(platform, PAIR) as event:
        ours, other = [await event.organizer.invite_arbiter(name) for name in ("Rae", "Sam")]
        await event.configure(arbiters=[{"person_id": ours.person_id}])
        [table] = await event.open_round()
        seat = await event.sit("p1")
        arbiter = event.client(token=ours.token)
        outsiders = {
            event.client(): StatusCode.UNAUTHENTICATED,
            event.client(token=other.token): DENIED,
            event.client(token=seat.token): DENIED,
            await event.card_holder("p1"): DENIED,
        }
        for client, code in outsiders.items():
            with fails(code):
                await client.tournaments.direct(event.id, announce="Go home")
            view = await client.tournaments.get(event.id)
            assert not any((view.staff, view.live_tables, view.sign_up_code))
            assert not view.settings.arbiters
        for client, code in (outsiders | {arbiter: DENIED}).items():
            with fails(code):
                await client.tournaments.cards(event.id)
            with fails(code):
                await client.tournaments.create(TournamentSettings(game="volt"))
            with fails(code):
                await client.tournaments.direct(event.id, pair={})
        with fails(DENIED):
            await arbiter.tournaments.direct(event.id, "Mine", correct={"later": "LATER_REPLAY"})

        view = await arbiter.tournaments.direct(event.id, announce="Five minutes")
        assert (view.staff, len(view.live_tables), view.sign_up_code) == (True, 1, "")
        ruling = Ruling(reason="Bo left", result=Result(places=[1, 2], scores=[0, 0]))
        await arbiter.rule(table.info.match_id, ruling)
        report = await event.round_over()
        assert points(report) == {"p1": 1, "p2": 0}
        notices = [(one["kind"], one["by"], one["reason"]) for one in report["notices"]]
        assert notices == [("announced", "Rae", ""), ("corrected", "Rae", "Bo left")]


async def test_nobody_both_plays_and_rules(platform):
    teams = [{"name": f"{team} {n}", "team": team} for team in "AB" for n in (1, 2)]
    async with hosted(platform, teams, game="mine-map") as event:
        rae, sam = [await event.organizer.invite_arbiter(name) for name in ("Rae", "Sam")]
        code = (await event.view()).sign_up_code
        await event.configure(arbiters=[{"person_id": rae.person_id}])
        await event.client(token=sam.token).tournaments.enter(event.id, code)

        with fails(BAD, "'Rae' is an arbiter here"):
            await event.client(token=rae.token).tournaments.enter(event.id, code)
        with fails(BAD, "'Rae' is an arbiter here"):
            await event.direct(register={"players": [{"person_id": rae.person_id}]})
        with fails(BAD, "'Rae' is an arbiter here"):
            await event.direct(link={"player": "p1", "person_id": rae.person_id})
        with fails(BAD, "'Sam' has entered"):
            await event.configure(arbiters=[{"person_id": sam.person_id}])
        with fails(BAD, "organizer's token cannot play"):
            await event.organizer.tournaments.enter(event.id, code)
        for table in await event.open_round():
            assert [person.name for person in table.info.arbiters] == ["Rae"]
        with fails(BAD, "only between deals"):
            await event.configure(arbiters=[])


async def test_the_sign_up_link(platform):
    async with hosted(platform, game="mine-map") as event, hosted(platform) as another:
        code, ada = (await event.view()).sign_up_code, event.client("Ada")
        for wrong in ("", "한글", (await another.view()).sign_up_code):
            with fails(DENIED, "sign-up link"):
                await ada.tournaments.enter(event.id, wrong)
        with fails(DENIED, "not entered"):
            await ada.tournaments.attend(event.id, check_in=b"")

        await ada.tournaments.enter(event.id, code, team="Ants")
        await ada.tournaments.enter(event.id, code)
        own = await event.client("Bo").tournaments.enter(event.id, code, team="ants")
        assert (own.team, list(own.team_members)) == ("Ants", ["Ada", "Bo"])
        assert not await event.organizer.tournaments.cards(event.id)

        await event.direct(register={"players": people("Cy", "Dee")})
        await event.direct(draw_teams={})
        assert len(await event.start_round()) == 2
        with fails(BAD, "only the organizer"):
            await ada.tournaments.attend(event.id, join_team="Team 1")
        await event.configure(sign_up_closed=True)
        with fails(BAD, "sign-up is closed"):
            await event.client("Eve").tournaments.enter(event.id, code)


async def test_the_public_learns_nothing_of_play_until_the_delay_has_passed(platform):
    async with hosted(platform, PAIR, broadcast_delay_ms=3_600_000) as event:
        [table] = await event.open_round()
        with fails(BAD, "only between rounds"):
            await event.configure(broadcast_delay_ms=0)
        await event.win(table, "p2")
        assert points(await event.round_over()) == {"p1": 0, "p2": 1}
        await event.configure(broadcast_delay_ms=0)

        assert table.info.broadcast_delay_ms == 3_600_000
        for client in (event.client(), await event.card_holder("p2")):
            shown = json.loads((await client.tournaments.get(event.id)).report_json)
            assert (len(shown["players"]), shown["rounds"]) == (2, [])
            assert not any(points(shown).values())
            assert json.loads(await client.tournaments.export(event.id, "json")) == shown
            [line] = [
                one for one in await client.tournaments.list() if one.tournament_id == event.id
            ]
            assert (line.rounds, line.finished) == (0, False)
        assert await event.report(as_public=True) == shown


async def test_a_result_is_shown_once_its_match_is(platform):
    async with hosted(platform, PAIR, broadcast_delay_ms=1500) as event:
        [table] = await event.open_round()
        await event.win(table, "p2")
        shown = await event.report_when(lambda r: any(points(r).values()), "it", as_public=True)
        info = await event.client().get_match(table.info.match_id)
        assert matches_of(shown)[0]["places"] == list(info.result.places) == [2, 1]


async def test_a_hidden_name_is_hidden_everywhere_in_public(platform):
    async with hosted(platform, people("Ada", "Rude", "Cy", "Dee")) as event:
        for table in await event.start_round():
            await event.direct(forfeit={"table": table["key"], "entrant": table["entrants"][1]})
        before = await event.view(as_public=True)
        assert "Rude" in before.report_json
        request = GetTournamentRequest(tournament_id=event.id, known_version=before.version)

        person = (await event.organizer.tournaments.cards(event.id))[1].person
        await call(
            platform.address, HideRequest(hidden={"person": person}), platform.organizer_token
        )
        await event.report_when(lambda r: "Rude" not in str(r), "the veil", as_public=True)
        assert "Player 2" in (await call(platform.address, request)).tournament.report_json
        assert b"Rude" not in await event.client().tournaments.export(event.id, "csv")
        assert "Rude" in (await event.view()).report_json


async def test_bad_requests_name_their_cause_and_change_nothing(platform):
    async with hosted(platform, PAIR) as event:
        version, tournaments = (await event.view()).version, event.organizer.tournaments
        for words, step in (
            ("which step", {}),
            ("pair the round first", {"start": {}}),
            ("no player 'p9'", {"link": {"player": "p9"}}),
            ("no table", {"forfeit": {"table": "1-1", "entrant": "p1"}}),
            ("no match", {"correct": {"match": "1-1-1", "result": {"places": [1, 2]}}}),
            ("1 to 40 characters", {"register": {"players": people("Cy", "")}}),
            ("nobody here", {"register": {"players": [{"person_id": "a.>"}]}}),
            ("genius", {"register": {"players": [{"name": "Bot", "house_bot": "genius"}]}}),
            ("pace", {"configure": {"game": "volt", "bot_pace_ms": 60_001}}),
            (
                "not an arbiter",
                {"configure": {"game": "volt", "arbiters": [{"person_id": "organizer"}]}},
            ),
        ):
            with fails(BAD, words):
                await event.direct(**step)
        assert (await event.view()).version == version
        again = GetTournamentRequest(tournament_id=event.id, known_version=version)
        answer = await call(platform.address, again, platform.organizer_token)
        assert not answer.tournament.report_json

        for missing in ("", "*", "a" * 12):
            with fails(StatusCode.NOT_FOUND, "no tournament"):
                await tournaments.get(missing)
        with fails(BAD, "pdf"):
            await tournaments.export(event.id, "pdf")
        with fails(BAD, "row 3"):
            request = PreviewRosterRequest(file=b"name,id\nAda,1\nBo,1\n")
            await call(platform.address, request, platform.organizer_token)
