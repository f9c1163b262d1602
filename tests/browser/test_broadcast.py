"""Delays, overlays, insight, invitations and hiding."""

import contextlib

from playwright.async_api import expect

from tests.browser.matches import STAND_STILL, finished_volt, open_maze, open_volt, place_robots
from tests.browser.visitors import check_accessibility, press, reaches, say

FULL_HD = {"width": 1920, "height": 1080}
SHORT_DELAY_MS = 2000


async def is_transparent_at(page, x, y):
    """Compares a few pixels with those of an empty page, which has nothing to paint."""
    clip = {"x": x, "y": y, "width": 4, "height": 4}
    empty = await page.context.new_page()
    shots = [await one.screenshot(clip=clip, omit_background=True) for one in (page, empty)]
    await empty.close()
    return shots[0] == shots[1]


async def test_spectators_are_kept_behind_the_delay_that_the_organizer_sets(visitors, platform):
    organizer = await visitors.open(f"/login#{platform.organizer_token}")
    await organizer.get_by_role("link", name="Play", exact=True).click()
    await press(organizer.locator("[data-game=volt]"), "Set up a table")
    await organizer.get_by_label("Player 2").select_option("random")
    await organizer.get_by_label("Broadcast delay").fill("3600")
    await press(organizer, "Open the table")
    await reaches(organizer, "waiting")
    match_id = organizer.url.rpartition("/")[2]

    ada = await visitors.seat("Ada", match_id)
    await press(ada, "Resign")
    await press(ada.get_by_role("dialog"), "Resign")
    await expect(ada.locator(".result")).to_be_visible()

    watcher = await visitors.open(f"/m/{match_id}")
    await expect(watcher.locator(".watching")).to_have_text("Watching 60 min behind")
    await expect(watcher.locator(".seat-name")).to_have_text(["Ada", "Bot 1"])
    await reaches(watcher, "waiting")
    await watcher.goto("/")
    await expect(watcher.locator(f"[data-match={match_id}] a")).to_have_text("Watch")
    await watcher.goto(f"/replay/{match_id}")
    await expect(watcher.get_by_role("heading")).to_have_text("This match is still sealed")


async def test_a_caster_sees_a_draft_once_the_live_match_has_revealed_it(visitors, platform):
    async with platform.organizer() as organizer:
        match_id = await open_volt(organizer, broadcast_delay_ms=SHORT_DELAY_MS)
    async with platform.client("Ada") as first, platform.client("Bo") as second:
        ada, bo = await first.join(match_id), await second.join(match_id)
        await place_robots(ada, bo)
        caster = await visitors.organizer(f"/m/{match_id}")
        dice = caster.locator(".volt-slot svg")

        # A draft is on show for no longer than the delay, so a busy machine may need more rounds.
        for number in range(1, 20):
            await ada.act("draft move N 5, -, -")
            await bo.act(STAND_STILL)
            await expect(caster.locator(".line.heading")).to_have_count(number)
            await expect(caster.locator(".seat.awaited .seat-name")).to_have_text(["Ada"])
            await expect(dice).to_have_count(0)
            await ada.act(STAND_STILL)
            with contextlib.suppress(AssertionError):
                await expect(dice).to_have_count(1, timeout=2 * SHORT_DELAY_MS)
                return
    raise AssertionError("the draft was never shown")


async def test_an_invited_casters_overlay_shows_what_they_pick(visitors, platform):
    match_id = await finished_volt(platform)
    organizer = await visitors.organizer("/organizer")
    await organizer.get_by_label("Name").fill("Cy")
    await organizer.get_by_label("Role").select_option(label="Caster")
    await press(organizer, "Invite")
    invitation = organizer.get_by_role("dialog")
    link = await invitation.get_by_label("Link", exact=True).input_value()
    await press(invitation, "Close")

    caster = await visitors.open(link)
    await expect(caster).to_have_url("/control")
    address = await caster.get_by_label("Whole").input_value()
    overlay = await visitors.open(address, viewport=FULL_HD, color_scheme="dark")

    await caster.get_by_label("Title").fill("Final at <b>noon")
    await press(caster, "Show the card")
    await expect(overlay.locator(".overlay-card h1")).to_have_text("Final at <b>noon")
    assert await is_transparent_at(overlay, 10, 10)
    assert not await is_transparent_at(overlay, 450, 540)

    row = caster.locator(f"[data-match={match_id}]")
    await press(row, "Show")
    await expect(overlay.locator(".overlay-result")).to_contain_text("Bo")
    await check_accessibility(overlay)

    await press(row, "Moment")
    await caster.get_by_role("combobox", name="From").select_option(index=0)
    await caster.get_by_role("combobox", name="To").select_option(index=3)
    await press(caster, "Put it on air")
    await expect(overlay.locator(".overlay-names .tag")).to_have_text("Replay")
    await expect(overlay.locator(".seat.awaited .seat-name")).to_have_text(["Ada"])

    for label, shown, hidden in (
        ("Names", ".seats", ".board-root"),
        ("Board", ".board-root", ".seats"),
    ):
        await overlay.goto(await caster.get_by_label(label, exact=True).input_value())
        await expect(overlay.locator(shown)).to_be_visible()
        await expect(overlay.locator(hidden)).to_be_hidden()

    await caster.close()
    await press(organizer.get_by_role("listitem").filter(has_text="Cy"), "Revoke")
    await press(organizer.get_by_role("dialog"), "Revoke")
    await expect(overlay.locator(".overlay > *")).to_have_count(0)
    await overlay.goto(link)
    await expect(overlay.get_by_role("heading")).to_have_text("This sign-in link does not work")


async def test_a_hidden_name_and_line_leave_every_open_page(visitors, platform):
    async with platform.client("Bo") as client:
        match_id = await open_maze(client)
        await client.join(match_id)
    organizer = await visitors.organizer(f"/m/{match_id}")
    await reaches(organizer, "waiting")
    player = await visitors.seat("Rudename", match_id)
    await say(player, "rude words")
    watcher = await visitors.open(f"/m/{match_id}")
    await expect(watcher.locator(".chat-line")).to_have_text("Rudename rude words")
    desk = await visitors.organizer("/control")
    await press(desk.locator(f"[data-match={match_id}]"), "Show")
    overlay = desk.frame_locator("iframe")
    await expect(overlay.locator(".seat-name")).to_have_text(["Bo", "Rudename"])

    await press(organizer, "Hide this line")
    await press(organizer.locator(".seat").nth(1), "Hide this name")
    await expect(watcher.locator(".chat-line")).to_have_text("Player 1 …")
    await expect(overlay.locator(".seat-name")).to_have_text(["Bo", "Player 1"])
    for page in player, watcher, overlay:
        await expect(page.locator("main")).not_to_contain_text("rude", ignore_case=True)

    await organizer.goto("/organizer")
    await press(organizer.get_by_role("listitem").filter(has_text="Rudename"), "Show again")
    await expect(watcher.locator(".chat-line")).to_have_text("Rudename …")
