"""The runner, the snapshots and the stream of milestones, on a real NATS."""

import asyncio
import os
import zlib

import pytest

from matchlog.retry import retry
from matchlog.runtime.errors import is_transient, unavailable
from matchlog.runtime.messaging import subjects
from matchlog.runtime.projections import snapshots
from matchlog.runtime.projections.checkpoints import Checkpoint
from matchlog.runtime.projections.milestone_writer import MilestoneWriter, keep_writing_milestones
from matchlog.runtime.projections.milestones import ACTIVITY_MS, MilestoneFeed
from matchlog.runtime.projections.runner import ProjectionRunner
from matchlog.runtime.projections.snapshots import SnapshotProjection
from matchlog.runtime.storage.log_store import Fenced, LogStore, MessageKind
from matchlog.runtime.storage.streams import create_streams
from matchlog.v1.log_pb2 import CopyMarker, Signed
from tests.support.harness import eventually
from tests.support.loops import caught_up, projecting, running, until
from tests.support.stored_logs import Log, person, store

ADA, BO = person("Ada"), person("Bo")
WHOLE_MATCH = ["opened", "joined", "joined", "dealt", "action", "released"]


class Causes(SnapshotProjection):
    """Each match's milestones, by their causes."""

    name, state_type = "test", dict[str, list[str]]

    def __init__(self, bus):
        self.feed = MilestoneFeed(bus)
        self.runner = ProjectionRunner(self)
        self.causes, self.applied, self.checkpoint = {}, [], Checkpoint()
        self.failures = []

    def snapshot(self):
        return self.causes

    async def restore(self, state):
        self.causes = state

    async def reset(self):
        self.causes = {}

    async def apply(self, events, checkpoint):
        if self.failures:
            raise self.failures.pop()
        self.applied += events
        self.checkpoint = checkpoint
        for one in events:
            self.causes.setdefault(one.match_id, []).append(one.entry.WhichOneof("cause"))

    async def current(self):
        await caught_up(self.runner)
        return self.causes


def duel(signer, label):
    return Log(signer, label).seat(ADA, BO).act(0, "resign")


def play_a_turn(log):
    position = log.history.head.position
    seat = next(seat for seat in (0, 1) if position.legal(seat))
    log.act(seat, str(position.legal(seat)[0]))


async def test_plain_actions_make_a_milestone_only_now_and_then(bus, signer):
    log = Log(signer, 1, "mine-map", options={"turn_seconds": 3600}).seat(ADA, BO)
    for _ in range(9):
        log.now_ms += ACTIVITY_MS // 4
        play_a_turn(log)
    await store(bus, log.act(0, "resign"))
    causes = Causes(bus)
    async with projecting(bus, causes.runner):
        assert await causes.current() == {log.id: [*WHOLE_MATCH[:4], *["action"] * 3, "released"]}
    assert [one.entry.index for one in causes.applied[4:]] == [7, 11, 13, 14]


async def test_a_deadline_that_comes_forward_is_a_milestone(bus, signer):
    log = Log(signer, 1, options={"place_seconds": 3600, "program_seconds": 5}).seat(ADA, BO)
    play_a_turn(log)
    play_a_turn(log)
    await store(bus, log.act(0, "draft -, -, -"))
    causes = Causes(bus)
    async with projecting(bus, causes.runner):
        await causes.current()
    assert [(one.entry.index, one.entry.deadline_ms) for one in causes.applied[3:]] == [
        (3, 3_600_000),
        (5, 5000),
    ]


async def test_a_milestone_holds_no_secret(bus, signer):
    await store(bus, log := duel(signer, 1))
    causes = Causes(bus)
    async with projecting(bus, causes.runner):
        await causes.current()
    stored = b"".join(one.SerializeToString() for one in causes.applied)
    secrets = [log.history.head.seed, *(record.entry.salt for record in log.history.records)]
    assert [secret for secret in secrets if secret in stored] == []


async def test_a_writer_that_starts_in_the_middle_of_an_import_marks_its_end(bus, signer):
    log, logs = duel(signer, 1).act(1, "resign"), LogStore(bus)
    marker = CopyMarker(length=len(log.history), trailer=Signed(body=b"end"))
    fence = await logs.append(log.id, marker.SerializeToString(), 0, MessageKind.COPY_MARKER)
    for records in (log.history.records[:3], log.history.records[3:]):
        for record in records:
            fence = await logs.append(log.id, record.data, fence, MessageKind.COPIED_ENTRY)
        causes = Causes(bus)
        async with projecting(bus, causes.runner):
            await causes.current()
    assert causes.applied[-1].entry.index == 6
    assert [one.ends_import for one in causes.applied if one.imported and one.copied][-2:] == [
        False,
        True,
    ]


async def test_racing_writers_leave_one_stream_with_no_gap_or_repeat(bus, signer):
    async def take_over_again_and_again():
        while True:
            with pytest.raises(Fenced):
                await MilestoneWriter(bus).run(preferred=False)

    logs, causes = [duel(signer, number) for number in range(30)], Causes(bus)
    async with running(causes.runner.run(), *(take_over_again_and_again() for _ in range(3))):
        for log in logs:
            await store(bus, log)
        assert await causes.current() == {log.id: WHOLE_MATCH for log in logs}


