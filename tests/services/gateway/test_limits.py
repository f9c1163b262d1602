"""The gateway's limits and its TLS, through two more gateways of one platform.

One trusts this machine as a proxy, so that each test can be an address of its own.
"""

import asyncio
import contextlib
import io
import itertools
import socket
import ssl

import aiohttp
import grpc
import pytest
from grpc import StatusCode

from matchlog.client import Client
from matchlog.runtime.auth.staff import HOUSE_BOTS
from matchlog.v1.gateway_pb2 import GetSiteRequest, PlayRequest, WatchRequest
from matchlog.v1.gateway_pb2_grpc import GatewayServiceStub
from matchlog.v1.matchmaking_pb2 import SignUpRequest
from matchlog.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from matchlog.v1.replay_pb2 import ImportMatchRequest
from matchlog.v1.replay_pb2_grpc import ReplayServiceStub
from tests.services.gateway.conftest import Http
from tests.services.gateway.raw_clients import gateway, tls_flags
from tests.support.harness import eventually
from tests.support.matches import fails

OVER = StatusCode.RESOURCE_EXHAUSTED
CONNECTIONS = 5
ADDRESSES = (f"198.51.100.{number}" for number in itertools.count(1))


@pytest.fixture(scope="module")
def proxied(platform):
    rates = {"requests_per_minute": 50, "actions_per_minute": 2}
    hourly = {"sign_ups_per_hour": 2, "matches_per_hour": 2}
    at_once = {"streams_per_address": 2, "streams": 3, "imports": 1, "upload_mib_per_address": 1}
    with gateway(platform, "--trusted-proxy", "127.0.0.0/8", **rates, **hourly, **at_once) as one:
        yield one


@pytest.fixture(scope="module")
def secure(platform):
    flags = tls_flags(platform.home, "127.0.0.1")
    with gateway(platform, *flags, connections_per_address=CONNECTIONS, silence_seconds=2) as one:
        yield one


@pytest.fixture
def trust(platform, secure, monkeypatch):
    monkeypatch.setenv("MATCHLOG_CA", str(platform.home / "ca.pem"))
    return ssl.create_default_context(cafile=platform.home / "ca.pem")


@pytest.fixture
def address():
    return next(ADDRESSES)


@pytest.fixture
async def http(proxied, address):
    async with aiohttp.ClientSession(headers={"X-Forwarded-For": address}) as session:
        yield Http(session, proxied)


@pytest.fixture
async def channel(proxied):
    async with grpc.aio.insecure_channel(proxied.address, [("grpc.enable_http_proxy", 0)]) as one:
        yield one


@pytest.fixture
async def match_id(platform):
    async with platform.organizer() as organizer:
        return (await organizer.create_match("volt")).match_id


def sent_from(address, token=""):
    return (("x-forwarded-for", address), ("authorization", f"Bearer {token}"))


@contextlib.contextmanager
def refused(code, words):
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        yield
    assert (caught.value.code(), words in caught.value.details()) == (code, True), caught.value


async def until_metric(door, name, value):
    async def is_reached():
        return door.metric(name) == value

    await eventually(is_reached, f"{name} to be {value}")


async def begin_post(door, path, length, *headers, tls=None):
    """Sends a request's head, and none of its body."""
    reader, writer = await asyncio.open_connection("127.0.0.1", door.port, ssl=tls)
    head = [f"POST /api/v1/{path} HTTP/1.1", "Host: x", f"Content-Length: {length}", *headers]
    writer.write("\r\n".join([*head, "", ""]).encode())
    return reader, writer


async def answer_to(reader, writer):
    with contextlib.closing(writer):
        return (await reader.readuntil(b"}")).decode()


async def test_requests_are_counted_by_address_over_http_and_grpc_alike(
    platform, proxied, http, channel, address
):
    for _ in range(100):
        async with http.session.get(f"{http.origin}/static/logo.svg") as response:
            if response.status != 200:
                assert (response.status, response.headers["Retry-After"]) in [
                    (429, "1"),
                    (429, "2"),
                ]
                assert "requests_per_minute is 50" in (await response.json())["message"]
                break
    else:
        pytest.fail("no request was refused")
    get_site = GatewayServiceStub(channel).GetSite
    with refused(OVER, "requests_per_minute is 50"):
        for _ in range(20):
            await get_site(GetSiteRequest(), metadata=sent_from(address))
    for _ in range(20):
        await get_site(GetSiteRequest(), metadata=sent_from(next(ADDRESSES)))
        bots_token = HOUSE_BOTS.token(platform.signer)
        await get_site(GetSiteRequest(), metadata=sent_from(address, bots_token))
    assert proxied.refusals("requests_per_minute") == 2


