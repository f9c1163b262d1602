"""Holds a real platform to table.txt."""

import asyncio
import contextlib
import secrets
import subprocess
import sys
from functools import partial

import grpc
import pytest
from grpc import StatusCode
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from matchlog.log.identifiers import game_of
from matchlog.runtime.hosting.host import READY
from matchlog.v1.gateway_pb2 import PlayRequest, WatchRequest
from matchlog.v1.log_pb2 import Ruling
from matchlog.v1.rules_pb2 import ActRequest
from tests.support.harness import Platform, environment
from tests.support.matches import DRAFT, call, connected
from tests.system.access import transports
from tests.system.access.table import ROWS, RPCS
from tests.system.access.transports import outcome, over_grpc, over_http, over_websocket, session_to
from tests.system.access.world import build

SIGNS = {
    StatusCode.OK: "+",
    StatusCode.UNAUTHENTICATED: "?",
    StatusCode.PERMISSION_DENIED: "-",
    StatusCode.FAILED_PRECONDITION: "!",
    StatusCode.UNIMPLEMENTED: "x",
}
SERVED_BY = {
    "MatchmakingService": "matchmaking",
    "PlayersService": "matchmaking",
    "TournamentService": "matchmaking",
    "ReplayService": "replay",
    "BroadcastService": "replay",
    "DelayService": "replay",
    "RulesService": "rules-{game}",
    "ArbiterService": "rules-{game}",
    "MatchLogService": "rules-{game}",
}
LOST_STATUS = b"Internal error from Core"
"""What grpc.aio puts in place of a stream's status, if that comes before its own write is done."""
CALLS = [row for row in ROWS if row.scene != "pages"]
PAGES = [row for row in ROWS if row.scene == "pages"]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    # All of a row's callers ask at once.
    with Platform(tmp_path_factory.mktemp("access"), "--limit", "imports=16") as platform:
        yield asyncio.run(build(platform))


def cell(world, status, heard):
    return SIGNS.get(status, status.name) + world.secrets_in(heard)


def drawn(cells):
    return " ".join(f"{caller}:{text}" for caller, text in cells.items())


@contextlib.asynccontextmanager
async def ways_to(world, row):
    """Every transport that could carry the row's call, by name."""
    platform, rpc = world.platform, RPCS[row.name]
    addresses = {"gRPC": platform.address}
    if process := SERVED_BY.get(rpc.containing_service.name):
        process = process.format(game=game_of(world.scene(row.scene).match_id))
        addresses[f"gRPC at {process}"] = world.ports[process]
    async with contextlib.AsyncExitStack() as stack:
        ways = {}
        for name, address in addresses.items():
            channel = await stack.enter_async_context(grpc.aio.insecure_channel(address))
            ways[name] = partial(over_grpc, channel)
        session = await stack.enter_async_context(session_to(platform.address))
        if rpc.client_streaming:
            ways["WebSocket"] = partial(over_websocket, session)
        elif not rpc.server_streaming:
            ways["HTTP"] = partial(over_http, session)
        if rpc.input_type.name in transports.LIVE_QUERIES:
            ways["live query"] = partial(transports.over_live_query, session)
        yield ways


async def try_row(world, row, way):
    """Returns the row as the platform fills it in, and the ids of the requests that it refused."""
    scene, rpc, refused = world.scene(row.scene), RPCS[row.name], []

    async def try_as(caller):
        request_id = f"{caller}-{secrets.token_hex(8)}"
        ids = {"match_id": scene.match_id, "tournament_id": scene.tournament_id}
        requests = [row.request(world.names, request_id=request_id, **ids)]
        last = "tick"  # It follows the updates so far.
        if isinstance(requests[0], PlayRequest) and requests[0].HasField("act"):
            requests.insert(0, PlayRequest(watch={"match_id": scene.match_id}))
            last = "answer"

        def is_last(response):
            return "news" not in response.DESCRIPTOR.oneofs_by_name or response.HasField(last)

        ask = partial(way, rpc, requests, world.token(row.scene, caller))
        status, heard = await outcome(ask(), is_last)
        while heard == LOST_STATUS:
            status, heard = await outcome(ask(), is_last)
        if status != StatusCode.OK:
            refused.append(request_id)
        return cell(world, status, heard)

    cells = await asyncio.gather(*map(try_as, row.cells))
    return dict(zip(row.cells, cells, strict=True)), refused


@contextlib.asynccontextmanager
async def recording(platform):
    """Gathers all that is sent to be stored in any log."""
    stored = bytearray()

    async def note(message):
        stored.extend(message.data)

    async with connected(platform) as bus:
        logs = ("log.*", "tournament.*", "players.*")
        subscriptions = [await bus.connection.subscribe(subject, cb=note) for subject in logs]
        await bus.connection.flush()
        yield stored
        await asyncio.gather(*(subscription.drain() for subscription in subscriptions))


@pytest.mark.parametrize("row", CALLS, ids=str)
async def test_a_call_is_answered_as_its_row_says(world, row):
    found, refused = {}, []
    async with recording(world.platform) as stored, ways_to(world, row) as ways:
        for name, way in ways.items():
            cells, request_ids = await try_row(world, row, way)
            found[name] = drawn(cells)
            refused += request_ids
    assert found == dict.fromkeys(found, drawn(row.cells))
    assert [request_id for request_id in refused if request_id.encode() in stored] == []


