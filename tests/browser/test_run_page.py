"""The run page on an evening that goes wrong: on a phone, beside a colleague's tab."""

import re

from playwright.async_api import expect

from matchlog.v1.log_pb2 import Ruling
from tests.browser.matches import MARKUP
from tests.browser.organizing import (
    choose,
    confirm,
    dialog,
    fits_its_screen,
    next_step,
    table_card,
    turn_to,
)
from tests.browser.visitors import check_accessibility, press
from tests.services.matchmaking.tournaments.drivers import hosted, people

HOUR_MS = 3_600_000


async def test_changes_to_the_field_during_review_are_in_view(platform, visitors):
    players = [{"name": "Kim", "external_id": "1007"}, *people("Kim", *"ABCDEFGHIJ")]
    async with hosted(platform, players, rounds=2) as event:
        await event.direct(pair={})
        page = await visitors.organizer(f"/t/{event.id}/run", phone=True)
        await turn_to(page, "Players")
        await expect(page.locator(".entrants li").first).to_contain_text("Kim (#1)ID 1007")
        await page.locator(".entrants li").last.scroll_into_view_if_needed()
        await event.direct(register={"players": people(MARKUP)})
        bar = page.locator(".alert-bar")
        await expect(bar).to_contain_text(f"Not in the pairings: {MARKUP}")
        await expect(bar).to_be_in_viewport()
        await press(bar, "Pair again")
        await expect(page.locator(".next-step h2")).to_contain_text("Review")

        await press(page, "Manage A")
        await choose(page, "Remove")
        await expect(dialog(page)).to_contain_text("The proposed pairings will be discarded")
        await confirm(page)
        await expect(page.locator(".next-step")).to_contain_text(
            "discarded, because A is no longer"
        )
        await press(page, "Manage B")
        await choose(page, "Give a half-point bye")
        await confirm(page)
        await press(page, "Manage B")
        await choose(page, "Rename")
        await dialog(page).get_by_label("Name", exact=True).fill("Bea")
        await confirm(page)
        await expect(page.locator(".entrants li").nth(2)).to_contain_text("BeaBye next round")

        await press(page, "Settings")
        await event.configure(name="Named in another tab")
        await expect(page.locator("h1")).to_have_text("Named in another tab")
        await dialog(page).get_by_label("no-show").fill("10")
        await confirm(page, "Save")
        settings = (await event.view()).settings
        assert (settings.name, settings.no_show_ms) == ("Named in another tab", 600_000)


async def test_calls_and_pauses_wait_in_the_box_whatever_the_next_step(platform, visitors):
    players = people("Ada", "Bo", "Cy", "Di")
    async with hosted(platform, players, rounds=2, round_limit_ms=HOUR_MS, name="Cup") as event:
        first, second = await event.open_round()
        seats = await event.seat_all(first)
        await seats[0].resign()
        page = await visitors.organizer(f"/t/{event.id}/run", phone=True)
        await press(table_card(page, 2), "Forfeit")
        await dialog(page).get_by_role("checkbox").last.uncheck()
        await confirm(page)
        await seats[0].call_arbiter()
        await press(table_card(page, 2), "Forfeit")
        await expect(dialog(page)).to_contain_text("Nobody wins this table")
        await confirm(page)
        await expect(page).to_have_title("(1) Table 1 calls the arbiter · Cup · matchlog")
        assert (await event.report())["rounds"][0]["tables"][1]["absent"] == second.players

        await next_step(page, "Pair round 2")
        await next_step(page, "Start round 2")
        view = await event.view_when(lambda view: len(view.live_tables) == 3, "the tables")
        await event.organizer.rule(
            view.live_tables[2].info.match_id, Ruling(hold={}, reason="Wait")
        )
        await event.direct(announce="Pizza")
        rows = page.locator(".next-step .reminders li")
        await expect(rows).to_have_text(
            [
                re.compile(
                    r"Round 1 · Table 1 calls the arbiter.*the match is over · called .* ago"
                ),
                re.compile(r"Table 2 is paused.* for \d+ s"),
            ]
        )
        await check_accessibility(page)
        assert await fits_its_screen(page)
        for action in ("Answer", "Resume"):
            await press(rows, action)
            await confirm(page, action)
        await expect(page).to_have_title("Cup · matchlog")

        await press(table_card(page, 1), "Add time")
        await confirm(page)
        await press(page, "Clear")
        await confirm(page, "Clear")
        await expect(page.locator(".announcement")).to_have_count(0)
        round_ = (await event.report())["rounds"][1]
        assert round_["tables"][0]["ends_at_ms"] == round_["ends_at_ms"] + 300_000

        await event.direct("Wrong seats", correct={"match": view.live_tables[1].match})
        await expect(table_card(page, 1).get_by_role("link", name="Watch")).not_to_have_attribute(
            "href", f"/m/{view.live_tables[1].info.match_id}"
        )
        await expect(table_card(page, 1)).not_to_contain_text("By a ruling")
        await press(table_card(page, 1), "Result")
        await choose(page, "Game 1 is void: Count it after all")
        await expect(dialog(page)).to_contain_text("even if it was played")
