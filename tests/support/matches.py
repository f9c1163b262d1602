"""What the tests of a running platform share: seated matches, bare calls, and the stored log."""

import contextlib
import os
import signal
from dataclasses import dataclass

import grpc
import pytest

from matchlog.client import Seat, ServerError
from matchlog.client.connection import RetryingChannel, new_request_id
from matchlog.log.audit import audit
from matchlog.log.signing import verify
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.methods import BY_REQUEST_TYPE
from matchlog.runtime.storage.log_store import LogStore
from matchlog.runtime.storage.stored_match import StoredMatch
from matchlog.runtime.storage.uptime import OUTAGE_MS
from matchlog.v1.gateway_pb2 import WatchRequest
from matchlog.v1.gateway_pb2_grpc import GatewayServiceStub
from matchlog.v1.log_pb2 import Receipt
from matchlog.v1.rules_pb2 import ActRequest
from tests.support.harness import PATIENCE_SECONDS, Platform, eventually

ENDLESS_VOLT = {
    "program_seconds": 0,
    "place_seconds": 0,
    "points_to_win": 1000,
    "max_rounds": 10_000,
}
DRAFT = "draft move N 5, fire W 3, -"


async def call(address, request, token="", patience_seconds=PATIENCE_SECONDS):
    """Makes the unary call that a request belongs to, as any gRPC client could."""
    method, connection = BY_REQUEST_TYPE[type(request)], RetryingChannel(address, patience_seconds)
    async with connection.channel as channel:
        rpc = channel.unary_unary(
            f"/{method.service.full_name}/{method.name}",
            request_serializer=type(request).SerializeToString,
            response_deserializer=method.response_type.FromString,
        )
        return await connection.call(rpc, request, token)


def act_request(seat, action, **fields):
    usual = {"request_id": new_request_id(), "match_id": seat.match_id, "seat": seat.number}
    return ActRequest(action=action, **usual | fields)


@contextlib.contextmanager
def fails(code, words=""):
    with pytest.raises(ServerError, match=words or None) as caught:
        yield
    assert caught.value.code == code, caught.value


@contextlib.asynccontextmanager
async def connected(platform):
    bus = await Bus.connect(platform.nats_url, "test")
    try:
        yield bus
    finally:
        await bus.close(0)


@dataclass
class Seated:
    platform: Platform
    id: str
    seats: list[Seat]

    async def history(self):
        """The log straight from JetStream, which neither needs the seal opened nor changes it."""
        async with connected(self.platform) as bus:
            stored = StoredMatch(LogStore(bus), self.id)
            await stored.catch_up()
            return stored.history

    async def entries(self, cause):
        entries = (record.entry for record in (await self.history()).records)
        return [entry for entry in entries if entry.HasField(cause)]

    async def newest(self, seat=None):
        """The newest update of a seat, or of the spectators."""
        token = "" if seat is None else self.seats[seat].token
        async with self.platform.client(token=token) as client:
            return [update async for update in client.updates(self.id, seat=seat)][-1]

    async def place_robots(self):
        while (seat := (await self.newest()).view.placing_seat) is not None:
            assert (await self.seats[seat].act((await self.newest(seat)).legal[0])).accepted

    async def finish(self):
        """Everyone resigns. Returns the export."""
        for seat in self.seats:
            if (await self.newest()).result is None:
                await seat.resign()
        async with self.platform.client() as anyone:
            return await anyone.export(self.id)


@contextlib.asynccontextmanager
async def seated(platform, game="volt", people=2, options=ENDLESS_VOLT, **settings):
    """A match that has started: people in its first seats, then any `bots`."""
    async with contextlib.AsyncExitStack() as clients:
        organizer = await clients.enter_async_context(platform.organizer())
        players = people + len(settings.get("bots", ()))
        info = await organizer.create_match(game, players=players, options=options, **settings)
        seats = []
        for number in range(people):
            client = await clients.enter_async_context(platform.client(f"Player {number}"))
            seats.append(await client.join(info.match_id, seat=number))
        match = Seated(platform, info.match_id, seats)

        async def started():
            return not (await match.newest()).waiting

        await eventually(started, "the match to start")
        yield match


async def until_surely_past(match, time_ms):
    """Waits for a tick so late that no pause could take the match back before that time."""
    async with grpc.aio.insecure_channel(match.platform.address) as channel:
        async for news in GatewayServiceStub(channel).Watch(WatchRequest(match_id=match.id)):
            if news.tick.match_time_ms > time_ms + OUTAGE_MS:
                return


def check_exactly_once(export, receipts):
    """The log passes its audit, and its seats' actions are those of the receipts, once each."""
    history = audit(export).history
    told = [verify(signed, Receipt) for signed in receipts]
    assert {receipt.entry_hash for receipt in told} <= {record.hash for record in history.records}
    seats = {receipt.seat for receipt in told}
    logged = [
        (record.entry.request_id, record.hash)
        for record in history.records
        if record.entry.HasField("action") and record.entry.action.seat in seats
    ]
    answered = {
        (receipt.request_id, receipt.entry_hash)
        for receipt in told
        if receipt.request_id and not receipt.action.startswith("join ")
    }
    assert logged
    assert sorted(logged) == sorted(answered)
    assert len({request_id for request_id, _ in logged}) == len(logged)
    return history


@contextlib.contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


async def restarted(platform, name, old_pid):
    async def is_new():
        return platform.pids()[name] != old_pid

    await eventually(is_new, f"{name} to be started again")


async def crash(platform, name):
    pid = platform.pids()[name]
    os.kill(pid, signal.SIGKILL)
    await restarted(platform, name, pid)


def log_lines(platform, name):
    return (platform.data / f"logs/{name}.log").read_text().splitlines()
