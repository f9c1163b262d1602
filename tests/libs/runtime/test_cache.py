import asyncio
from types import SimpleNamespace

from matchlog.runtime.cache import KeyedCache
from tests.support.loops import until

FOREVER, AT_ONCE = 3600, 0.001


def cache_of(evicted, idle_seconds=FOREVER, **settings):
    return KeyedCache(
        lambda key: SimpleNamespace(key=key, idle_seconds=idle_seconds, busy=False, size=1),
        lambda value: value.idle_seconds,
        size_of=lambda value: value.size,
        is_busy=lambda value: value.busy,
        on_evict=lambda value: evicted.append(value.key),
        **settings,
    )


async def test_the_least_recently_used_makes_room_unless_it_is_in_use():
    cache = cache_of(evicted := [], capacity=4)
    async with cache.acquire("locked"):
        cache.get("busy").busy = True
        for key in ("a", "b", "a", "c"):
            cache.get(key)
        assert not evicted
    assert evicted == ["b"]
    async with cache.acquire("c") as value:
        value.size = 100
    assert evicted == ["b", "a", "locked"]
    assert [key for key, _ in cache.items()] == ["busy", "c"]


async def test_a_value_expires_only_once_it_is_neither_locked_nor_busy():
    cache = cache_of(evicted := [], AT_ONCE)
    cache.get("locked")
    async with cache.acquire("locked"):
        (busy := cache.get("busy")).busy = True
        cache.get("idle")
        await until(lambda: evicted, "the idle value to expire")
        assert evicted == ["idle"]
    busy.busy = False
    await until(lambda: not cache, "the others to expire")


async def test_a_value_that_needs_less_time_now_expires_sooner():
    cache = cache_of(evicted := [])
    cache.get("match")
    async with cache.acquire("match") as value:
        value.idle_seconds = AT_ONCE
    await until(lambda: evicted == ["match"], "the value to expire")


async def test_whoever_waits_for_a_value_that_is_evicted_gets_a_new_one():
    cache = cache_of([])

    async def borrow():
        async with cache.acquire("match") as value:
            return value

    async with cache.acquire("match") as spoilt:
        waiting = asyncio.create_task(borrow())
        await asyncio.sleep(0)
        assert not waiting.done()
        cache.evict("match")
    assert await waiting is cache.peek("match") is not spoilt
