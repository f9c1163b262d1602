import base64
import io
import json

import aiohttp
import pytest

from matchlog.log.audit import audit
from matchlog.runtime.messaging.methods import GATEWAY, PUBLIC_SERVICES, methods_of


async def test_a_match_is_played_and_exported_in_json_alone(http):
    token = (await http.call("MatchmakingService/SignUp", name="Ada"))["token"]
    seats = [{}, {"bot": "random", "botPaceMs": 0}]
    created = await http.call(
        "MatchmakingService/CreateMatch", token, requestId="a", game="volt", seats=seats
    )
    match_id = created["match"]["matchId"]
    joined = await http.call("MatchmakingService/JoinMatch", token, requestId="b", matchId=match_id)
    socket = await http.follow(match_id, joined["seatToken"], seat=0)

    update = await http.until(socket, "update", lambda update: update["legal"])
    assert json.loads(update["viewJson"])["seat"] == 0
    act = {"requestId": "c", "matchId": match_id, "seat": 0, "action": "resign"}
    await socket.send_json({"act": act})
    assert (await http.until(socket, "answer"))["verdict"]["accepted"]

    export = await http.call("ReplayService/ExportMatch", matchId=match_id)
    assert list(audit(base64.b64decode(export["export"])).history.head.info.result.places) == [2, 1]


async def test_every_public_call_has_a_route_and_no_internal_one_has(http):
    for service in (GATEWAY, *PUBLIC_SERVICES):
        for method in methods_of(service):
            status, body = await http.attempt(f"{service.name}/{method.name}")
            assert status in (200, 400, 401, 404), (method.key, body)
            assert "no such call" not in body.get("message", "")
    status, body = await http.attempt("MatchLogService/Wake")
    assert (status, "no such call" in body["message"]) == (404, True)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"{", "not a SignUpRequest"),
        (b"[]", "not a SignUpRequest"),
        (b'{"nmae": "x"}', 'no field named "nmae"'),
        (b'{"name": 5}', "not a SignUpRequest"),
        (b'{"name": "\\ud800"}', "not a SignUpRequest"),
        (b'{"name": "\xff"}', "not a SignUpRequest"),
        (b'{"name": ' + b"[" * 100_000, "not a SignUpRequest"),
        (b'{"name": "' + b"x" * (1 << 20) + b'"}', "larger than 1 MiB"),
    ],
    ids=range(8),
)
async def test_a_bad_body_gets_a_clear_error(http, body, words):
    url = f"{http.origin}/api/v1/MatchmakingService/SignUp"
    async with http.session.post(url, data=io.BytesIO(body)) as response:
        assert response.status == 400
        assert words in (await response.json())["message"]


async def test_a_page_can_ask_for_errors_in_the_body(http):
    headers = {"Matchlog-Errors": "in-body"}
    missing = "volt-aaaaaaaaaaaa"
    status, body = await http.attempt("ReplayService/GetMatch", "", headers, matchId=missing)
    assert (status, body["error"]["code"]) == (200, "NOT_FOUND")


@pytest.mark.parametrize("origin", ["http://elsewhere.test", "null", ""])
async def test_another_origin_is_turned_away(http, origin):
    status, _ = await http.attempt("MatchmakingService/ListGames", "", {"Origin": origin})
    assert status == 403
    url = f"{http.origin}/api/v1/GatewayService/Play"
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await http.session.ws_connect(url, headers={"Origin": origin})
    status, _ = await http.attempt("MatchmakingService/ListGames", "", {"Origin": http.origin})
    assert status == 200


async def test_a_stream_says_why_it_ends(http, platform):
    async with platform.client() as client:
        match_id = (await client.create_match("volt")).match_id
    denied = await http.until(await http.follow(match_id, seat=0), "error")
    assert denied["code"] == "PERMISSION_DENIED"

    socket = await http.follow(match_id)
    await socket.send_str("not JSON")
    assert (await http.until(socket, "error"))["code"] == "INVALID_ARGUMENT"


async def test_games_come_with_a_schema_of_their_options(http):
    games = {one["name"]: one for one in (await http.call("MatchmakingService/ListGames"))["games"]}
    assert {"volt", "magic-maze", "mine-map"} <= set(games)
    rounds = json.loads(games["volt"]["optionsSchemaJson"])["properties"]["max_rounds"]
    assert rounds["default"] == 50


async def test_pages_come_under_a_strict_policy_and_no_other_file_does(http):
    async with http.session.get(f"{http.origin}/static/lib/dom.js") as response:
        assert response.content_type.endswith("/javascript")
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    for path in ("/static/%2e%2e/pages.py", "/games/volt/%2e%2e/game.py", "/static/lib/"):
        async with http.session.get(aiohttp.client.URL(http.origin + path, encoded=True)) as answer:
            assert answer.status in (403, 404)


async def test_both_players_who_ask_for_a_rematch_meet_in_one(http, platform):
    async with platform.client("Ada") as ada, platform.client("Bo") as bo:
        match_id = (await ada.create_match("volt", options={"max_rounds": 7})).match_id
        first, second = await ada.join(match_id), await bo.join(match_id)
        status, _ = await http.attempt("MatchmakingService/Rematch", first.token, matchId=match_id)
        assert status == 400
        await first.resign()

        async def ask(seat, **fields):
            method = "MatchmakingService/Rematch"
            return (await http.call(method, seat.token, matchId=match_id, **fields)).get("match")

        assert await ask(second, onlyLook=True) is None
        rematch = await ask(first)
        assert rematch["matchId"] != match_id
        assert json.loads(rematch["optionsJson"])["max_rounds"] == 7
        assert await ask(second, onlyLook=True) == await ask(second) == rematch
