"""One of everything that a platform stores, made and then questioned through the public API.

A `sample` is a JSON object of the ids and tokens that `populate` made.
"""

import hashlib
import json

from google.protobuf.json_format import MessageToDict

from matchlog.client import ServerError
from matchlog.log.audit import audit
from matchlog.v1 import broadcast_pb2, matchmaking_pb2, players_pb2, replay_pb2, tournament_pb2
from matchlog.v1.log_pb2 import Result, Ruling
from matchlog.v1.match_pb2 import STAGE_OVER
from tests.services.matchmaking.tournaments.drivers import Event, hosted, matches_of, people, until
from tests.support.matches import DRAFT, ENDLESS_VOLT, call
from tests.support.people import People, beat, play

PENDING_DELAY_MS = 40_000
"""Long enough that the recording is made before this delay has passed."""

_QUEUE = {"game": "volt", "players": 2}
_REVERSAL = Ruling(reason="Misread", result=Result(places=[2, 1], scores=[0, 0]))
_PASS = "program -, -, -"
_VOLATILE = {"nowMs", "version", "waitedMs", "window", "readTo"}


async def populate(platform, foreign_export):
    """Returns the sample, and files that its users would have saved, by name."""
    async with People(platform) as everyone:
        organizer = everyone.organizer
        ada, bo, rude, gone = [await everyone.new(n) for n in ("Ada", "보라", "Rude", "Gone")]
        arbiter = await organizer.invite_arbiter("Rae")
        caster = await organizer.invite("Cas", matchmaking_pb2.ROLE_CASTER)
        await organizer.revoke(gone.person_id)

        matches = {"finished": await beat(ada, bo), "with a hidden name": await beat(rude, ada)}
        matches["forked"] = (await ada.fork(matches["finished"], 3)).match_id
        matches["imported"] = (await ada.import_match(foreign_export)).match_id
        hiding = broadcast_pb2.HideRequest(hidden={"person": {"person_id": rude.person_id}})
        await call(platform.address, hiding, organizer.token)
        overlay = await call(platform.address, broadcast_pb2.ClaimOverlayRequest(), caster.token)
        scene = broadcast_pb2.SetSceneRequest(scene={"card": {"title": "Back soon"}})
        await call(platform.address, scene, caster.token)
        files = await _play_with_evidence(ada, bo)

        arbiters = [{"person_id": arbiter.person_id}]
        async with platform.client(token=arbiter.token) as rae:
            finished = await _finish_knockout(platform, arbiters, rae)
            files["tournament.export"] = await organizer.tournaments.export_log(finished)
            # The ratings are first checkpointed after 100 entries in the players' stream. Doing
            # that here leaves voided results on both sides of the checkpoint.
            for _ in range(50):
                await everyone.enter(ada, queue=_QUEUE)
                await everyone.call(ada, "LeaveQueue")
            live = await _begin_swiss(platform, arbiters, rae)

        seat_tokens = {}
        for name, players, settings in (
            ("live", [ada, bo], {"options": ENDLESS_VOLT | {"program_seconds": 600}}),
            ("live and delayed", [bo, ada], {"options": ENDLESS_VOLT, "broadcast_delay_ms": 1000}),
            ("with a bot", [ada], {"options": ENDLESS_VOLT, "bots": {1: "random"}}),
        ):
            info = await organizer.create_match("volt", players=2, bot_pace_ms=0, **settings)
            seats = [await one.join(info.match_id, seat=n) for n, one in enumerate(players)]
            await _place_robots(platform, seats)
            await seats[0].act(DRAFT)
            matches[name], seat_tokens[name] = info.match_id, [seat.token for seat in seats]
        delayed = await organizer.create_match("volt", broadcast_delay_ms=PENDING_DELAY_MS)
        matches["finished and delayed"] = await play(delayed, bo, ada)
        await everyone.enter(bo, queue=_QUEUE)

        members = {"ada": ada, "bo": bo, "rude": rude, "revoked": gone}
        members |= {"arbiter": arbiter, "caster": caster}
        return {
            "tokens": {name: one.token for name, one in members.items()},
            "people": {name: one.person_id for name, one in members.items()},
            "matches": matches,
            "seat_tokens": seat_tokens,
            "tournaments": {"finished": finished, "live": live},
            "overlay": overlay.overlay.overlay_id,
        }, files


