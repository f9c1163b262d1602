"""Seeking, seats' views, refusals, export, import and forks."""

import re
from pathlib import Path

from playwright.async_api import expect

from matchlog.log.audit import audit
from tests.browser.matches import finished_volt
from tests.browser.visitors import Visitors, press, reaches
from tests.support.harness import Platform


async def entries_of(platform, match_id):
    async with platform.client() as client:
        return [one.entry for one in audit(await client.export(match_id)).history.records]


async def is_at(page, index):
    await expect(page.get_by_role("slider", name="Timeline")).to_have_value(str(index))
    await expect(page).to_have_url(re.compile(rf"#at={index}\b"))


async def test_a_replay_is_sought_and_forked(visitors, platform):
    match_id = await finished_volt(platform)
    entries = await entries_of(platform, match_id)
    draft = next(one.index for one in entries if one.action.text.startswith("draft"))
    refusal = next(one.index for one in entries if one.HasField("refusal"))
    last = entries[-1].index

    page = await visitors.member("Cy", f"/replay/{match_id}#at={draft}&seat=0")
    await expect(page.locator(".verdict")).to_contain_text(f"passed: {len(entries)} entries")
    dice = page.locator(".volt-monitor .volt-slot svg")
    await expect(dice).to_have_count(1)
    await page.get_by_label("Whose view").select_option(label="Bo’s view")
    await expect(page).to_have_url(re.compile(f"#at={draft}&seat=1$"))
    await expect(dice).to_have_count(0)

    await expect(page.locator(".line.refused")).to_have_count(0)
    await page.get_by_label("Show refused actions").check()
    await expect(page.locator(".line.refused")).to_contain_text("Ada: “place 4,4”")
    await page.locator(".line.refused").click()
    await is_at(page, refusal)

    await page.keyboard.press("End")
    await is_at(page, last)
    await expect(page.locator(".replay-result")).to_contain_text("Bo")
    await expect(page.get_by_role("button", name="Play on from here")).to_be_disabled()
    await page.keyboard.press("ArrowLeft")
    await is_at(page, last - 1)
    await page.keyboard.press("Home")
    await expect(page.locator(".undealt")).to_be_visible()

    await page.get_by_role("slider", name="Speed").fill("5")
    await press(page, "Play (Space)")
    await is_at(page, last)
    await expect(page.get_by_role("button", name="Play (Space)")).to_be_visible()

    await page.get_by_role("slider", name="Timeline").fill(str(draft))
    await press(page, "Play on from here")
    await press(page, "Play on")
    await reaches(page, "playing")
    await expect(page.locator(".seat-name")).to_have_text(["Bot 0", "Cy"])
    async with platform.client() as client:
        fork = await client.get_match(page.url.rpartition("/")[2])
    assert (fork.parent_id, fork.forked_at) == (match_id, draft)


async def test_key_moments_are_marked_and_leapt_to(page, platform):
    async with platform.client() as client:
        bots = {0: "greedy", 1: "greedy"}
        options = {"points_to_win": 2}
        match = await client.create_match("volt", options=options, bots=bots, bot_pace_ms=0)
    await page.goto(f"/replay/{match.match_id}")  # It opens by itself once the match is released.
    slider = page.get_by_role("slider", name="Timeline")
    await page.locator(".timeline-marks span").first.dispatch_event("click")
    marked = await slider.input_value()
    await page.keyboard.press("Shift+ArrowLeft")
    assert int(await slider.input_value()) < int(marked)
    await page.keyboard.press("Shift+ArrowRight")
    await is_at(page, marked)


async def drop(page, content):
    transfer = await page.evaluate_handle(
        """(bytes) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "final.matchlog"));
            return transfer;
        }""",
        list(content),
    )
    await page.dispatch_event("main", "drop", {"dataTransfer": transfer})
    await press(page, "Import and open")


async def test_an_export_is_dropped_on_another_servers_page(browser, page, platform, tmp_path):
    match_id = await finished_volt(platform)
    await page.goto(f"/replay/{match_id}")
    async with page.expect_download() as saving:
        await press(page, "Export")
    export = Path(await (await saving.value).path()).read_bytes()

    with Platform(tmp_path) as other:
        async with Visitors(browser, other) as visitors:
            there = await visitors.member("Cy", "/")
            await expect(there.locator(".game-card").first).to_be_visible()
            await drop(there, export[:-100])
            await expect(there.locator(".problem")).to_be_visible()
            await press(there, "Cancel")
            await drop(there, export)
            await expect(there.locator(".verdict.passed")).to_contain_text("not this server’s")
            await expect(there.locator(".seat-name")).to_have_text(["Ada", "Bo"])
