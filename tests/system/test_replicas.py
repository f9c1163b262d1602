"""Two more rules processes race each other, and the platform's own, for one match."""

import asyncio
import contextlib
import subprocess

import pytest
from grpc import StatusCode

from matchlog.runtime.hosting.host import READY
from matchlog.v1.log_pb2 import Receipt
from tests.support.harness import MATCHLOG, Platform, environment
from tests.support.matches import (
    DRAFT,
    act_request,
    call,
    check_exactly_once,
    fails,
    seated,
    until_surely_past,
)
from tests.tools.chaos.cluster import altered


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    with Platform(tmp_path_factory.mktemp("replicas")) as running:
        yield running


@pytest.fixture(scope="module")
def rivals(platform):
    """The addresses of their own ports."""
    with rules_processes(platform, MATCHLOG, MATCHLOG) as addresses:
        yield addresses


@contextlib.contextmanager
def rules_processes(platform, *programs):
    words = ["serve", "rules", "--game", "volt", "--key", platform.data / "signing.key"]
    settings = environment(platform.home, MATCHLOG_NATS_URL=platform.nats_url)
    with contextlib.ExitStack() as stack:
        outputs = []
        for program in programs:
            rival = subprocess.Popen(
                [*program, *words], env=settings, stdout=subprocess.PIPE, text=True
            )
            stack.enter_context(rival)
            stack.callback(rival.terminate)
            outputs.append(rival.stdout)
        yield [output.readline().strip().removeprefix(READY) for output in outputs]


async def test_racing_writers_never_fork_a_match(platform, rivals):
    async def draft(address, seat):
        requests = [act_request(seat, DRAFT) for _ in range(10)]
        return [(await call(address, request, seat.token)).receipt for request in requests]

    async with seated(platform, people=3) as match:
        await match.place_robots()
        drafts = await asyncio.gather(*map(draft, [*rivals, platform.address], match.seats))
        export = await match.finish()
    receipts = [*drafts, *(seat.receipts for seat in match.seats)]
    history = check_exactly_once(export, [receipt for some in receipts for receipt in some])
    assert len({record.entry.writer for record in history.records}) >= 2


async def test_one_request_sent_to_all_of_them_at_once_has_one_answer(platform, rivals):
    async with seated(platform) as match:
        await match.place_robots()
        for turn in range(10):
            seat = match.seats[turn % 2]
            request = act_request(seat, "program -, -, -")
            calls = (call(address, request, seat.token) for address in [*rivals, platform.address])
            first, *others = await asyncio.gather(*calls)
            assert first.accepted
            assert others == [first, first]
        assert (await match.newest()).view.round == 6


async def test_a_process_that_has_fallen_behind_never_answers_from_memory(platform, rivals):
    async with seated(platform) as match:
        seat = match.seats[0]
        assert not (await call(rivals[0], act_request(seat, DRAFT), seat.token)).accepted
        for number in range(2):
            mover = match.seats[(await match.newest()).view.placing_seat]
            place = act_request(mover, str((await match.newest(mover.number)).legal[0]))
            assert (await call(rivals[1], place, mover.token)).accepted, number
        assert (await call(rivals[0], act_request(seat, DRAFT), seat.token)).accepted


async def test_a_services_own_port_checks_tokens_as_the_gateway_does(platform, rivals):
    async with seated(platform) as match:
        request = act_request(match.seats[0], "resign")
        with fails(StatusCode.UNAUTHENTICATED):
            await call(rivals[0], request)
        with fails(StatusCode.PERMISSION_DENIED):
            await call(rivals[0], request, match.seats[1].token)


async def test_a_skewed_clock_neither_turns_match_time_back_nor_runs_it_out(platform, rivals):
    async def stamp_at(address):
        answer = await call(address, act_request(seat, DRAFT), seat.token)
        return Receipt.FromString(answer.receipt.body).match_time_ms

    async with seated(platform, options={"place_seconds": 1000}) as match:
        seat = match.seats[0]
        await until_surely_past(match, 500)
        with rules_processes(platform, altered("skew=-3600"), altered("skew=3600")) as skewed:
            behind, ahead = skewed
            stamps = [await stamp_at(one) for one in (behind, ahead, rivals[0], ahead, behind)]
    assert stamps == sorted(stamps)
    assert stamps[0] > 500, "the time that the last writer had counted is kept"
    assert await match.entries("timed_out") == []
