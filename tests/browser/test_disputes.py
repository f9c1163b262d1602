"""Reporting a problem, asking "what if", and opening an export with no platform."""

import asyncio
import contextlib
import json
import re
import signal
from pathlib import Path
from urllib.parse import urlsplit

from playwright.async_api import expect

from matchlog.log.audit import audit
from tests.browser.matches import MARKUP, STAND_STILL, finished_volt, open_volt, place_robots
from tests.browser.visitors import HOST, check_accessibility, press, reaches
from tests.support.harness import MATCHLOG, PATIENCE_SECONDS, environment, eventually, matchlog


async def report(page, note, path):
    await press(page, "Report a problem")
    await page.get_by_label("What went wrong?").fill(note)
    await check_accessibility(page)
    async with page.expect_download() as saving:
        await press(page, "Save the file")
    await (await saving.value).save_as(path)


async def test_a_reported_problem_is_borne_out_by_the_audit(visitors, platform, tmp_path):
    during, after, export = (tmp_path / name for name in ("during", "after", "export"))
    note = f"늦지 않았어요 {MARKUP}"
    async with platform.client("Bo") as client:
        match_id = await open_volt(client)
        page = await visitors.seat("Ada", match_id, phone=True)
        bo = await client.join(match_id)
        await reaches(page, "playing")
        await report(page, note, during)
        await bo.resign()
        await reaches(page, "over")
        await report(page, "", after)

        async def is_released():
            return not (await client.get_match(match_id)).sealed

        await eventually(is_released, "the release")
        export.write_bytes(await client.export(match_id))

    flags = "--json", "--receipts", during, "--receipts", after
    done = await asyncio.to_thread(matchlog, "audit", export, *flags, home=tmp_path)
    assert done.returncode == 0, done.stderr
    first, second = json.loads(done.stdout)["receipts"]
    entries = [one.entry for one in audit(export.read_bytes()).history.records]
    dealt = next(one.index for one in entries if one.HasField("dealt"))
    end = next(one.index for one in entries if one.HasField("result"))
    assert dealt <= first["marked_entry"] < end <= second["marked_entry"]
    assert first["note"] == note
    assert 2 <= first["count"] < second["count"]
    saved = json.loads(during.read_text())
    assert (saved["formatVersion"], saved["matchId"]) == (1, match_id)
    assert saved["commitment"]["signature"]


async def test_an_action_is_replaced_and_the_fork_is_compared(visitors, platform):
    match_id = await finished_volt(platform)
    async with platform.client() as client:
        entries = [one.entry for one in audit(await client.export(match_id)).history.records]
    at = next(one.index for one in entries if one.action.text.startswith("draft"))
    page = await visitors.member("Cy", f"/replay/{match_id}#at={at}")
    await expect(page.locator(".signer.own code")).to_have_text(platform.signer.public_key.hex())

    await press(page, "Play on from here")
    await page.get_by_label("Bo’s seat").select_option(label="Open seat")
    await page.get_by_label("Replace Ada’s “draft move N 5, -, -”").check()
    await page.get_by_label("Deal afresh").check()
    instead = page.get_by_label("Action instead")
    await page.get_by_label("Legal actions").select_option(index=1)
    await expect(instead).to_have_value(re.compile("^program "))
    await instead.fill("place 4,4")
    await press(page, "Play on")
    await expect(page.locator(".problem")).to_contain_text("the replacement cannot be played")
    await check_accessibility(page)

    # Ada is then a round ahead: she has locked round 2 by the time that her next draft comes.
    await instead.fill(STAND_STILL)
    await press(page, "Play on")
    outcome = page.get_by_role("dialog", name="The fork is made")
    await expect(outcome).to_be_visible()
    async with platform.client() as client:
        link = outcome.get_by_role("link", name="See both side by side")
        fork = await client.get_match((await link.get_attribute("href")).rpartition("/")[2])
    assert (fork.parent_id, fork.forked_at) == (match_id, at - 1)
    assert entries[fork.rerun_stop.index].action.text.startswith("draft")
    stop = f"the parent’s entry {fork.rerun_stop.index}: {fork.rerun_stop.reason}"
    await expect(outcome).to_contain_text(stop)

    await press(outcome, "Close")
    await press(page, "Forks")
    await expect(page.locator(".family ul .member")).to_contain_text(stop)
    await check_accessibility(page)
    await page.get_by_role("link", name="Side by side").click()
    standing, lines = page.locator(".standing"), page.locator(".compared-lines")
    await expect(standing).to_have_text("They part here")
    await expect(lines).to_contain_text(["Bo", "Player 0"])
    await check_accessibility(page)
    await page.keyboard.press("ArrowLeft")
    await expect(standing).to_have_text("The same in both so far")
    left, right = await lines.all_inner_texts()
    assert left == right != ""
    await page.keyboard.press("End")
    await expect(standing).to_contain_text("They parted at step")
    await expect(lines.last).to_have_text("This match has no more steps.")

    await page.goto(f"/m/{fork.match_id}?lang=ko")
    story = page.locator(".story")
    await expect(story).to_contain_text("새로 섞었습니다. 다음 행동이 달랐다면")
    await expect(story).to_contain_text(f"{fork.rerun_stop.index}번 기록부터는")