async def test_sign_ups_are_counted_by_ipv6_network_and_failures_are_not(channel):
    async def sign_up(name, address):
        stub = MatchmakingServiceStub(channel)
        await stub.SignUp(SignUpRequest(name=name), metadata=sent_from(address))

    with refused(StatusCode.INVALID_ARGUMENT, "name"):
        await sign_up("", "2001:db8::1")
    await sign_up("Ada", "2001:db8::1")
    await sign_up("Bo", "2001:db8::2")
    with refused(OVER, "sign_ups_per_hour is 2"):
        await sign_up("Cy", "192.0.2.1, 2001:db8::3")
    await sign_up("Cy", "2001:db8:0:1::3")


async def test_new_matches_are_counted_by_person_but_not_the_organizers(http):
    async def create(token, number):
        method = "MatchmakingService/CreateMatch"
        return (await http.attempt(method, token, requestId=str(number), game="volt"))[0]

    ada, bo = [(await http.call("MatchmakingService/SignUp", name="A"))["token"] for _ in "ab"]
    assert [await create(ada, number) for number in range(3)] == [200, 200, 429]
    status, body = await http.attempt("ReplayService/ForkMatch", ada)
    assert (status, "matches_per_hour is 2" in body["message"]) == (429, True)
    assert await create(bo, 0) == 200
    assert [await create(http.organizer, number) for number in range(3)] == [200] * 3


async def test_streams_are_counted_by_address_and_in_all(
    platform, proxied, http, channel, address, match_id
):
    def watch(*sender):
        stub = GatewayServiceStub(channel)
        return stub.Watch(WatchRequest(match_id=match_id), metadata=sent_from(*sender))

    first, second = await http.follow(match_id), watch(address)
    await http.until(first, "tick")
    await second.read()
    error = await http.until(await http.follow(match_id), "error")
    assert (error["code"], "streams_per_address is 2" in error["message"]) == (OVER.name, True)
    third = watch(next(ADDRESSES))
    await third.read()
    with refused(OVER, "streams is 3"):
        await watch(next(ADDRESSES)).read()
    bots = watch(address, HOUSE_BOTS.token(platform.signer))
    await bots.read()
    await until_metric(proxied, "streams", 4)

    await first.close()
    await until_metric(proxied, "streams", 3)
    await http.until(await http.follow(match_id), "tick")


async def test_an_action_over_the_limit_fails_and_leaves_its_stream_open(proxied, http, match_id):
    await until_metric(proxied, "streams", 0)
    stream, codes = await http.follow(match_id), []
    for number in range(4):
        await stream.send_json({"act": {"requestId": str(number), "matchId": match_id}})
        codes.append((await http.until(stream, "answer"))["failure"]["code"])
    assert codes == [StatusCode.UNAUTHENTICATED.value[0]] * 2 + [OVER.value[0]] * 2


async def test_a_large_body_is_refused_before_it_is_sent(proxied, address):
    sender = f"X-Forwarded-For: {address}"
    told = await answer_to(
        *await begin_post(proxied, "MatchmakingService/SignUp", 60 << 20, sender)
    )
    assert "larger than 1 MiB" in told
    told = await answer_to(
        *await begin_post(proxied, "ReplayService/ImportMatch", 60 << 20, sender)
    )
    assert "UNAUTHENTICATED" in told


@pytest.mark.parametrize(
    ("path", "limit"),
    [
        ("ReplayService/ImportMatch", "imports"),
        ("GatewayService/GetSite", "upload_mib_per_address"),
    ],
)
async def test_of_two_slow_uploads_that_do_not_fit_one_is_refused(proxied, address, path, limit):
    headers = f"X-Forwarded-For: {address}", f"Authorization: Bearer {proxied.organizer_token}"
    posts = [await begin_post(proxied, path, 600_000, *headers) for _ in range(2)]
    answers = [asyncio.create_task(answer_to(*post)) for post in posts]
    [told], [waiting] = await asyncio.wait(answers, return_when=asyncio.FIRST_COMPLETED)
    waiting.cancel()
    assert f"the limit {limit} is 1" in told.result()


async def test_a_long_grpc_message_is_cut_unless_a_member_imports_it(proxied, channel, address):
    stranger, cut_before = sent_from(address), proxied.refusals("request_size")
    with refused(StatusCode.INVALID_ARGUMENT, "larger than 256 KiB"):
        request = SignUpRequest(name="x" * (20 << 20))
        await MatchmakingServiceStub(channel).SignUp(request, metadata=stranger)
    assert proxied.refusals("request_size") == cut_before + 1
    with refused(StatusCode.INVALID_ARGUMENT, "larger than 256 KiB"):
        requests = [PlayRequest(token="x" * (1 << 20))]
        await GatewayServiceStub(channel).Play(iter(requests), metadata=stranger).read()

    import_match, large = ReplayServiceStub(channel).ImportMatch, bytes(3 << 20)
    with refused(StatusCode.UNAUTHENTICATED, "ImportMatch needs"):
        await import_match(ImportMatchRequest(export=large), metadata=stranger)
    with refused(StatusCode.INVALID_ARGUMENT, "export"):  # So replay has read it.
        organizer = sent_from(address, proxied.organizer_token)
        await import_match(ImportMatchRequest(export=large), metadata=organizer)


