import asyncio

import pytest

from matchlog.runtime.messaging.subjects import PLAYER_LOGS
from matchlog.runtime.storage.event_log import EventLog, InvalidTransition
from matchlog.runtime.storage.log_store import LogStore


class Counting(EventLog):
    """Each entry is the next number, and who counted it."""

    def __init__(self, bus, name):
        super().__init__(LogStore(bus, PLAYER_LOGS), "counting")
        self.name, self.numbers = name, []

    def validate(self, data):
        assert int(data.split()[0]) == len(self.numbers)

    def apply(self, data, _):
        self.numbers.append(int(data.split()[0]))

    async def count(self, skip=0):
        await self._commit(lambda: f"{len(self.numbers) + skip} {self.name}".encode())


async def test_a_writer_that_loses_a_race_decides_again(bus):
    replicas = [Counting(bus, name) for name in "abc"]
    await asyncio.gather(*(replica.count() for replica in replicas for _ in range(5)))
    for replica in replicas:
        await replica.catch_up()
        assert replica.numbers == list(range(15))


async def test_an_invalid_entry_is_not_stored_and_the_log_goes_on(bus):
    log = Counting(bus, "a")
    with pytest.raises(InvalidTransition):
        await log.count(skip=1)
    await log.count()
    await (other := Counting(bus, "b")).catch_up()
    assert log.numbers == other.numbers == [0]