@pytest.mark.parametrize("row", PAGES, ids=str)
async def test_a_page_is_answered_as_its_row_says(world, row):
    async with session_to(world.platform.address) as session:
        get = partial(transports.get_page, session, row.filled(world.names))
        found = {one: cell(world, *await get(world.token(row.scene, one))) for one in row.cells}
    assert drawn(found) == drawn(row.cells)


@pytest.mark.parametrize("scene", ["live", "delayed"])
async def test_what_happens_while_a_stream_is_open_tells_no_more_than_its_past(world, scene):
    """The rows hear a stream's past. Here seat 0 drafts and the arbiter speaks while all listen."""
    [row] = [r for r in CALLS if str(r) == f"{scene}: GatewayService.Play watch {{ after: 0 }}"]
    match_id, words = world.scene(scene).match_id, secrets.token_hex(8)
    listeners = [caller for caller, text in row.cells.items() if text.startswith("+")]
    if scene == "delayed":
        world.plant("L", words)

    async def listen(way, caller):
        requests = [PlayRequest(watch=WatchRequest(match_id=match_id, after=0))]
        responses = way(RPCS[row.name], requests, world.token(scene, caller))
        heard, ticks_since = b"", 0
        async with contextlib.aclosing(responses):
            async for response in responses:
                if response.HasField("tick") and b"listening" not in heard:
                    heard += b"listening"
                    listening.release()
                heard += response.SerializeToString()
                ticks_since += spoken.is_set() and response.HasField("tick")
                if words.encode() in heard or ticks_since == 2:
                    break
        return caller, cell(world, StatusCode.OK, heard)

    listening, spoken = asyncio.Semaphore(0), asyncio.Event()
    async with ways_to(world, row) as ways, asyncio.TaskGroup() as group:
        tasks = [group.create_task(listen(way, one)) for way in ways.values() for one in listeners]
        for _ in tasks:
            await listening.acquire()
        draft = ActRequest(request_id="while-open", match_id=match_id, action=DRAFT)
        await call(world.platform.address, draft, world.token(scene, "s0"))
        async with world.platform.client(token=world.tokens["arb"]) as arbiter:
            await arbiter.rule(match_id, Ruling(reason=words, note={}))
        spoken.set()
    assert {task.result() for task in tasks} == {(one, row.cells[one]) for one in listeners}


def test_no_secret_is_in_a_services_log(world):
    logs = {path.name: path.read_bytes() for path in (world.platform.data / "logs").iterdir()}
    assert {name: world.secrets_in(data) for name, data in logs.items()} == dict.fromkeys(logs, "")


def test_every_rpc_has_a_row():
    assert {row.name for row in CALLS} == RPCS.keys()


async def test_no_port_serves_what_its_rows_have_not_tried(world):
    for process, address in world.ports.items():
        async with grpc.aio.insecure_channel(address) as channel:
            ask = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo
            question = reflection_pb2.ServerReflectionRequest(list_services="")
            [answer] = [one async for one in ask(iter([question]))]
        names = {one.name for one in answer.list_services_response.service}
        served = {name.removeprefix("matchlog.v1.") for name in names if name[:5] != "grpc."}
        game = process.removeprefix("rules-")
        tried = {name for name, at in SERVED_BY.items() if at.format(game=game) == process}
        if process == "gateway":
            tried = {rpc.containing_service.name for rpc in RPCS.values()}
        assert served == tried - {"MatchLogService", "DelayService"}, process


@contextlib.contextmanager
def altered(platform, name, patch):
    """One more replica of a service, with a patch run first. Yields what it printed, and where."""
    code = f"{patch}\nfrom matchlog_services.cli import main\nmain()"
    command = [sys.executable, "-c", code, "serve", name, "--port", "0"]
    settings = environment(platform.home, MATCHLOG_NATS_URL=platform.nats_url)
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = []
            while not (line := process.stdout.readline().strip()).startswith(READY):
                assert line, "it did not start"
                printed.append(line)
            yield printed, line.removeprefix(READY)
        finally:
            process.terminate()


PRINT_ROUTES = """
from aiohttp.web import UrlDispatcher
register = UrlDispatcher.register_resource
UrlDispatcher.register_resource = lambda self, one: (print(one.canonical), register(self, one))
"""


def test_every_route_has_a_row(world):
    with altered(world.platform, "gateway", PRINT_ROUTES) as (routes, _):
        pass
    over_json = {
        f"/api/v1/{row.name.replace('.', '/')}"
        for row in CALLS
        if row.cells["org"] != "x"
        and RPCS[row.name].client_streaming == RPCS[row.name].server_streaming
    }
    assert set(routes) == over_json | {row.name for row in PAGES} | {"/api/v1/LiveQuery"}


FORGET_THE_DELAY = """
from matchlog.runtime.auth import access
access.is_insider = lambda *_: True
"""


async def test_a_leak_is_found_though_every_status_is_right(world):
    [row] = [row for row in CALLS if str(row) == "delayed: ReplayService.GetMatch"]
    with altered(world.platform, "replay", FORGET_THE_DELAY) as (_, address):
        async with grpc.aio.insecure_channel(address) as channel:
            cells, _ = await try_row(world, row, partial(over_grpc, channel))
    assert [text[0] for text in cells.values()] == [text[0] for text in row.cells.values()]
    assert (row.cells["non"], cells["non"]) == ("+", "+L")
