"""The queues' log on real NATS, with a clock that the test moves and a log of the test's own."""

import asyncio
import secrets
from collections import Counter

import pytest

from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.event_log import InvalidTransition
from matchlog.runtime.storage.log_store import LogStore
from matchlog.v1.log_pb2 import Person
from matchlog.v1.players_log_pb2 import SeatingEntry, TicketRecord
from matchlog.v1.players_pb2 import TICKET_STATE_SEATED, TICKET_STATE_WAITING, Queue, TicketState
from matchlog_services.matchmaking.queues.matchmaker import Matchmaker
from tests.support.harness import eventually


class Room:
    def __init__(self, bus):
        self.bus, self.store = bus, LogStore(bus, subjects.PLAYER_LOGS)
        self.log_id, self.now_ms = secrets.token_hex(8), 0

    async def replica(self):
        return await Matchmaker.load(self.bus, self.log_id, lambda: self.now_ms)

    async def enter(self, matchmaker, name, players=2, skill=0):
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
        await matchmaker.log.decide(lambda: matchmaker.tickets.enter(ticket))

    async def wait(self, matchmaker, seconds, present=()):
        for _ in range(seconds):
            self.now_ms += 1000
            for name in present:
                await matchmaker.announce_presence(name)
            await matchmaker.do_what_is_due()


@pytest.fixture
async def room(platform):
    bus = await Bus.connect(platform.nats_url, "test")
    yield Room(bus)
    await bus.close(0)


def states(matchmaker):
    return {
        name: TicketState.Name(ticket.state).removeprefix("TICKET_STATE_")
        for name, ticket in matchmaker.tickets.by_person.items()
    }


async def test_the_ticket_of_one_who_has_gone_expires(room):
    matchmaker = await room.replica()
    for name in ("here", "gone"):
        await room.enter(matchmaker, name, players=4)
    await room.wait(matchmaker, 29, present=["here"])
    assert states(matchmaker) == {"here": "WAITING", "gone": "WAITING"}
    await room.wait(matchmaker, 1, present=["here"])
    assert states(matchmaker) == {"here": "WAITING", "gone": "EXPIRED"}


async def test_an_unanswered_ready_check_drops_only_the_silent(room):
    matchmaker = await room.replica()
    for name in ("ready", "silent"):
        await room.enter(matchmaker, name)
    await matchmaker.do_what_is_due()
    await matchmaker.log.decide(lambda: matchmaker.tickets.confirm("ready"))
    await room.wait(matchmaker, 29, present=["ready", "silent"])
    assert states(matchmaker) == {"ready": "READY", "silent": "CALLED"}
    await room.wait(matchmaker, 1, present=["ready", "silent"])
    assert states(matchmaker) == {"ready": "WAITING", "silent": "MISSED"}
    assert matchmaker.tickets.by_person["ready"].requeued


async def test_an_outage_costs_nobody_their_place(room):
    matchmaker = await room.replica()
    for name in "abc":
        await room.enter(matchmaker, name)
    await matchmaker.do_what_is_due()
    room.now_ms += 300_000
    await room.wait(matchmaker, 5)
    assert states(matchmaker) == {"a": "CALLED", "b": "CALLED", "c": "WAITING"}


async def test_waiting_widens_the_window(room):
    matchmaker = await room.replica()
    await room.enter(matchmaker, "a", skill=1000)
    await room.enter(matchmaker, "b", skill=1200)
    await room.wait(matchmaker, 9)
    assert states(matchmaker) == {"a": "WAITING", "b": "WAITING"}
    await room.wait(matchmaker, 1)
    assert states(matchmaker) == {"a": "CALLED", "b": "CALLED"}


async def test_a_new_replica_skips_what_no_longer_matters(room):
    old = await room.replica()
    await room.enter(old, "long-ago", players=4)
    await old.log.decide(lambda: old.tickets.leave("long-ago"))
    skipped = await room.store.last_sequence(room.log_id)
    await room.enter(old, "patient", players=4)
    room.now_ms += 3_600_000
    for name in ("a", "b"):
        await room.enter(old, name, players=4)
    new = await room.replica()
    await new.log.catch_up()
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
        await replica.log.catch_up()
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
        await first.log.decide(lambda name=name: first.tickets.confirm(name))
    assert not first.tickets.leave("a")

    second = await room.replica()
    working = asyncio.create_task(second.run())

    async def seated():
        await first.log.catch_up()
        return states(first) == {"a": "SEATED", "b": "SEATED"}

    await eventually(seated, "the match to be opened")
    working.cancel()
    match = await people.organizer.get_match(first.tickets.by_person["a"].match_id)
    assert sorted(seat.plan.person.name for seat in match.seats) == ["a", "b"]


async def test_a_ticket_cannot_be_seated_without_its_ready_check(room):
    matchmaker = await room.replica()
    for name in "ab":
        await room.enter(matchmaker, name)
    await matchmaker.do_what_is_due()
    tickets = matchmaker.tickets
    match_id = tickets.by_person["a"].match_id
    with pytest.raises(InvalidTransition):
        await matchmaker.log.decide(lambda: tickets.close_table(match_id, TICKET_STATE_SEATED))
    await (other := await room.replica()).log.catch_up()
    assert states(matchmaker) == states(other) == {"a": "CALLED", "b": "CALLED"}