async def test_a_compressed_request_works_unless_it_may_be_huge(http, channel, address):
    sign_up, gzip = MatchmakingServiceStub(channel).SignUp, grpc.Compression.Gzip
    # gRPC compresses only what that makes shorter.
    made = await sign_up(
        SignUpRequest(name="x" * 40), metadata=sent_from(address), compression=gzip
    )
    assert made.person.name == "x" * 40
    with refused(StatusCode.INTERNAL, "Decompression failed"):
        huge = SignUpRequest(name="x" * (50 << 20))
        await sign_up(huge, metadata=sent_from(address), compression=gzip)

    url = f"{http.origin}/api/v1/GatewayService/GetSite"
    for encoding in ("gzip", "deflate"):
        for body, status in [(b"{}", 200), (b"{}" + b" " * (2 << 20), 400)]:
            async with http.session.post(url, data=io.BytesIO(body), compress=encoding) as response:
                assert response.status == status


async def test_pages_websocket_and_grpc_share_one_port_under_tls(secure, trust):
    async with Client(f"https://{secure.address}") as client:
        match_id = (await client.create_match("volt", bots={1: "random"})).match_id
        seat = await client.join(match_id)
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=trust)) as session:
            http = Http(session, secure)
            http.origin = f"https://{secure.address}"
            async with session.get(http.origin) as response:
                assert "<!doctype html>" in await response.text()
            stream = await http.follow(match_id)
            await http.until(stream, "update", lambda update: update["stage"] == "STAGE_PLAYING")
            assert (await seat.resign()).accepted
            await http.until(stream, "update", lambda update: "result" in update)


def test_a_client_that_offers_both_versions_of_http_gets_the_web_server(secure, trust):
    trust.set_alpn_protocols(["h2", "http/1.1"])
    with (
        socket.create_connection(("127.0.0.1", secure.port)) as plain,
        trust.wrap_socket(plain, server_hostname="127.0.0.1") as encrypted,
    ):
        assert encrypted.selected_alpn_protocol() == "http/1.1"


async def test_plain_http_is_told_to_use_tls(secure):
    async with aiohttp.ClientSession() as session, session.get(f"http://{secure.address}") as told:
        assert (told.status, "https://" in await told.text()) == (400, True)


async def test_a_connection_too_many_is_told_why_unless_it_is_the_bots(
    platform, secure, trust, match_id
):
    await until_metric(secure, "connections", 0)
    origin, connector = f"https://{secure.address}", aiohttp.TCPConnector(ssl=trust)
    async with aiohttp.ClientSession(connector=connector) as session:
        http = Http(session, secure)
        http.origin = origin
        streams = [await http.follow(match_id) for _ in range(CONNECTIONS)]
        # This gateway trusts no proxy, so the header changes nothing.
        status, body = await http.attempt("GatewayService/GetSite", "", {"X-Forwarded-For": "::2"})
        assert (status, "connections_per_address is 5" in body["message"]) == (429, True)
        async with Client(origin) as client:
            with fails(OVER, "connections_per_address is 5"):
                await client.public_keys()
        async with Client(origin, token=HOUSE_BOTS.token(platform.signer)) as bots:
            await bots.get_match(match_id)
            await until_metric(secure, "connections", len(streams) + 1)


async def test_clients_that_say_or_read_nothing_are_hung_up_on(secure, trust):
    await until_metric(secure, "connections", 0)
    _, half_a_hello = await asyncio.open_connection("127.0.0.1", secure.port)
    half_a_hello.write(b"\x16")
    _, half_a_head = await asyncio.open_connection("127.0.0.1", secure.port, ssl=trust)
    half_a_head.write(b"GET / HTTP/1.1\r\nHost: ")
    _, deaf = await asyncio.open_connection("127.0.0.1", secure.port, ssl=trust)
    deaf.transport.pause_reading()
    deaf.write(b"POST /api/v1/MatchmakingService/ListGames HTTP/1.1\r\nHost: x\r\n\r\n" * 2000)
    no_body = await begin_post(secure, "GatewayService/GetSite", 2, tls=trust)
    async with aiohttp.ClientSession() as session:
        url = f"https://{secure.address}/api/v1/GatewayService/Play"
        no_watch = await session.ws_connect(url, ssl=trust)
        assert "silence_seconds is 2" in (await Http.until(no_watch, "error"))["message"]
    assert "silence_seconds is 2" in await answer_to(*no_body)
    await until_metric(secure, "connections", 0)
    for writer in (half_a_hello, half_a_head, deaf):
        writer.transport.abort()
