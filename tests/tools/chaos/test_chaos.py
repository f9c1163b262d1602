"""A short chaos run that judges no timing, and proof that its checker can fail."""

import asyncio
import copy
import signal
from dataclasses import replace
from random import Random

import pytest

from matchlog.core.catalog import game_names
from matchlog.log.audit import audit
from matchlog.log.export import Export
from matchlog.log.history import History
from matchlog.log.signing import Signer
from matchlog.log.statements import receipt_for, trailer_for
from matchlog.runtime.messaging.nats_version import unfit_for_a_cluster
from matchlog_services.operations.launcher.nats_binary import find_nats_server
from matchlog_services.operations.nats_install.program import version_of
from tests.support.harness import MATCHLOG, eventually
from tests.tools.chaos.checker import FINDINGS, check
from tests.tools.chaos.cluster import Cluster, altered
from tests.tools.chaos.faults import HARMS, LEADER, Fault, draw_faults
from tests.tools.chaos.run import run_chaos
from tests.tools.chaos.workload import Workload

pytestmark = pytest.mark.timeout(900)  # The first test waits for the whole run.

CLOCK_SECONDS = 120
FAULTS = [
    Fault("kill", "rules-mine-map-0", 0.3),
    Fault("freeze", "rules-magic-maze-1", 0.3),
    Fault("kill", "matchmaking-0", 0.3),
    Fault("cut", "gateway-0", 0.3),
    Fault("cut-file", LEADER, 0.3),  # It is killed first.
    Fault("flip-bit", "copier-0", 0, held=False),
    Fault("stop", "rules-volt-0", 0, held=False),  # A rolling restart.
    Fault("stop", "rules-volt-1", 0, held=False),
]
VOLT = ("rules-volt-0", "rules-volt-1")


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    async def on_one_cluster():
        async with Cluster(tmp_path_factory.mktemp("chaos")) as cluster:
            workload = Workload(cluster, Random(1), game_names(), CLOCK_SECONDS)
            sound = await run_chaos(cluster, workload, FAULTS)
            if not unfit_for_a_cluster(version_of(find_nats_server(print))):
                await hand_over_across_a_cut_link(cluster)
            await asyncio.gather(*(drop_the_fence(cluster.processes[name]) for name in VOLT))
            await cluster.until_well()
            brief = Workload(
                cluster, Random(1), ["volt"], CLOCK_SECONDS, extras=False, patience_seconds=3
            )
            return cluster, sound, await run_chaos(cluster, brief, freeze_a_holder(cluster))

    return asyncio.run(on_one_cluster())


async def hand_over_across_a_cut_link(cluster):
    logs = [one.log_file for name, one in cluster.processes.items() if name.startswith("timers")]

    def handovers():
        return sum(path.read_text().count('"new_leader"') for path in logs)

    before = handovers()

    async def has_handed_over():
        return handovers() > before

    async with HARMS["cut-from-one"](cluster, await cluster.node(leading=True)):
        await eventually(has_handed_over, "the third node to be given the streams")


async def drop_the_fence(process):
    process.command = [*altered("fenceless"), *process.command[len(MATCHLOG) :]]
    process.signal(signal.SIGTERM)
    await process.restart()


def freeze_a_holder(cluster):
    """It wakes up after the other replica has taken its match over, and writes on."""
    logs = {name: cluster.processes[name].log_file.read_text() for name in VOLT}
    holder = next(name for name in VOLT if '"Act"' in logs[name].rpartition('"serving"')[2])
    yield Fault("freeze", holder, 1)


def test_a_cluster_loses_nothing(runs):
    _, sound, _ = runs
    assert sound.details == []
    assert sound.figures["faults"] == len(FAULTS)
    assert sound.figures["acknowledged"] > 50
    assert sound.figures["tournaments"] > 0
    assert sum(sound.figures["damaged_nats_nodes"].values()) == 1


def test_the_checker_catches_a_writer_without_the_fence(runs):
    *_, fenceless = runs
    assert fenceless.figures["unsound"] > 0
    assert any("the hash chain is broken in match volt-" in line for line in fenceless.details)
    assert fenceless.figures["lost"] + fenceless.figures["forked"] > 0


def test_matches_spread_over_the_replicas_and_move(runs):
    cluster, sound, _ = runs
    assert all('"Act"' in (cluster.folder / f"{name}.log").read_text() for name in VOLT)
    logs = [audit(played.export).history.records for played in sound.evidence.matches]
    assert any(len({one.entry.writer for one in log if one.entry.action.text}) > 1 for log in logs)


def test_no_service_oversteps_its_permissions_or_fails(runs):
    cluster, *_ = runs
    written = "".join(path.read_text() for path in cluster.folder.glob("*.log"))
    assert "Violation" not in written
    assert "Traceback" not in written


def test_the_faults_follow_from_the_seed_and_cover_every_harm_and_target(runs):
    cluster, *_ = runs
    faults = draw_faults(Random(7), cluster, 200)
    assert faults == draw_faults(Random(7), cluster, 200) != draw_faults(Random(8), cluster, 200)
    assert {fault.harm for fault in faults} == set(HARMS)
    assert {fault.target for fault in faults} > {*cluster.services, LEADER}


def lose_the_last_action(evidence, played, signer):
    entries = audit(played.export).export.entries
    records = History.read(entries).records
    last = max(one.entry.index for one in records if one.entry.HasField("action"))
    played.export = Export(
        entries[:last], signer.sign(trailer_for(History.read(entries[:last])))
    ).to_bytes()


def sign_another_history(evidence, played, signer):
    record = next(one for one in audit(played.export).history.records if one.entry.action.text)
    receipt = receipt_for(
        played.match_id, record.entry.action.seat, replace(record, hash=bytes(32))
    )
    played.receipts.append(signer.sign(receipt))


def send_one_action_fewer(evidence, played, signer):
    played.actions_sent[0] -= 1


def skip_an_update(evidence, played, signer):
    del played.watched[2]


def rate_a_match_twice(evidence, played, signer):
    evidence.rated_matches[next(iter(evidence.rated_matches))] += 1


def count_a_win_twice(evidence, played, signer):
    evidence.tournaments[0][1][0]["points"] += 1


@pytest.mark.parametrize(
    ("flaw", "finding"),
    [
        (lose_the_last_action, "lost"),
        (sign_another_history, "forked"),
        (send_one_action_fewer, "duplicated"),
        (skip_an_update, "gaps"),
        (rate_a_match_twice, "miscounted"),
        (count_a_win_twice, "miscounted"),
    ],
)
def test_the_checker_finds(runs, flaw, finding):
    cluster, sound, _ = runs
    evidence = copy.deepcopy(sound.evidence)
    played = max(evidence.matches, key=lambda one: min(one.actions_sent[0], one.actions_sent[1]))
    flaw(evidence, played, Signer.load(cluster.secrets / "signing.key"))
    assert check(evidence, CLOCK_SECONDS * 1000).counts[finding] > 0


def test_the_checker_finds_a_clock_that_ran_out(runs):
    _, sound, _ = runs
    counts = check(sound.evidence, clock_ms=100).counts
    assert [finding for finding in FINDINGS if counts[finding]] == ["ran_out"]