async def _play_with_evidence(winner, loser):
    match_id = (await winner.create_match("volt")).match_id
    seats = [await one.join(match_id, seat=number) for number, one in enumerate((winner, loser))]
    async for update in seats[1].updates():
        if not update.waiting and update.result is None:
            assert not (await seats[1].act(_PASS)).accepted
            await seats[1].resign()
    evidence = seats[1].evidence("I did click").encode()
    return {"match.export": await loser.export(match_id), "match.evidence": evidence}


async def _finish_knockout(platform, arbiters, arbiter):
    """The organizer corrects a semi-final, which annuls the final. An arbiter corrects the next."""
    field = people("Cy", "Dee", "Eve", "Fay")
    async with hosted(platform, field, format="single-elimination", arbiters=arbiters) as event:
        [semi_final, _] = await _play_round(event)
        await _play_round(event)
        correction = {"match": semi_final.match, "result": {"places": [2, 1]}}
        await event.direct("They swapped phones", correct=correction | {"later": "LATER_REPLAY"})
        [final] = await _play_round(event)
        await _reverse_at_the_match(event, arbiter, final)

        async def released():
            return not any(
                [
                    one.sealed
                    async for one in event.organizer.list_matches()
                    if one.tournament_id == event.id
                ]
            )

        await until(released, "the matches to be released")
        return event.id


async def _begin_swiss(platform, arbiters, arbiter):
    """Round 1 has a forfeit, a replay and a ruling. Round 2 is left with a table in each stage."""
    field = people("Gil", "Hal", "Ivy", "Jo", "Kim", "Lee and Son")
    async with hosted(platform, field, format="swiss", rounds=3, arbiters=arbiters) as event:
        forfeited, replayed, reversed_ = await event.open_round()
        await event.seat_all(forfeited)
        forfeit = {"table": forfeited.match.rpartition("-")[0], "entrant": forfeited.players[0]}
        await event.direct("Left the hall", forfeit=forfeit)
        for table in (replayed, reversed_):
            await event.win(table, table.players[0])
        await event.round_over()
        await _reverse_at_the_match(event, arbiter, reversed_)
        await event.direct("Neither was at the table", correct={"match": replayed.match})
        [again] = (await event.view_when(lambda view: view.live_tables, "the replay")).live_tables
        await event.win(again, again.players[1])
        await event.round_over()

        finished, dealt, _ = await event.open_round()
        await event.win(finished, finished.players[0])
        await event.seat_all(dealt)
        return event.id


async def _play_round(event):
    tables = await event.open_round()
    for table in tables:
        await event.win(table, table.players[0])
    await event.round_over()
    return tables


async def _reverse_at_the_match(event, arbiter, table):
    def counted(report):
        return any(m["key"] == table.match and m["places"] == [2, 1] for m in matches_of(report))

    await arbiter.rule(table.info.match_id, _REVERSAL)
    await event.report_when(counted, "the arbiter's ruling to count")


async def _newest(platform, seat):
    async with platform.client(token=seat.token) as client:
        return [update async for update in client.updates(seat.match_id, seat=seat.number)][-1]


async def _place_robots(platform, seats):
    async def placed():
        for seat in seats:
            update = await _newest(platform, seat)
            if not update.waiting and update.view.placing_seat == seat.number:
                await seat.act(update.legal[0])
        return not update.waiting and update.view.placing_seat is None

    await until(placed, "the robots to be placed")


async def play_on(platform, sample):
    """Goes on with all that was left unfinished, in an order that decides the ratings."""
    async with People(platform) as everyone:
        ada, bo = [
            await everyone.enter_async_context(platform.client(token=sample["tokens"][name]))
            for name in ("ada", "bo")
        ]
        await everyone.enter(ada, queue=_QUEUE)
        for one in (ada, bo):
            await everyone.reaches(one, "CALLED")
            await everyone.call(one, "ConfirmReady")
        await everyone.reaches(bo, "SEATED")

        seat = await ada.join(sample["matches"]["with a bot"])
        for _ in range(2):
            await _pass_a_round(platform, seat)
        seats = [await one.join(sample["matches"]["live"]) for one in (ada, bo)]
        assert (await seats[0].act(_PASS)).accepted
        assert (await seats[1].resign()).accepted

    async with Event(platform, sample["tournaments"]["live"]) as event:
        for table in (await event.view()).live_tables:
            await event.win(table, table.players[1])
        report = await event.round_over()
        # This voids a result that the recorded release had rated.
        old = report["rounds"][0]["tables"][2]["matches"][0]["key"]
        await event.direct("Played with the wrong options", correct={"match": old, "later": 1})
        [again] = (await event.view_when(lambda view: view.live_tables, "the replay")).live_tables
        await event.win(again, again.players[0])
        await event.round_over()


