"""A start from a bookmark ends up where reading everything would."""

import os
from random import Random

import pytest

from matchlog.runtime.clock import wall_ms
from matchlog.runtime.messaging.subjects import MATCHES_STREAM, PLAYER_LOGS, game_calls
from matchlog.runtime.projections.checkpoints import MAX_BYTES, Bookmark, Progress, end_of
from matchlog.runtime.storage.log_store import LogStore
from matchlog.runtime.storage.streams import create_streams
from matchlog.tournament.ratings import RatedResult, rate
from matchlog.v1.internal_pb2 import Call, WakeRequest
from matchlog.v1.log_pb2 import Result, Ruling
from matchlog_services.matchmaking.ratings import ladder
from matchlog_services.matchmaking.ratings import projection as results
from matchlog_services.matchmaking.ratings.projection import Results
from matchlog_services.matchmaking.ratings.state import Tally
from matchlog_services.timers import alarms
from matchlog_services.timers.alarms import Alarms, Deadline
from tests.support.loops import running, until
from tests.support.stored_logs import Log, person, store

ADA, BO = person("Ada"), person("Bo")


async def test_a_bookmark_is_ignored_unless_it_is_whole_and_of_these_logs(bus, signer):
    def bookmark(state_type=bytes):
        return Bookmark(bus.js, "test", state_type)

    assert await bookmark().load() is None
    progress = Progress({MATCHES_STREAM: await store(bus, Log(signer, 1))}, b"pending")
    await bookmark().save(progress)
    await bookmark().save(Progress(progress.read_to, os.urandom(MAX_BYTES)))
    assert await bookmark().load() == progress
    assert await bookmark(list[int]).load() is None

    await bus.js.delete_stream(MATCHES_STREAM)
    await create_streams(bus.js)
    assert await bookmark().load() is None
    await store(bus, Log(signer, 2), Log(signer, 3))
    assert await bookmark().load() is None

    await bus.js.publish("bookmark.test", b"\xc1 no bookmark")
    assert await bookmark().load() is None


@pytest.mark.parametrize(("now_ms", "due_in_ms"), [(5_000, 300), (5_100, 200), (0, 300)])
def test_a_clock_that_is_behind_does_not_put_an_alarm_off(now_ms, due_in_ms):
    assert Deadline("volt-a", 1, written_ms=5_000, left_ms=300).due_in_ms(now_ms) == due_in_ms


@pytest.mark.parametrize("room", [2, 100])
async def test_timers_wake_just_the_pending_matches_after_a_start(bus, signer, monkeypatch, room):
    monkeypatch.setattr(alarms, "MAX_BOOKMARKED", room)
    logs = [Log(signer, number).seat(ADA, BO) for number in range(6)]
    logs[0].act(0, "resign")
    first, bookmark = Alarms(bus, None, await store(bus, *logs[:5])), ("timers", list[Deadline])
    async with running(first.follow(LogStore(bus))):
        await until(lambda: first.caught_up, "the deadlines to be read")
        await Bookmark(bus.js, *bookmark).save(first.progress())
    await store(bus, logs[1].act(0, "resign"), logs[5])

    woken = []

    async def overhear(message):
        call = Call.FromString(message.data)
        woken.append(WakeRequest.FromString(call.payload.inline).match_id)

    start = await Bookmark(bus.js, *bookmark).load()
    assert len(start.state) == min(room, 4)
    await bus.connection.subscribe(game_calls("volt"), cb=overhear)
    second = Alarms(bus, start, await end_of(bus.js, MATCHES_STREAM))
    async with running(second.follow(LogStore(bus))):
        await until(lambda: logs[5].id in woken, "the last alarm")
        await until(lambda: len(set(woken)) >= 4, "the others")
    assert set(woken) == {log.id for log in logs[2:]}


async def test_ratings_keep_few_steps_and_still_take_any_correction(bus, signer, monkeypatch):
    monkeypatch.setattr(ladder, "KEPT_STEPS", 3)
    monkeypatch.setattr(results, "_SAVE_ENTRIES", 1)
    random, arbiter = Random(1), person("Judge")
    people = [person(name) for name in "ABCD"]
    logs, bookmark = [], Bookmark(bus.js, "ratings", Tally)

    def duel(**opened):
        log = Log(signer, len(logs), arbiters=[arbiter], **opened)
        logs.append(log.seat(*random.sample(people, 2)).act(0, "resign"))
        return log

    def overturn(log):
        result = Result(places=[1, 2], scores=[0, 0])
        ruling = Ruling(name="Judge", reason="A misclick.", result=result)
        return log.add(actor=arbiter.person_id, ruling=ruling)

    async def after_a_start(*changed):
        last_result = await store(bus, *changed) - 1  # The last is a duel, and then its release.
        read = Results(LogStore(bus, PLAYER_LOGS), LogStore(bus), await bookmark.load())
        async with running(read.keep_reading()):
            while (tally := await read.tally()).read_to < last_result:
                pass
        await bookmark.save(read.progress())
        public = [log.history.head.info for log in logs if log.now_ms < wall_ms() - 3_600_000]
        assert tally.ladder("volt").ratings == rate(
            RatedResult(one.match_id, [s.person.person_id for s in one.seats], one.result.places)
            for one in public
        )
        return len(tally.ladder("volt")._steps)

    assert await after_a_start(*[duel() for _ in range(10)]) == 3
    assert await after_a_start(overturn(logs[8]), duel()) == 3
    assert await after_a_start(overturn(logs[1]), duel()) == 3
    withheld = duel(now_ms=wall_ms(), broadcast_delay_ms=3_600_000)
    assert await after_a_start(withheld, *[duel() for _ in range(5)]) == 5
