"""The delay, a caster's insight, overlays, and hiding."""

import contextlib
import json
import time

import pytest
from grpc import StatusCode

from matchlog.client import ServerError
from matchlog.log.audit import audit
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_PLAYING, STAGE_WAITING
from tests.support.harness import eventually

HOUR_MS = 3_600_000
NO_CLOCKS = {"program_seconds": 0, "place_seconds": 0}


@contextlib.asynccontextmanager
async def table(platform, game="volt", names=("Ada", "Bo"), options=NO_CLOCKS, **settings):
    async with (
        platform.organizer() as organizer,
        platform.client(names[0]) as first,
        platform.client(names[1]) as second,
    ):
        info = await organizer.create_match(game, players=2, options=options, **settings)
        yield info.match_id, [await client.join(info.match_id) for client in (first, second)]


async def place_both(seats):
    places = {0: "place 3,8", 1: "place 3,0"}
    while places:
        for number, action in list(places.items()):
            if (await seats[number].act(action)).accepted:
                del places[number]


async def test_no_route_tells_an_outsider_of_a_delayed_match(platform, http):
    names = ("Delayed Ada", "Bo")
    async with table(platform, names=names, broadcast_delay_ms=HOUR_MS) as (match_id, seats):
        socket = await http.follow(match_id, after=0)
        await place_both(seats)
        assert (await seats[0].resign()).accepted
        assert [update async for update in seats[1].updates()][-1].result  # Players know at once.

    caster = (await http.invite("Cass", "ROLE_CASTER"))["token"]
    for token in ("", caster, platform.organizer_token):
        async with platform.client(token=token) as outsider:
            info = await outsider.get_match(match_id)
            assert (info.stage, info.sealed, info.HasField("result")) == (
                STAGE_WAITING,
                True,
                False,
            )
            assert [update.view async for update in outsider.updates(match_id)] == [None] * 3
            for stage in (STAGE_WAITING, STAGE_PLAYING, STAGE_OVER):
                found = [
                    one async for one in outsider.list_matches(player=names[0], stages=[stage])
                ]
                assert len(found) == (stage == STAGE_WAITING)
                assert not any(one.HasField("result") or not one.sealed for one in found)
            with pytest.raises(ServerError, match="broadcast delay"):
                await outsider.fork(match_id, 3)
        for method in ("ExportMatch", "GetPosition", "AuditMatch", "ListRefusals"):
            status, _ = await http.attempt(f"ReplayService/{method}", token, matchId=match_id)
            assert status == 403, method
        status, _ = await http.attempt("ReplayService/ListUpdates", token, matchId=match_id, seat=0)
        assert status == 403
        status, _ = await http.attempt("ReplayService/ListMatches", token, wantingBots=True)
        assert status == 403

    insight = await http.call("BroadcastService/GetInsight", caster, matchId=match_id)
    assert insight["insight"]["seatViewsJson"] == []
    frames = []
    while sum("tick" in frame for frame in frames) < 3:
        frames.append(await socket.receive_json())
    assert [frame["update"]["stage"] for frame in frames if "update" in frame] == [
        "STAGE_WAITING"
    ] * 3
    assert {frame["tick"]["matchTimeMs"] for frame in frames if "tick" in frame} == {"0"}


async def test_spectators_get_every_update_and_the_log_no_sooner_than_the_delay(platform):
    delay_ms = 1500
    async with table(platform, broadcast_delay_ms=delay_ms) as (match_id, seats):
        await place_both(seats)
        await seats[0].resign()
    async with platform.client() as spectator:
        arrivals = [(update, time.time() * 1000) async for update in spectator.watch(match_id)]

        async def export():
            with contextlib.suppress(ServerError):
                return await spectator.export(match_id), time.time() * 1000

        data, exported_ms = await eventually(export, "the seal to lift")
        assert (await anext(spectator.list_matches(stages=[STAGE_OVER]))).match_id == match_id

    entries = [record.entry for record in audit(data).history.records]
    assert [update.number for update, _ in arrivals] == list(range(1, len(arrivals) + 1))
    ended = next(entry for entry in entries if entry.HasField("result"))
    assert next(at for update, at in arrivals if update.result) >= ended.wall_time_ms + delay_ms
    assert exported_ms >= entries[-1].wall_time_ms + delay_ms


