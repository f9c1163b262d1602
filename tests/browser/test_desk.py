"""The arbiter's desk on a table's page."""

import re

from google.protobuf.json_format import ParseDict
from playwright.async_api import expect

from matchlog.v1.log_pb2 import (
    ORDER_CAUSE_FORFEITED,
    RULING_ORIGIN_TOURNAMENT_VOID,
    Person,
    Result,
    SeatPlan,
)
from tests.browser.matches import STAND_STILL, place_robots
from tests.browser.organizing import choose, confirm, dialog, scan
from tests.browser.visitors import check_accessibility, press, reaches
from tests.services.matchmaking.tournaments.drivers import hosted, people
from tests.support.orders import invited, opened

LONG_CLOCKS = {"program_seconds": 600, "place_seconds": 600}
OPEN_DESK = """async (matchId) => {
  const { offerRuling } = await import("/static/pages/tournaments/arbiters/rulings.js");
  offerRuling({ matchId });
}"""
OPEN_CORRECTION = """async (id) => {
  const { Tournament } = await import("/static/pages/tournaments/data/tournament.js");
  const { offerCorrection } = await import("/static/pages/tournaments/organizer/corrections.js");
  const tournament = await Tournament.open(id, { asPublic: false });
  offerCorrection(tournament, tournament.round.tables[0].key);
}"""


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


async def test_a_korean_page_says_who_holds_a_table_and_why_it_is_void(platform, visitors):
    seats = [SeatPlan(person=Person(person_id=name, name=name)) for name in ("Ada", "Bo")]
    async with opened(platform, "volt", seats=seats, held=True) as table:
        page = await visitors.organizer(f"/m/{table.id}", language="ko")
        await page.evaluate(OPEN_DESK, table.id)
        await expect(dialog(page)).to_contain_text("대회에서 멈춰 둔 테이블입니다")
        await expect(dialog(page).get_by_role("radio", name="재개")).to_have_count(0)
        await page.keyboard.press("Escape")

        walkover = Result(places=[1, 2], scores=[0, 0])
        await table.order(
            RULING_ORIGIN_TOURNAMENT_VOID, result=walkover, cause=ORDER_CAUSE_FORFEITED
        )
        await expect(page.locator(".result h2")).to_have_text(
            "이 게임은 무효입니다. 몰수 처리되었습니다."
        )
        await expect(page.locator(".line.ruling")).to_have_text(re.compile("^[^A-Za-z]+$"))
        await expect(page.locator(".seat-name")).to_have_text(["Ada", "Bo"])
        await expect(page.locator(".seat-place")).to_have_count(0)


async def test_a_teams_result_form_gives_back_what_stands(platform, visitors):
    teams = [{"name": name, "team": f"{name}s"} for name in ("Ant", "Bee")]
    won = {"places": [1], "scores": ["7"], "won": True, "rank": ["7", "-3"]}
    async with hosted(platform, teams, "mine-map", format="duplicate", rounds=1) as event:
        tables = await event.open_round()
        page = await visitors.organizer("/how/volt")

        async def confirmed_unchanged():
            await page.evaluate(OPEN_CORRECTION, event.id)
            await dialog(page).get_by_label("Reason").fill("Checked")
            async with page.expect_request("**/DirectTournament") as sending:
                await confirm(page)
            sent = (await sending.value).post_data_json["correct"]["result"]
            return sent | {key: list(map(str, sent[key])) for key in ("scores", "rank")}

        for table, sealed in zip(tables, (True, False), strict=True):
            result = ParseDict(won, Result())
            await event.direct("On paper", correct={"match": table.match, "result": result})
            await event.match_when(table.info.match_id, lambda one: one.result.won, "the result")
            await event.report_when(lambda r, s=sealed: r["rounds"][0]["sealed"] == s, "the deal")
            assert await confirmed_unchanged() == won
            await expect(page.locator(".toast")).to_contain_text("nothing was changed")


async def test_a_step_waits_in_sight_and_a_dismissed_or_revoked_page_ends(platform, visitors):
    visitors.tolerated = ["net::ERR_"]
    async with (
        invited(platform, "Judy") as (arbiter, judy),
        hosted(platform, people("Ada", "Bo"), format="swiss", arbiters=[judy]) as event,
    ):
        await event.open_round()
        page = await visitors.open(f"/t/{event.id}/run", token=arbiter.token)
        await page.route("**/DirectTournament", lambda route: route.abort())
        await press(page, "Pause all")
        await expect(page.locator(".offline")).to_contain_text("not sent yet")
        await page.unroute("**/DirectTournament")
        await expect(page.locator(".offline")).to_be_empty()
        assert (await event.report())["paused_at_ms"]

        await event.configure(arbiters=[])
        await expect(page.locator("main")).to_contain_text("no longer an arbiter")
        await page.goto(f"/t/{event.id}")
        await expect(page.locator("main")).to_contain_text("Ada")
        await event.organizer.revoke(judy.person_id)
        await expect(page.locator("main")).to_contain_text("no longer works")
        await expect(page.locator("main")).not_to_contain_text("Ada")


async def test_a_clock_stands_still_soon_after_the_servers_last_word(page):
    await page.clock.install()
    await page.goto("/static/logo.svg")
    await page.evaluate("""async () => {
      const { ServerClock } = await import("/static/lib/server-clock.js");
      window.clock = new ServerClock();
      clock.set(50_000);
    }""")
    await page.clock.fast_forward(60_000)
    assert await page.evaluate("clock.now()") == 53_000