async def _pass_a_round(platform, seat):
    before = (await _newest(platform, seat)).view.round
    assert (await seat.act(_PASS)).accepted

    async def next_round():
        return (await _newest(platform, seat)).view.round > before

    await until(next_round, "the house bot to play")


async def answers(platform, sample):
    """What the platform says of the sample before anyone plays on, by question."""
    tokens, organizer = sample["tokens"], platform.organizer_token
    search, get_tournament = replay_pb2.ListMatchesRequest, tournament_pb2.GetTournamentRequest
    questions = {
        "keys": (matchmaking_pb2.GetKeysRequest(), ""),
        "invited": (matchmaking_pb2.ListInvitedRequest(), organizer),
        "hidden": (broadcast_pb2.ListHiddenRequest(), organizer),
        "overlay": (broadcast_pb2.GetOverlayRequest(overlay_id=sample["overlay"]), ""),
        "ticket": (players_pb2.GetTicketRequest(), tokens["bo"]),
        "queues": (players_pb2.ListQueuesRequest(), ""),
        "leaderboard": (players_pb2.GetLeaderboardRequest(game="volt"), ""),
        "tournaments": (tournament_pb2.ListTournamentsRequest(), ""),
        "search": (search(), ""),
        "search by name": (search(player="보라"), ""),
        "search by hidden name": (search(player="Rude"), ""),
        "search by person": (search(person_id=sample["people"]["rude"]), ""),
        "search by stage": (search(game="mine-map", stages=[STAGE_OVER]), ""),
        "search for forks": (search(parent_id=sample["matches"]["finished"]), ""),
    }
    for name, token in tokens.items():
        questions[f"caller {name}"] = matchmaking_pb2.GetCallerRequest(), token
    for name, id_ in sample["tournaments"].items():
        questions[f"{name} tournament"] = get_tournament(tournament_id=id_), organizer
        questions[f"{name} cards"] = tournament_pb2.ListCardsRequest(tournament_id=id_), organizer
    found = {name: await _answer(platform, *question) for name, question in questions.items()}

    # An outage adds an update to a live match, so only its view is the same afterwards.
    for name, [token, *_] in sample["seat_tokens"].items():
        request = replay_pb2.ListUpdatesRequest(match_id=sample["matches"][name], seat=0)
        [newest] = (await call(platform.address, request, token)).updates
        found[f"view {name}"] = json.loads(newest.view_json)
    async with platform.client() as anyone:
        async for info in anyone.list_matches(stages=[STAGE_OVER]):
            if not info.sealed:
                entries = audit(await anyone.export(info.match_id)).export.entries
                found[f"log {info.match_id}"] = hashlib.sha256(b"".join(entries)).hexdigest()
    return found


async def outcome(platform, sample):
    """The ratings and the standings, which `play_on` decides."""
    request = tournament_pb2.GetTournamentRequest(tournament_id=sample["tournaments"]["live"])
    report = (await _answer(platform, request, ""))["tournament"]["reportJson"]
    leaderboard = await _answer(platform, players_pb2.GetLeaderboardRequest(game="volt"), "")
    return {"standings": report["standings"], "leaderboard": leaderboard}


async def _answer(platform, request, token):
    try:
        return _stable(MessageToDict(await call(platform.address, request, token)))
    except ServerError as error:
        return {"error": error.code.name}


def _stable(data, key=""):
    """Without what depends on the moment of asking, and with nested JSON parsed."""
    if isinstance(data, dict):
        return {key: _stable(value, key) for key, value in data.items() if key not in _VOLATILE}
    if isinstance(data, list):
        return [_stable(value) for value in data]
    return json.loads(data) if key == "reportJson" else data
