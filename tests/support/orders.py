"""A match that takes a tournament's orders from the test itself."""

import contextlib
import secrets
from dataclasses import dataclass

from matchlog.log.identifiers import derive_match_id
from matchlog.log.order_causes import cause_words
from matchlog.runtime.messaging.bus import Bus
from matchlog.v1 import log_pb2 as pb
from matchlog.v1.internal_pb2 import OpenRequest, OpenResponse, OrderRequest, OrderResponse
from matchlog.v1.log_pb2 import Appointment, Person, Ruling, SeatPlan


@dataclass
class Table:
    bus: Bus
    id: str

    async def order(self, origin=pb.RULING_ORIGIN_TOURNAMENT, **fields):
        fields.setdefault("reason", "" if "cause" in fields else "test")
        ruling = Ruling(origin=origin, **fields)
        ruling.reason = ruling.reason or cause_words(ruling.cause)
        request = OrderRequest(match_id=self.id, request_id=secrets.token_hex(8), ruling=ruling)
        return (await self.bus.call(request, OrderResponse)).match

    async def appoint(self, *people):
        appointment = Appointment(arbiters=people)
        return await self.order(appoint=appointment, cause=pb.ORDER_CAUSE_ARBITERS_CHANGED)

    async def listed(self, client):
        return await anext(one async for one in client.list_matches() if one.match_id == self.id)

    async def story(self, client):
        return [event.words async for one in client.updates(self.id) for event in one.events]


@contextlib.asynccontextmanager
async def opened(platform, game="mine-map", **settings):
    bus = await Bus.connect(platform.nats_url, "test")
    table = Table(bus, derive_match_id(game, "test", secrets.token_hex(8)))
    settings = {"seats": [SeatPlan()], "tournament_id": "event"} | settings
    await bus.call(OpenRequest(match_id=table.id, **settings), OpenResponse)
    yield table
    await bus.close(0)


@contextlib.asynccontextmanager
async def invited(platform, name):
    async with platform.organizer() as organizer:
        invitation = await organizer.invite_arbiter(name)
    async with platform.client(token=invitation.token) as client:
        yield client, Person(person_id=invitation.person_id, name=name)
