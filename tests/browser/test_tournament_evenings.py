"""Whole events, in which the organizer does only what the page puts forward."""

import asyncio
import json
import re

from playwright.async_api import expect

from tests.browser.organizing import (
    confirm,
    create,
    dialog,
    export,
    import_roster,
    next_step,
    print_cards,
    table_card,
    turn_to,
)
from tests.browser.visitors import check_accessibility, press
from tests.services.matchmaking.tournaments.drivers import TEAM_SIZES, Event

FULL_HD = {"width": 1920, "height": 1080}
GIVEN = ("Ada", "Bruno", "Chloe", "Dmitri", "Elif", "Farid", "Greta", "Hugo")
FAMILY = ("Okafor", "Lindqvist", "Moreau", "Tanaka", "Silva", "Novak", "Haddad")
NAMES = [f"{given} {family}" for family in FAMILY for given in GIVEN] + [
    f"{family}민준" for family in "김이박최정강조윤"
]


async def card_holders(event):
    cards = await event.organizer.tournaments.cards(event.id)
    return {card.player: event.client(token=card.token) for card in cards}


async def open_tables(event, count):
    view = await event.view_when(lambda view: len(view.live_tables) == count, "the tables")
    return view.live_tables


async def seated(holders, table):
    """Its seats, once it is dealt."""
    seats = [await holders[player].join(table.info.match_id) for player in table.players]
    async for update in seats[0].updates():
        if update.view is not None:
            break
    return seats


def none_held(view):
    return not any(table.info.held for table in view.live_tables)


async def give_up(seats, loser):
    assert (await seats[loser].resign()).accepted
    for seat in seats:
        await seat.close()


async def favourite_wins(holders, table):
    numbers = [int(player[1:]) for player in table.players]
    await give_up(await seated(holders, table), numbers.index(max(numbers)))


async def test_a_swiss_of_64_with_a_top_cut_runs_from_roster_to_export(platform, visitors):
    page = await visitors.organizer("/tournaments")
    settings = {
        "Name": "Winter Open",
        "Rounds": "3",
        "Top cut (players)": "8",
        "Minutes for a round": "50",
        "Pair only players who have checked in": True,
    }
    tournament_id = await create(page, "volt", settings)
    roster = "Winter Open\n\n이름;Phone\n" + "".join(f"{name};555\n" for name in NAMES)
    await import_roster(page, roster.encode("cp949"), 64)
    await expect(page.locator(".preview")).to_contain_text("Columns not stored: Phone")
    await confirm(page, "Enter these players")
    assert sorted(await print_cards(page)) == sorted(NAMES)
    await page.get_by_label(f"{NAMES[0]} is here").click()
    await expect(page.locator(".next-step")).to_contain_text("63 players not here yet")
    await check_accessibility(page)
    await next_step(page, "Check everyone in")

    async with Event(platform, tournament_id) as event:
        holders = await card_holders(event)
        for number, count in enumerate((32, 32, 32, 4, 2, 1), 1):
            await next_step(page, f"Pair round {number}")
            await expect(page.locator(".proposal .table-card")).to_have_count(count)
            await next_step(page, f"Start round {number}")
            tables = await open_tables(event, count)
            if number == 2:
                await expect(page.locator(".next-step")).to_contain_text("Not seated yet: 64")
                await check_accessibility(page)
                await event.direct(announce="Please keep the aisles clear. " * 16)
                projector = await visitors.open(f"/t/{tournament_id}/projector", viewport=FULL_HD)
                await expect(projector.locator(".round-clock")).to_contain_text("Left in the round")
                await expect(projector.locator(".slides h2")).to_have_text(
                    re.compile(r"Pairings \d/3")
                )
                await check_accessibility(projector)
                slides = projector.locator(".slides")
                assert await slides.evaluate("box => box.scrollHeight <= box.clientHeight")
                await projector.close()
            await asyncio.gather(*(favourite_wins(holders, table) for table in tables))

    await expect(page.locator(".next-step")).to_contain_text(f"First place: {NAMES[0]}")
    await expect(page.locator(".standings tbody tr")).to_have_count(64)
    await check_accessibility(page)
    shown = await page.locator(".standings .name-button").all_text_contents()
    assert [row["name"] for row in json.loads(await export(page, "JSON"))["standings"]] == shown
    await press(page, NAMES[0])
    await expect(dialog(page)).to_contain_text(
        "1 (round 1: won) + 1 (round 2: won) + 1 (round 3: won)"
    )
    await check_accessibility(page)

    on_air = await visitors.open(f"/t/{tournament_id}/overlay/bracket", viewport=FULL_HD)
    await expect(on_air.locator(".bracket ul")).to_have_count(7)
    await expect(on_air.get_by_label("Final", exact=True).locator(".first")).to_contain_text(
        NAMES[0]
    )
    await check_accessibility(on_air)
    await on_air.goto(f"/t/{tournament_id}/overlay/standings?lang=ko")
    await expect(on_air.locator(".standings tbody tr").first).to_be_visible()
    await check_accessibility(on_air)