async def test_a_batch_that_fails_after_its_first_part_gives_no_milestone_twice(
    bus, signer, monkeypatch
):
    monkeypatch.setattr(subjects, "MAX_ENTRY_BYTES", 1)  # So that each milestone is a part.
    await store(bus, log := duel(signer, 1))
    messages = [message async for message in LogStore(bus).read(log.id)]
    await (writer := MilestoneWriter(bus)).load()
    for batch in (messages[:3], messages):
        await writer.apply(batch, Checkpoint.after(batch[-1].sequence, batch[-1].data))
    causes = Causes(bus)
    async with projecting(bus, causes.runner):
        assert await causes.current() == {log.id: WHOLE_MATCH}


async def test_a_writer_that_is_behind_keeps_its_asker_waiting(bus, signer, monkeypatch):
    may_go_on, apply = asyncio.Event(), MilestoneWriter.apply

    async def when_let(*arguments):
        await may_go_on.wait()
        await apply(*arguments)

    monkeypatch.setattr(MilestoneWriter, "apply", when_let)
    await store(bus, duel(signer, 1))
    keep_alives = await bus.connection.subscribe("_INBOX.*.*.working")
    async with projecting(bus):
        asking = asyncio.create_task(retry(MilestoneFeed(bus).end, is_transient))
        for _ in range(8):  # For longer than the silence after which it would ask again.
            await keep_alives.next_msg(60)
        may_go_on.set()
        assert await asking > 0


async def test_a_standby_carries_on_and_a_preferred_writer_takes_over(bus, signer):
    async def readers():
        return await bus.js.consumers_info(subjects.MATCHES_STREAM)

    causes = Causes(bus)
    async with projecting(bus, causes.runner):
        [standby] = await eventually(readers, "the first writer")

        async def only_another_reads():
            consumers = await readers()
            return len(consumers) == 1 and consumers[0].name != standby.name

        async with running(keep_writing_milestones(bus, preferred=True)):
            await eventually(only_another_reads, "the preferred writer to take over")
            await store(bus, first := duel(signer, 1))
            assert list(await causes.current()) == [first.id]
        await store(bus, second := duel(signer, 2))
        assert await causes.current() == dict.fromkeys([first.id, second.id], WHOLE_MATCH)


async def test_a_start_reads_only_what_came_after_its_snapshot(bus, signer, monkeypatch):
    monkeypatch.setattr(snapshots, "SAVE_SECONDS", 0)
    logs = [duel(signer, number) for number in range(2)]
    for log in logs:
        await store(bus, log)
        causes = Causes(bus)
        async with projecting(bus, causes.runner):
            await causes.current()
            await causes.maintain(causes.checkpoint)
        assert {one.match_id for one in causes.applied} == {log.id}
    assert causes.causes == {log.id: WHOLE_MATCH for log in logs}

    causes.causes = {"huge": [os.urandom(snapshots.MAX_BYTES).hex()]}
    await causes.maintain(Checkpoint())
    assert await Causes(bus).load() == causes.checkpoint


@pytest.mark.parametrize("stored", [b"", b"\xc1 not compressed", zlib.compress(b"\x92\x01\x02")])
async def test_an_unreadable_snapshot_is_ignored(bus, stored):
    await bus.js.publish(subjects.checkpoint("test"), stored)
    assert await Causes(bus).load() == Checkpoint()


async def test_the_stream_of_milestones_can_be_deleted_while_it_is_followed(bus, signer):
    logs, causes = [duel(signer, number) for number in range(3)], Causes(bus)
    async with projecting(bus, causes.runner):
        await store(bus, *logs[:2])
        await causes.current()
        await bus.js.delete_stream(subjects.MILESTONES.name)
        await until(lambda: len(causes.applied) == 4 * len(WHOLE_MATCH), "the rebuilding")
        await store(bus, logs[2])
        assert await causes.current() == {log.id: WHOLE_MATCH for log in logs}


async def test_milestones_of_other_logs_are_replaced(bus, signer):
    causes = Causes(bus)
    async with projecting(bus, causes.runner):
        await store(bus, duel(signer, 1))
        await causes.current()
        await bus.js.delete_stream(subjects.MATCHES_STREAM)
        await create_streams(bus.js)
        await store(bus, other := duel(signer, 2))
        await until(lambda: causes.causes == {other.id: WHOLE_MATCH}, "the other logs' milestones")


async def test_a_batch_that_fails_comes_again_and_the_runner_says_that_it_lags(bus, signer):
    await store(bus, log := duel(signer, 1))
    causes = Causes(bus)
    causes.failures = [unavailable("a test")] * 1000
    async with projecting(bus, causes.runner):
        await until(lambda: len(causes.failures) < 998, "some tries")
        assert causes.runner.problem() == "the test projection is catching up"
        causes.failures = []
        assert await causes.current() == {log.id: WHOLE_MATCH}
        await until(lambda: not causes.runner.problem(), "readiness")
        assert causes.runner.lag() == 0
