import pytest

from matchlog.runtime.errors import ServiceError
from matchlog.runtime.storage.log_store import LogStore
from matchlog_services.replay.match_cache import MatchCache
from tests.support.stored_logs import Log, store


async def test_it_keeps_what_fits_and_was_used_last(bus, signer):
    await store(bus, *(logs := [Log(signer, number) for number in range(3)]))
    cache = MatchCache(LogStore(bus), max_bytes=120_000)

    async def acquired(match_id):
        async with cache.acquire(match_id) as stored:
            return stored

    first, second = await acquired(logs[0].id), await acquired(logs[1].id)
    with pytest.raises(ServiceError, match="no match"):
        await acquired("volt-aaaaaaaaaaaa")
    assert await acquired(logs[0].id) is first
    await acquired(logs[2].id)
    assert await acquired(logs[0].id) is first
    assert await acquired(logs[1].id) is not second
