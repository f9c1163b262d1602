"""What-if forks, auditing a whole server, and changing its key."""

import json

import pytest

from matchlog.client import ServerError
from matchlog.core import find_game, open_table
from matchlog.log.audit import audit
from matchlog.log.evidence import check_evidence, parse_evidence
from matchlog.log.recorder import Recorder
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_WAITING
from tests.support.harness import Platform

FIRST_ACTION = 3


async def imported(client, *later_actions):
    """A solo match of Mine Map: a dig, the later actions made from that dig, and resigning."""
    recorder = Recorder(open_table(find_game("mine-map"), 1), bytes(32), ["Ada"])
    dig = next(str(one) for one in recorder.history.head.position.legal(0) if "dig" in str(one))
    actions = [dig, *(one.format(gem=dig.split()[-1]) for one in later_actions), "resign"]
    for number, action in enumerate(actions, 1):
        assert not recorder.act(0, action, 1000 * number).entry.HasField("refusal")
    return (await client.import_match(recorder.export().to_bytes())).match_id


async def test_a_rerun_says_where_the_old_actions_stop_being_legal_and_hands_over(platform):
    async with platform.client("Bo") as client:
        parent = await imported(client, "refresh", "sell {gem}")
        fork = await client.fork(parent, FIRST_ACTION, replace="refresh")
        assert (fork.stage, fork.forked_at) == (STAGE_WAITING, FIRST_ACTION - 1)
        assert fork.rerun_stop.index == FIRST_ACTION + 2
        assert fork.rerun_stop.reason
        assert not fork.seats[0].HasField("person")

        assert (await (await client.join(fork.match_id)).resign()).accepted
        entries = [one.entry for one in audit(await client.export(fork.match_id)).history.records]
    played = [(one.match_time_ms, one.action.text) for one in entries if one.HasField("action")]
    assert played[:2] == [(1000, "refresh"), (2000, "refresh")]
    assert "person-0" not in [one.actor for one in entries[FIRST_ACTION:]]


async def test_a_rerun_that_reaches_the_end_is_released_and_listed(platform):
    async with platform.client() as client:
        parent = await imported(client, "refresh")
        fork = await client.fork(parent, FIRST_ACTION, replace="refresh")
        assert (fork.stage, fork.sealed, fork.HasField("rerun_stop")) == (STAGE_OVER, False, False)
        assert fork.match_id in [one.match_id async for one in client.list_matches(game="mine-map")]
    parted = json.loads(platform.run("diff", parent, fork.match_id, "--json").stdout)
    assert parted["shared_entries"] == FIRST_ACTION
    assert "seats.0.gems" in [change["path"] for change in parted["changes"]]


@pytest.mark.parametrize(
    ("at", "action", "words"),
    [
        (FIRST_ACTION, "sell ruby", "replacement cannot be played"),
        (FIRST_ACTION, "dance", "dance"),
        (1, "refresh", "entry 1 is no action"),
    ],
)
async def test_a_replacement_that_cannot_be_played_makes_no_fork(platform, at, action, words):
    async with platform.client() as client:
        parent = await imported(client)
        with pytest.raises(ServerError, match=words):
            await client.fork(parent, at, replace=action)
        assert parent not in [one.parent_id async for one in client.list_matches()]


async def test_a_fork_keeps_the_hidden_order_unless_it_is_dealt_afresh(platform):
    async with platform.client() as client:
        parent, decks = await imported(client), []
        for fresh in (False, True):
            fork = await client.fork(parent, FIRST_ACTION, deal_afresh=fresh)
            await (await client.join(fork.match_id)).resign()
            decks.append(
                audit(await client.export(fork.match_id)).history.head.position.state()["deck"]
            )
        original = audit(await client.export(parent)).history.head.position.state()["deck"]
    assert decks[0] == original != decks[1]
    assert sorted(decks[1]) == sorted(original)


async def test_a_new_key_orphans_no_match(tmp_path):
    with Platform(tmp_path) as platform:
        async with platform.client() as ada:
            before = (await ada.create_match("mine-map", players=1)).match_id
            early = await ada.join(before)
        assert platform.run("key", "--rotate", "--data", platform.data).returncode == 2
        platform.stop()
        assert platform.run("key", "--rotate", "--data", platform.data).returncode == 0
        platform.start()

        async with platform.client(token=ada.token) as ada:
            after = (await ada.create_match("mine-map", players=1)).match_id
            for match_id in (before, after):
                await (await ada.join(match_id)).resign()
            assert check_evidence(audit(await ada.export(before)), parse_evidence(early.evidence()))
        keys = json.loads(platform.run("key", "--json").stdout)

        def passed(*named):
            done = platform.run("audit", "--all", "--json", MATCHLOG_KEY=",".join(named))
            return {
                one["match"]: one["passed"] for one in map(json.loads, done.stdout.splitlines())
            }

        assert passed(keys["current"]) == {before: False, after: True}
        assert passed(keys["current"], *keys["earlier"]) == {before: True, after: True}