async def test_six_teams_of_3_to_5_play_three_duplicate_deals(platform, visitors):
    page = await visitors.organizer("/tournaments")
    settings = {"Name": "Mall night", "Deals": "3", "Sand, in seconds": "3000"}
    tournament_id = await create(page, "magic-maze", settings)
    members = [f"{team} {n},{team}\n" for team, size in TEAM_SIZES.items() for n in range(size)]
    await import_roster(page, ("Name,Team\n" + "".join(members)).encode(), 24)
    await confirm(page, "Enter these players")
    await print_cards(page)
    await expect(page.locator(".warning-line")).to_contain_text("Teams have 3 to 5 players")
    await expect(page.locator(".teams li")).to_have_count(6)
    await check_accessibility(page)
    public = await visitors.open(f"/t/{tournament_id}", phone=True, language="ko")

    async with Event(platform, tournament_id) as event:
        holders = await card_holders(event)
        for deal in (1, 2, 3):
            await next_step(page, f"Pair deal {deal}")
            await next_step(page, f"Start deal {deal}")
            tables = await open_tables(event, 6)
            teams = await asyncio.gather(*(seated(holders, table) for table in tables))
            await event.view_when(none_held, "the countdown's end")
            if deal == 1:
                await expect(public.locator(".progress:visible")).to_have_count(6)
                await check_accessibility(public)
                await press(page, "Show the boards")
                await confirm(page, "Show the boards")
                await expect(public.locator(".progress")).to_have_count(0)
                await press(page, "Seal the next deals")
                await expect(page.get_by_role("button", name="Show the boards")).to_be_visible()
                await press(page, "Settings")
                await dialog(page).get_by_text("More settings").click()
                await dialog(page).get_by_label("Each team starts when it is ready").check()
                await confirm(page, "Save")
            await asyncio.gather(*(give_up(seats, 0) for seats in teams))

    await expect(page.locator(".next-step")).to_contain_text("The tournament is over")
    await turn_to(page, "Tables")
    await press(table_card(page, 3), "Result")
    await dialog(page).get_by_label("Against the other").select_option(label="Just ahead of Ants")
    await dialog(page).get_by_label("Reason").fill("Their last move was lost")
    await check_accessibility(page)
    await confirm(page)
    await expect(page.locator(".next-step")).to_contain_text("First place: Cats")
    assert "Cats" in (await export(page, "CSV")).decode("utf-8-sig")
    await expect(public.locator("td.major")).to_have_text(["20", *["14"] * 5])
    await press(public, "Cats")
    await expect(dialog(public)).to_contain_text(
        "5 (1번째 딜: 0승 5무 0패) + 5 (2번째 딜: 0승 5무 0패) + 10 (3번째 딜: 5승 0무 0패)"
    )
    await check_accessibility(public)
