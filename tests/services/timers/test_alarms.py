import pytest

from matchlog.runtime.messaging.subjects import game_calls
from matchlog.runtime.projections import snapshots
from matchlog.runtime.projections.runner import ProjectionRunner
from matchlog.v1.internal_pb2 import Call, WakeRequest
from matchlog_services.timers.alarms import Alarms, Deadline
from tests.support.harness import eventually
from tests.support.loops import caught_up, projecting, until
from tests.support.stored_logs import Log, person, store

ADA, BO = person("Ada"), person("Bo")


@pytest.mark.parametrize(("now_ms", "due_in_ms"), [(5_000, 300), (5_100, 200), (0, 300)])
def test_a_clock_that_is_behind_does_not_put_an_alarm_off(now_ms, due_in_ms):
    assert Deadline(written_ms=5_000, left_ms=300).due_in_ms(now_ms) == due_in_ms


async def test_timers_wake_just_the_pending_matches_after_a_start(bus, signer, monkeypatch):
    monkeypatch.setattr(snapshots, "SAVE_SECONDS", 0)
    logs = [Log(signer, number).seat(ADA, BO) for number in range(6)]
    await store(bus, logs[0].act(0, "resign"), *logs[1:5])

    async def has_saved():
        await (reader := Alarms(bus)).load()
        return reader.snapshot().keys() == {log.id for log in logs[1:5]}

    async with projecting(bus, runner := ProjectionRunner(first := Alarms(bus))):
        await caught_up(runner)
        await eventually(has_saved, "a snapshot")
    await first.reset()
    await store(bus, logs[1].act(0, "resign"), logs[5])

    woken = set()

    async def overhear(message):
        woken.add(WakeRequest.FromString(Call.FromString(message.data).payload.inline).match_id)

    await bus.connection.subscribe(game_calls("volt"), cb=overhear)
    async with projecting(bus, ProjectionRunner(second := Alarms(bus))):
        await until(lambda: logs[5].id in woken and len(woken) >= 4, "the alarms")
    await second.reset()
    assert woken == {log.id for log in logs[2:]}