async def test_only_the_organizer_sets_a_delay_and_of_an_hour_at_most(platform):
    async with platform.client() as member, platform.organizer() as organizer:
        with pytest.raises(ServerError) as refused:
            await member.create_match("volt", broadcast_delay_ms=1)
        assert refused.value.code == StatusCode.PERMISSION_DENIED
        with pytest.raises(ServerError, match="at most an hour"):
            await organizer.create_match("volt", broadcast_delay_ms=HOUR_MS + 1)


async def test_a_caster_sees_no_draft_before_the_live_match_reveals_it(platform, http):
    caster = (await http.invite("Cass", "ROLE_CASTER"))["token"]
    async with table(platform, broadcast_delay_ms=1) as (match_id, seats):
        await place_both(seats)
        await seats[0].act("draft move N 3, -, -")
        await seats[1].act("program -, -, -")
        socket = await http.follow(match_id, caster, after=0)
        await http.until(socket, "update", lambda update: '"locked":true' in update["viewJson"])

        insight = await http.call("BroadcastService/GetInsight", caster, matchId=match_id)
        assert insight["insight"]["seatViewsJson"] == []
        status, _ = await http.attempt("BroadcastService/GetInsight", matchId=match_id)
        assert status == 401


async def test_an_overlay_shows_its_casters_scene_until_the_caster_is_revoked(platform, http):
    invited = await http.invite("Overlay Cass", "ROLE_CASTER")
    caster, person_id = invited["token"], invited["person"]["personId"]
    overlay_id = (await http.call("BroadcastService/ClaimOverlay", caster))["overlay"]["overlayId"]
    card = {"card": {"title": "<b>Final</b>", "text": "Back soon"}}
    changed = await http.call("BroadcastService/SetScene", caster, scene=card)
    shown = await http.call("BroadcastService/GetOverlay", overlayId=overlay_id)
    assert shown["overlay"] == changed["overlay"]
    assert shown["overlay"]["scene"] == card

    table = {"table": {"matchId": "volt-aaaaaaaaaaaa"}}
    assert (await http.attempt("BroadcastService/SetScene", caster, scene=table))[0] == 404
    assert (await http.attempt("BroadcastService/GetOverlay", overlayId="*"))[0] == 404

    async def listed():
        invited = (await http.call("MatchmakingService/ListInvited", http.organizer))["invited"]
        return person_id in [one["person"]["personId"] for one in invited]

    assert await listed()
    await http.call("MatchmakingService/Revoke", http.organizer, personId=person_id)
    assert not await listed()
    assert (await http.attempt("BroadcastService/GetOverlay", overlayId=overlay_id))[0] == 404


async def test_a_hidden_name_and_chat_line_leave_every_answer_but_the_log(platform, http):
    rude_name, rude_line = "Rudename", "rude words"
    async with table(platform, "magic-maze", (rude_name, "Bo"), {}) as (match_id, seats):
        socket = await http.follow(match_id)
        await seats[1].act(f"say {rude_line}")
        said = await http.until(socket, "update", lambda update: rude_line in json.dumps(update))
        before = (await http.until(socket, "tick"))["veilRevision"]
        info = (await http.call("ReplayService/GetMatch", matchId=match_id))["match"]
        hidden = [{"person": info["seats"][0]["person"]}, {"entryHash": said["entryHash"]}]
        for one in hidden:
            await http.call("BroadcastService/Hide", http.organizer, hidden=one)
        await http.until(socket, "tick", lambda tick: tick["veilRevision"] != before)

        async def live_name_is_hidden():
            verdict = await seats[0].act("say hello")
            return verdict.events[0].words == "Player 0 says: hello"

        await eventually(live_name_is_hidden, "rules to hear of the veil")
        await seats[0].act("explore green")
        await seats[0].resign()

    async def everything():
        methods = ("GetMatch", "ListRefusals", "GetPosition")
        answers = [await http.call(f"ReplayService/{one}", matchId=match_id) for one in methods]
        answers.append(await http.call("ReplayService/ListUpdates", matchId=match_id, after=0))
        answers.append(await http.call("ReplayService/ListMatches", player=rude_name))
        return json.dumps(answers)

    assert rude_name not in await everything()
    assert rude_line not in await everything()
    async with platform.client() as developer:
        log = b"".join(audit(await developer.export(match_id)).export.entries)
    assert rude_name.encode() in log
    assert rude_line.encode() in log

    for one in hidden:
        await http.call("BroadcastService/Hide", http.organizer, hidden=one, undo=True)
    assert rude_name in await everything()
    assert rude_line in await everything()
