"""The arbiter's desk on a table's page."""

import re

from playwright.async_api import expect

from tests.browser.matches import STAND_STILL, place_robots
from tests.browser.organizing import choose, confirm, dialog, scan
from tests.browser.visitors import check_accessibility, press, reaches

LONG_CLOCKS = {"program_seconds": 600, "place_seconds": 600}


async def open_desk(page, choice, reason):
    await press(page, "Arbiter’s desk")
    await choose(page, choice, reason)


async def rule(page, choice, reason):
    await open_desk(page, choice, reason)
    await confirm(page)
    await expect(page.locator(".story")).to_contain_text(reason)


async def test_an_arbiter_makes_every_kind_of_ruling(platform, visitors):
    async with (
        platform.organizer() as organizer,
        platform.client("Ada") as first,
        platform.client("Bo") as second,
    ):
        judge = await organizer.invite_arbiter("Judy")
        match = await organizer.create_match(
            "volt", options=LONG_CLOCKS, arbiters=[judge.person_id]
        )
        ada, bo = await first.join(match.match_id), await second.join(match.match_id)
        await place_robots(ada, bo)
        page = await visitors.open(f"/m/{match.match_id}", token=judge.token)
        await bo.call_arbiter()

        await open_desk(page, "Pause", "Bo’s screen froze")
        await expect(dialog(page)).to_contain_text("Called by Bo")
        await check_accessibility(page)
        await confirm(page)
        assert not (await ada.act(STAND_STILL)).accepted
        await open_desk(page, "Add time", "For the frozen screen")
        await dialog(page).get_by_label("Seconds to add").fill("3600")
        await confirm(page)
        await expect(page.locator(".turn-status .clock")).to_contain_text(
            re.compile(r"1:\d\d:\d\d")
        )
        await rule(page, "Resume", "It works again")

        assert (await ada.act(STAND_STILL)).accepted
        assert not (await ada.act(STAND_STILL)).accepted
        await open_desk(page, "Take back", "Ada locked by accident")
        point = dialog(page).get_by_role("option", name="It works again")
        await dialog(page).get_by_role("listbox").select_option(await point.get_attribute("value"))
        await check_accessibility(page)
        await confirm(page)
        async for update in ada.updates():
            if any("by accident" in event.words for event in update.events):
                break
        assert (await ada.act(STAND_STILL)).accepted

        await open_desk(page, "Substitute", "Bo feels ill")
        await dialog(page).get_by_label("Who leaves").select_option(label="Bo")
        await dialog(page).get_by_role("textbox", name="Name", exact=True).fill("Cy")
        await press(dialog(page), "Confirm")
        card = page.get_by_role("dialog", name="Give this to Cy")
        link = await card.get_by_role("textbox").input_value()
        await page.keyboard.press("Escape")
        cy = await scan(visitors, link)
        await press(cy, "I’m ready")
        await reaches(cy, "playing")
        await press(cy, "Call the arbiter")
        await expect(cy.get_by_role("button", name="The arbiter is called")).to_be_disabled()
        await expect(cy.get_by_role("button", name="Arbiter’s desk")).to_have_count(0)
        await check_accessibility(cy)

        await rule(page, "Call time", "The hall closes")
        await reaches(cy, "over")
        await open_desk(page, "Correct the result", "Ada had help")
        await dialog(page).get_by_label("Place of Ada").select_option("2")
        await dialog(page).get_by_label("Place of Cy").select_option("1")
        await confirm(page)
        assert list((await organizer.get_match(match.match_id)).result.places) == [2, 1]
