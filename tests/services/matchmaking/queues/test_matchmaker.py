"""The seating log on real NATS, with a clock that the test moves and a log of the test's own."""

import asyncio
import secrets
from collections import Counter

import pytest

from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.log_store import LogStore
from matchlog.v1.log_pb2 import Person
from matchlog.v1.players_log_pb2 import SeatingEntry, TicketRecord
from matchlog.v1.players_pb2 import TICKET_STATE_WAITING, Queue, TicketState
from matchlog_services.matchmaking.queues.matchmaker import Seating
from tests.support.harness import eventually


class Room:
    def __init__(self, bus):
        self.bus, self.store = bus, LogStore(bus, subjects.PLAYER_LOGS)
        self.log_id, self.now_ms = secrets.token_hex(8), 0

    async def replica(self):
        return await Seating.load(self.bus, self.store, self.log_id, lambda: self.now_ms)

    async def enter(self, seating, name, players=2, skill=0):
        ticket = TicketRecord(
            person=Person(person_id=name, name=name),
            request_id=secrets.token_hex(8),
            state=TICKET_STATE_WAITING,
            queue=Queue(game="volt", players=players),
            skill=skill,
            party_code=name,
            party_size=1,
            entered_ms=self.now_ms,
        )
        await seating.decide(lambda: seating.tickets.enter(ticket))

    async def wait(self, seating, seconds, present=()):
        for _ in range(seconds):
            self.now_ms += 1000
            for name in present:
                await seating.note_presence(name)
            await seating.do_what_is_due()


@pytest.fixture
async def room(platform):
    bus = await Bus.connect(platform.nats_url, "test")
    yield Room(bus)
    await bus.close(0)


def states(seating):
    return {
        name: TicketState.Name(ticket.state).removeprefix("TICKET_STATE_")
        for name, ticket in seating.tickets.by_person.items()
    }


async def test_the_ticket_of_one_who_has_gone_expires(room):
    seating = await room.replica()
    for name in ("here", "gone"):
        await room.enter(seating, name, players=4)
    await room.wait(seating, 29, present=["here"])
    assert states(seating) == {"here": "WAITING", "gone": "WAITING"}
    await room.wait(seating, 1, present=["here"])
    assert states(seating) == {"here": "WAITING", "gone": "EXPIRED"}


async def test_an_unanswered_ready_check_drops_only_the_silent(room):
    seating = await room.replica()
    for name in ("ready", "silent"):
        await room.enter(seating, name)
    await seating.do_what_is_due()
    await seating.decide(lambda: seating.tickets.confirm("ready"))
    await room.wait(seating, 29, present=["ready", "silent"])
    assert states(seating) == {"ready": "READY", "silent": "CALLED"}
    await room.wait(seating, 1, present=["ready", "silent"])
    assert states(seating) == {"ready": "WAITING", "silent": "MISSED"}
    assert seating.tickets.by_person["ready"].requeued


async def test_an_outage_costs_nobody_their_place(room):
    seating = await room.replica()
    for name in "abc":
        await room.enter(seating, name)
    await seating.do_what_is_due()
    room.now_ms += 300_000
    await room.wait(seating, 5)
    assert states(seating) == {"a": "CALLED", "b": "CALLED", "c": "WAITING"}


async def test_waiting_widens_the_window(room):
    seating = await room.replica()
    await room.enter(seating, "a", skill=1000)
    await room.enter(seating, "b", skill=1200)
    await room.wait(seating, 9)
    assert states(seating) == {"a": "WAITING", "b": "WAITING"}
    await room.wait(seating, 1)
    assert states(seating) == {"a": "CALLED", "b": "CALLED"}


async def test_a_new_replica_skips_what_no_longer_matters(room):
    old = await room.replica()
    await room.enter(old, "long-ago", players=4)
    await old.decide(lambda: old.tickets.leave("long-ago"))
    skipped = await room.store.last_sequence(room.log_id)
    await room.enter(old, "patient", players=4)
    room.now_ms += 3_600_000
    for name in ("a", "b"):
        await room.enter(old, name, players=4)
    new = await room.replica()
    await new.catch_up()
    assert new.tickets.by_person == old.tickets.by_person
    assert set(states(new)) == {"patient", "a", "b"}
    *_, last = [stored async for stored in room.store.read(room.log_id)]
    assert SeatingEntry.FromString(last.data).start_after >= skipped


async def test_racing_replicas_call_nobody_to_two_tables(room):
    replicas = [await room.replica() for _ in range(3)]
    names = [f"p{number}" for number in range(12)]
    for name in names:
        await room.enter(replicas[0], name, players=3)
    for replica in replicas:  # So that all make their first decision behind the same fence.
        await replica.catch_up()
    await asyncio.gather(*(replica.do_what_is_due() for replica in replicas))
    entries = [SeatingEntry.FromString(one.data) async for one in room.store.read(room.log_id)]
    called = [ticket for entry in entries for ticket in entry.tickets if ticket.match_id]
    assert sorted(ticket.person.name for ticket in called) == sorted(names)
    assert list(Counter(ticket.match_id for ticket in called).values()) == [3] * 4


async def test_another_replica_opens_a_table_that_was_left_ready(room, people):
    first = await room.replica()
    for name in "ab":
        await room.enter(first, name)
    await first.do_what_is_due()
    for name in "ab":
        await first.decide(lambda name=name: first.tickets.confirm(name))
    assert not first.tickets.leave("a")

    second = await room.replica()
    working = asyncio.create_task(second.keep_seating())

    async def seated():
        await first.catch_up()
        return states(first) == {"a": "SEATED", "b": "SEATED"}

    await eventually(seated, "the match to be opened")
    working.cancel()
    match = await people.organizer.get_match(first.tickets.by_person["a"].match_id)
    assert sorted(seat.plan.person.name for seat in match.seats) == ["a", "b"]
