"""A new name costs every match in play an entry, so only an outage may cause one."""

from types import SimpleNamespace

import pytest

from matchlog.runtime.errors import ServiceError, unavailable
from matchlog.runtime.messaging import subjects
from matchlog.runtime.storage.streams import get_message
from matchlog.runtime.storage.uptime import OUTAGE_MS
from matchlog_services.rules.heartbeat import WriterHeartbeat
from tests.support.harness import eventually

START_MS = 1_000_000


@pytest.fixture
def clock():
    return SimpleNamespace(ms=START_MS)


@pytest.fixture
async def heartbeat(bus, clock):
    heartbeat = WriterHeartbeat(bus, "volt", lambda: clock.ms)
    await heartbeat.listen()
    await heartbeat.revive()
    return heartbeat


async def beat(bus, heartbeat):
    """Plays the gateway until one more heartbeat is stored. Returns the time in it."""

    async def newest():
        subject = subjects.heartbeat(heartbeat.writer)
        return (await get_message(bus.js, subjects.HEARTBEATS_STREAM, subject)).seq

    async def is_stored():
        await bus.announce(subjects.GATEWAY_HEARTBEAT)
        return await newest() > before

    before = await newest()
    await eventually(is_stored, "a heartbeat")
    return await heartbeat.last_of(heartbeat.writer)


async def test_a_slow_append_keeps_the_name(bus, clock, heartbeat):
    name = heartbeat.writer
    with heartbeat.appending():
        clock.ms += OUTAGE_MS - 1
        assert await beat(bus, heartbeat) == START_MS

    async def has_moved_on():
        await bus.announce(subjects.GATEWAY_HEARTBEAT)
        return await heartbeat.last_of(name) == clock.ms

    await eventually(has_moved_on, "a heartbeat of the present")
    assert (heartbeat.alive, heartbeat.writer) == (True, name)


async def test_an_append_that_hangs_is_an_outage_from_its_start(bus, clock, heartbeat):
    name = heartbeat.writer
    clock.ms += 500
    with heartbeat.appending():
        clock.ms += 1000
        await beat(bus, heartbeat)
        clock.ms += OUTAGE_MS - 999
        await heartbeat.revive()
    assert heartbeat.writer != name
    assert await heartbeat.last_of(name) == START_MS + 500


async def test_an_append_that_fails_for_good_ends_the_name(heartbeat):
    name = heartbeat.writer
    with pytest.raises(ServiceError), heartbeat.appending():
        raise unavailable("the server's disk is full")
    await heartbeat.revive()
    assert heartbeat.writer != name
