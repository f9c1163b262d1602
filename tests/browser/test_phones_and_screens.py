"""What a tournament's players see on a small phone, and what the hall sees on the projector."""

import re

from playwright.async_api import expect

from matchlog.v1.log_pb2 import Ruling
from tests.browser.organizing import confirm, table_card
from tests.browser.visitors import check_accessibility, press, reaches
from tests.services.matchmaking.tournaments.drivers import hosted, people

SMALL_PHONE = {"width": 320, "height": 568}
FULL_HD = {"width": 1920, "height": 1080}
HOUR_MS = 3_600_000
LEGIBLE_PX = 24


async def phone_of(visitors, event, player, path):
    cards = await event.organizer.tournaments.cards(event.id)
    [token] = [card.token for card in cards if card.player == player]
    return await visitors.open(path, token=token, phone=True, viewport=SMALL_PHONE)


async def in_view(locator):
    await expect(locator).to_be_in_viewport(ratio=0.99)


async def test_the_old_match_leads_to_the_next_table_without_scrolling(platform, visitors):
    settings = {"rounds": 2, "round_limit_ms": HOUR_MS, "no_show_ms": HOUR_MS // 2}
    async with hosted(platform, people("Ada", "Bo"), **settings) as event:
        [table] = await event.open_round()
        seats = dict(zip(table.players, await event.seat_all(table), strict=True))
        page = await phone_of(visitors, event, "p1", f"/m/{table.info.match_id}")
        await event.direct(announce="Pizza is here")
        await in_view(page.get_by_role("button", name="Pizza is here"))
        await in_view(page.get_by_role("timer").filter(has_text="Time left"))

        await seats["p2"].resign()
        await reaches(page, "over")
        await in_view(page.get_by_role("link", name="My tournament page"))
        await in_view(page.get_by_role("button", name="Call the arbiter"))
        await event.round_over()
        [table] = await event.open_round(countdown_ms=60_000)
        await in_view(page.get_by_role("button", name="Take my seat"))

        await press(page, "Call the arbiter")
        await expect(page.get_by_role("button", name="The arbiter is called")).to_be_disabled()
        await expect(page).to_have_title(re.compile("^Table 1 · Round 2 has started"))
        await check_accessibility(page)
        await press(page, "Take my seat")
        await reaches(page, "waiting")
        await in_view(page.get_by_role("timer").filter(has_text="Starts in"))
        await expect(page).to_have_title("Volt · matchlog")

        await event.direct("Wrong seats", correct={"match": table.match})
        await expect(page.locator(".result h2")).to_have_text("Your table goes on in a new match")
        await expect(page.locator(".next-table")).to_contain_text("Whoever has not sat down by")
        await press(page, "Take my seat")
        await reaches(page, "waiting")

        async with platform.client() as client:
            sue = await client.sign_up("Sue")
        table = (await event.view()).live_tables[-1]
        plan = {"person": {"person_id": sue.person_id}}
        substitute = {"seat": list(table.players).index("p1"), "plan": plan}
        await event.organizer.rule(table.info.match_id, Ruling(reason="Ill", substitute=substitute))
        await expect(page.locator(".situation h2")).to_have_text("Someone else has your seat")
        await expect(page.locator(".own-call")).to_have_text("You have called an arbiter")
        page = await visitors.open(f"/m/{table.info.match_id}", token=sue.token, phone=True)
        await press(page, "I’m ready")
        await in_view(page.get_by_role("button", name="Pizza is here"))
        await in_view(
            page.get_by_role("timer").filter(has_text=re.compile("Starts in|Time left|No-shows"))
        )
        await expect(page.get_by_role("link", name="My tournament page")).to_have_count(0)


async def test_a_card_shows_a_tables_pause_its_own_clock_and_a_stand_in(platform, visitors):
    async with hosted(platform, people("Ada", "Bo"), round_limit_ms=HOUR_MS) as event:
        [table] = await event.open_round()
        await event.seat_all(table)
        card = table_card(await visitors.open(f"/t/{event.id}/projector"), 1)
        await expect(card.locator(".table-state")).to_have_text("In play")
        await expect(card.get_by_role("timer")).to_have_count(0)
        substitute = {"seat": list(table.players).index("p1"), "plan": {"bot": "random"}}
        for ruling in ({"hold": {}}, {"substitute": substitute}):
            await event.organizer.rule(table.info.match_id, Ruling(reason="Unwell", **ruling))
        await expect(card.locator(".table-state")).to_have_text("Paused")
        await expect(card.get_by_role("timer")).to_have_attribute("data-state", "paused")
        await expect(card).to_contain_text(re.compile(r"Bot \d for Ada"))


async def test_a_players_page_tells_of_a_forfeit_a_walkover_and_a_bye(platform, visitors):
    settings = {"rounds": 4, "no_show_ms": HOUR_MS // 2}
    async with hosted(platform, people("Kim", "Kim", "Bo"), **settings) as event:
        page = await phone_of(visitors, event, "p1", f"/t/{event.id}/me")
        situation, headline = page.locator(".situation"), page.locator(".situation h2")
        await event.direct(excuse={"player": "p3", "excused": True})
        [table] = await event.start_round()
        await expect(situation).to_contain_text("Kim (#1)")
        await expect(situation).to_contain_text("Whoever has not sat down by")
        await expect(page.locator(".round-clock")).to_contain_text("No-shows forfeit in")
        await event.direct(pause=True)
        await expect(page.locator(".round-clock")).to_have_text(re.compile(r"^Paused0:\d\d"))
        await event.direct(pause=False)
        await event.direct(forfeit={"table": table["key"], "entrant": "p2"})
        await expect(headline).to_have_text("You win by forfeit")
        await event.direct(forfeit={"table": table["key"], "entrant": "p1"})
        await expect(headline).to_have_text("You forfeited")

        await page.get_by_role("link", name="Pairings and standings").click()
        await expect(table_card(page, 1).locator(".table-state")).to_have_text("Forfeited")
        await expect(page.locator(".outcome")).to_have_text(["Forfeit", "Forfeit", "Requested"])
        await event.direct(excuse={"player": "p1", "excused": True})
        await event.start_round()
        await in_view(page.get_by_role("alert").filter(has_text="Round 2 has started"))
        await page.get_by_role("link", name="My page").click()
        await expect(headline).to_have_text("You have the bye that you asked for")

        [match] = (await event.report())["rounds"][1]["tables"][0]["matches"]
        await event.direct(
            "On paper", correct={"match": match["key"], "result": {"places": [1, 1]}}
        )
        [table] = await event.start_round()
        draw = {"match": table["matches"][0]["key"], "result": {"places": [1, 1]}}
        await event.direct("On paper", correct=draw)
        await expect(headline).to_have_text("You drew")
        await expect(situation).to_contain_text("Round 3 · Table 1 · By a ruling")


async def test_a_member_brings_a_withdrawn_team_back(platform, visitors):
    players = [{"name": f"{team} {n}", "team": team} for team in ("Ants", "Bees") for n in (1, 2)]
    async with hosted(platform, players, game="magic-maze") as event:
        await event.direct(set_status={"id": "t1", "status": "STATUS_WITHDRAWN"})
        page = await phone_of(visitors, event, "p1", f"/t/{event.id}/me")
        headline = page.locator(".situation h2")
        await expect(headline).to_have_text("Your team has withdrawn")
        await press(page, "Come back")
        await expect(headline).to_have_text("You are in")
        await press(page, "Withdraw")
        await confirm(page, "Withdraw")
        await expect(headline).to_have_text("You have withdrawn")


async def test_a_small_phone_shows_the_points_beside_a_knockout(platform, visitors):
    players = people("Wolfeschlegelsteinhausenbergerdorff", "Bo", "Cy")
    async with hosted(platform, players, rounds=1, top_cut=2) as event:
        [table] = await event.start_round()
        await event.direct(forfeit={"table": table["key"], "entrant": table["entrants"][0]})
        await event.start_round()
        await event.direct("Cheated", set_status={"id": "p2", "status": "STATUS_DISQUALIFIED"})
        page = await visitors.open(f"/t/{event.id}", phone=True, viewport=SMALL_PHONE)
        await press(page, "Pairings")
        await page.get_by_label("Round shown").select_option("1")
        await expect(page.locator(".side-name")).to_have_count(3)
        fit = "names => names.every(name => name.scrollWidth <= name.clientWidth)"
        assert await page.locator(".side-name").evaluate_all(fit)
        await press(page, "Standings")
        await expect(page.locator("td.reached")).to_have_count(3)
        frame = page.locator(".panel:has(> .standings)")
        assert await frame.evaluate("box => box.scrollWidth <= box.clientWidth")


async def test_the_projector_pages_a_large_bracket_in_legible_text(platform, visitors):
    names = [f"Player {number}" for number in range(32)]
    async with hosted(platform, people(*names), format="double-elimination") as event:
        await event.start_round()
        page = await visitors.open(viewport=FULL_HD)
        await page.clock.install(time=0)
        await page.clock.pause_at(3600)  # So that only the test turns the pages.
        await page.goto(f"/t/{event.id}/overlay/bracket")
        shown = set()
        for number in (1, 2):
            await expect(page.locator(".slides h2")).to_have_text(f"Bracket {number}/2")
            lines = page.locator(".bracket bdi")
            size = await lines.first.evaluate("name => getComputedStyle(name).fontSize")
            assert float(size.removesuffix("px")) >= LEGIBLE_PX
            shown.update(await lines.all_text_contents())
            await page.clock.fast_forward(10_000)
        assert shown == {*names, "To be decided"}
