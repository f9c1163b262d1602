"""A platform whose disk fills up. test_full_disk.py mounts the disk, and runs this."""

import asyncio
import contextlib
import json
import os
from pathlib import Path

import nats.errors
import pytest
from grpc import StatusCode

from matchlog.client import ServerError
from matchlog.runtime.clock import wall_ms
from matchlog.v1.matchmaking_pb2 import SignUpRequest
from tests.support.harness import Platform, eventually, matchlog
from tests.support.matches import (
    DRAFT,
    ENDLESS_VOLT,
    act_request,
    call,
    check_exactly_once,
    connected,
    frozen,
    seated,
)

DISK = Path(os.environ["SMALL_DISK"])
OPTIONS = ENDLESS_VOLT | {"program_seconds": 600}


@contextlib.contextmanager
def full_disk():
    ballast = DISK / "ballast"
    with ballast.open("wb", buffering=0) as file, pytest.raises(OSError, match="No space"):  # noqa: PT012
        while True:
            file.write(bytes(1 << 20))
    try:
        yield
    finally:
        ballast.unlink()


async def is_refused(platform, request, token=""):
    """Whether one try is told of the disk. An answer is returned as it is."""
    try:
        return await call(platform.address, request, token, patience_seconds=0)
    except ServerError as error:
        assert error.code == StatusCode.UNAVAILABLE  # noqa: PT017
        return "the server's disk is full" in str(error)


async def fail_one_write(platform):
    async with connected(platform) as bus:
        with contextlib.suppress(nats.errors.Error):
            await bus.js.publish("pulse.no-room", bytes(100_000), timeout=0.05)


def diagnosis(platform):
    done = matchlog("doctor", "--data", platform.data, "--json", home=platform.home)
    findings = map(json.loads, done.stdout.splitlines())
    return {one["check"] for one in findings if one["status"] == "problem"}


async def test_play_stops_while_the_disk_is_full_and_then_goes_on(tmp_path):
    platform = Platform(tmp_path)
    platform.data = DISK / "data"
    with platform:
        async with seated(platform, options=OPTIONS) as match:
            await match.place_robots()
            seat, receipts = match.seats[0], []
            request = act_request(seat, DRAFT)

            async def draft_until_refused():
                nonlocal request
                if not isinstance(answer := await is_refused(platform, request, seat.token), bool):
                    receipts.append(answer.receipt)
                    request = act_request(seat, DRAFT)
                return answer is True

            async def sign_up_is_refused():
                return await is_refused(platform, SignUpRequest(name="Late")) is True

            async def nats_is_read_only():
                return "is full" in platform.output.read_text()

            async def plays_on():
                before = len(receipts)
                await draft_until_refused()
                return len(receipts) > before

            with frozen(platform.process.pid), full_disk():  # Between two looks of `up`'s.
                await fail_one_write(platform)
            await eventually(plays_on, "play to go on")

            with full_disk():
                await eventually(draft_until_refused, "an action to be refused")
                await eventually(nats_is_read_only, "the operator to be told")
                await eventually(sign_up_is_refused, "a sign-up to be refused")
                await eventually(draft_until_refused, "an action to be refused again")
                refused_ms = wall_ms()
                assert (await match.newest()).view.phase == "program"
                backup = tmp_path / "backup.zip"
                saving = asyncio.to_thread(platform.run, "backup", backup, "--data", platform.data)
                saved, problems = await asyncio.gather(
                    saving, asyncio.to_thread(diagnosis, platform)
                )
                assert saved.returncode == 0, saved.stderr
                assert {"disk", "writes"} <= problems
                await asyncio.sleep(max(0, refused_ms + 2100 - wall_ms()) / 1000)  # An outage.
                freed_ms = wall_ms()

            receipts.append((await call(platform.address, request, seat.token)).receipt)
            [*_, pause] = await match.entries("paused")
            assert pause.wall_time_ms - pause.paused.duration_ms <= refused_ms
            assert pause.wall_time_ms >= freed_ms

            export = await match.finish()
            receipts += [signed for one in match.seats for signed in one.receipts]
            check_exactly_once(export, receipts)

    with full_disk():
        done = platform.run("up", "--data", platform.data, "--port", "0")
    assert (done.returncode, "is full" in done.stderr) == (2, True), done.stderr
