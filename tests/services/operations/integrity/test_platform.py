"""Damage as an operator meets it, through the commands and a running platform."""

import asyncio
import json
import os
import shutil
import signal

from grpc import StatusCode

from matchlog.v1.rules_pb2 import ActRequest
from matchlog_services.operations.backups.archive import BackupReader
from matchlog_services.operations.integrity.journal import SecondCopy
from tests.services.matchmaking.tournaments.drivers import Event, hosted, people
from tests.services.operations.backups.season import holdings, stored
from tests.support import damage
from tests.support.harness import Platform, eventually, matchlog, wait_for
from tests.support.matches import DRAFT, call, fails, frozen, restarted


def until_said(platform, words):
    wait_for(lambda: words in platform.output.read_text(), f"`up` to say {words!r}")


def findings(home, data):
    done = matchlog("doctor", "--data", data, "--json", home=home)
    found = [json.loads(line) for line in done.stdout.splitlines()]
    return {one["message"] for one in found if one["check"] in ("history", "copy")}, done.returncode


def draft(platform, season, request_id):
    live = season.live
    request = ActRequest(match_id=live["match_id"], seat=1, action=DRAFT, request_id=request_id)
    return call(platform.address, request, live["seat_tokens"][1])


async def until_copied(platform, copy):
    async def is_current():
        logged = await stored(platform.nats_url, "MATCHES")
        return len(SecondCopy(copy).read("MATCHES", 0)) == len(logged)

    await eventually(is_current, "the copy to be current")


async def test_up_mends_at_its_start_and_after_a_crash_and_outlasts_a_pulled_copy(
    season, data, tmp_path
):
    damage.cut_records(data, "MATCHES", 2)
    messages, status = findings(tmp_path, data)
    assert f"the disk has damaged match {season.last_id}" in messages
    assert status == 1

    (stick := tmp_path / "stick").mkdir()
    with Platform(tmp_path, "--copy", str(stick / "copy")) as platform:
        until_said(platform, f"Mended from the second copy: match {season.last_id}.")
        assert await holdings(platform) == season.held
        await until_copied(platform, stick / "copy")

        stick.rename(tmp_path / "pulled")
        stick.touch()  # Nothing can be created below it.
        until_said(platform, f"The second copy in {stick / 'copy'} is not being kept")
        await draft(platform, season, "without-a-copy")
        stick.unlink()
        (tmp_path / "pulled").rename(stick)
        damage.flip_line(stick / "copy", "MATCHES", 5)
        until_said(platform, "is being kept again")
        await until_copied(platform, stick / "copy")

        before, pid = await stored(platform.nats_url, "MATCHES"), platform.pids()["nats"]
        with frozen(platform.process.pid):
            os.kill(pid, signal.SIGKILL)
            damage.flip_record(data, "MATCHES", 3)
        await restarted(platform, "nats", pid)
        await draft(platform, season, "after-the-crash")
        assert (await stored(platform.nats_url, "MATCHES")).items() > before.items()
    messages, status = findings(tmp_path, data)
    assert f"the second copy in {stick / 'copy'} is whole and current" in messages
    assert status == 0


async def test_what_is_lost_twice_is_named_and_never_goes_on_but_its_tournament_does(
    season, data, tmp_path
):
    with Platform(tmp_path) as platform:
        async with hosted(platform, people("Gil", "Hal"), format="single-elimination") as event:
            [table] = await event.open_round()
            seat, _ = await event.seat_all(table)
            match_id = seat.match_id
            await seat.call_arbiter()
            await event.states_become(["called"])
        logged = await stored(platform.nats_url, "MATCHES")
    lost = [number for (_, number), one in logged.items() if one[0] == f"log.{match_id}"]
    damage.flip_record(data, "MATCHES", lost[-1])
    damage.flip_line(data / "copy", "MATCHES", lost[-1])

    refused = await asyncio.to_thread(platform.run, "up", "--data", data, "--port", 0)
    assert refused.returncode == 1
    assert f"Missing: match {match_id}." in refused.stderr
    assert f"matchlog repair --data {data}" in refused.stderr

    saved = platform.run("backup", tmp_path / "rest.zip", "--data", data, "--json")
    assert (saved.returncode, json.loads(saved.stdout)["lost"]) == (1, [f"match {match_id}"])
    with (tmp_path / "rest.zip").open("rb") as file:
        whole = [one for one in BackupReader(file, "it").messages("MATCHES") if one.data]
    assert len(whole) == len(logged) - 1

    repaired = platform.run("repair", "--data", data)
    assert repaired.returncode == 0, repaired.stderr
    assert f"Lost, with no copy: match {match_id}." in repaired.stdout
    shutil.rmtree(next(data.glob("damaged-*")))

    with platform:
        async with platform.client() as anyone:
            with fails(StatusCode.DATA_LOSS, "a damaged disk has lost part of the log"):
                await anyone.join(match_id)
        await draft(platform, season, "a-bystander")
        async with Event(platform, event.id) as event:
            asked = await event.view_when(lambda view: view.questions, "the question")
            assert [one.match for one in asked.questions] == [table.match]
            correction = {"match": table.match, "result": {"places": [1, 2]}}
            await event.direct("The disk lost it.", correct=correction)
            assert (await event.round_over())["next_step"] == "done"
            await event.states_become(["finished"])  # No ruling could answer its call.


def test_damage_that_no_record_can_show_is_found_while_the_platform_runs(data, tmp_path):
    """As at the first start on a folder of the first release."""
    damage.flip_record(data, "MATCHES", 3)
    for name in ("copy", "inventory"):
        shutil.rmtree(data / name)
    with Platform(tmp_path) as platform:
        until_said(platform, "The disk has damaged entries of an unknown match.")