@contextlib.asynccontextmanager
async def opened(export: Path, *flags):
    """Gives the address that the command hands to the browser, for which `echo` stands in."""
    settings = environment(export.parent, BROWSER="echo opening %s")
    command = *MATCHLOG, "replay", export, "--open", *map(str, flags)
    process = await asyncio.create_subprocess_exec(
        *command, env=settings, stdout=asyncio.subprocess.PIPE
    )
    try:
        async with asyncio.timeout(3 * PATIENCE_SECONDS):
            printed = (await process.stdout.readuntil(b"opening ")).decode()
            address = (await process.stdout.readline()).decode().strip()
        assert address in printed
        yield address
        process.send_signal(signal.SIGINT)
        assert await asyncio.wait_for(process.wait(), PATIENCE_SECONDS) == 0
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def test_a_sealed_export_opens_with_no_platform(visitors, platform, tmp_path):
    async with platform.organizer() as organizer:
        identity = await organizer.invite_arbiter("Ref")
        match_id = await open_volt(organizer, arbiters=[identity.person_id])
    async with (
        platform.client(token=identity.token) as arbiter,
        platform.client("Ada") as first,
        platform.client("Bo") as second,
    ):
        ada, bo = await first.join(match_id), await second.join(match_id)
        await place_robots(ada, bo)
        assert not (await ada.act("place 4,4")).accepted
        assert (await ada.act("draft move N 5, -, -")).accepted
        export = tmp_path / "sealed.matchlog"
        export.write_bytes(await arbiter.export(match_id))
    entries = [one.entry for one in audit(export.read_bytes()).history.records]
    draft = next(one.index for one in entries if one.action.text.startswith("draft"))

    async with opened(export, "--at", draft, "--seat", 0) as address:
        origin = f"http://{urlsplit(address).netloc}"
        page = await visitors.open(phone=True)
        await page.goto(address.replace("127.0.0.1", HOST))
        await expect(page.locator(".volt-monitor .volt-slot svg")).to_have_count(1)
        await expect(page.get_by_role("slider", name="Timeline")).to_have_value(str(draft))
        await expect(page.locator(".verdict")).to_contain_text(f"passed: {len(entries)} entries")
        await expect(page.locator(".signer code")).to_have_text(platform.signer.public_key.hex())
        await page.get_by_label("Show refused actions").check()
        await expect(page.locator(".line.refused")).to_contain_text("place 4,4")
        await expect(page.get_by_role("link")).to_have_count(0)
        await expect(page.get_by_role("button", name="Play on from here")).to_have_count(0)
        await check_accessibility(page)
        stranger = await page.request.post(f"{origin}/api/v1/ReplayService/ListUpdates")
        assert stranger.status == 403
    assert list(tmp_path.iterdir()) == [export]
