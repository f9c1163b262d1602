"""Volt's board, in Chromium."""

import re
from random import Random

from playwright.async_api import expect

from matchlog.core import open_table
from matchlog.games.volt import GAME
from matchlog.games.volt.notation import DIRECTIONS, KINDS, random_panels
from tests.browser.boards import (
    bare_page,
    fork_here,
    mount,
    moves,
    open_replay,
    update_of,
)
from tests.browser.visitors import check_accessibility

NO_CLOCKS = {"program_seconds": 0, "place_seconds": 0}
PAD = (1, 2, 5, 8, 7, 6, 3, 0)
"""Where each way, clockwise from up, is among a panel's nine buttons."""
UP = {"south": "N", "west": "E", "north": "S", "east": "W"}
WIDE_BOARD = "\n".join(
    [".SSSS...........", "S123456........S", *["S......O..W....S"] * 3, "...........SSSS."]
)


def panel(page, index):
    return page.locator(".volt-panel").nth(index)


async def set_dice(page, side, panels):
    for index, (die,) in enumerate(panels):
        way = DIRECTIONS.index(die.direction) - DIRECTIONS.index(UP[side])
        kinds = panel(page, index).locator(".volt-kinds button")
        await kinds.nth(KINDS.index(die.kind)).click()
        await panel(page, index).locator(".volt-pad button").nth(PAD[way]).click()
        await panel(page, index).locator(".volt-values button").nth(die.value - 1).click()


async def comes_to_rest_on(page, view):
    for seat, shown in enumerate(view.seats):
        place = "at {},{}".format(*shown.at) if shown.at else "outside"
        label = re.compile(f": {place}, {shown.damage} damage$")
        await expect(page.locator(".volt-robot").nth(seat)).to_have_attribute("aria-label", label)
    await expect(page.locator(".volt.running")).to_have_count(0)


def start(players, spaces, **options):
    setup = {"seats": [{"at": space} for space in spaces]}
    return GAME.start(open_table(GAME, players, options), bytes(32), setup)[0]


async def test_two_people_and_a_bot_play_to_the_end_and_fork_the_replay(platform, visitors):
    random = Random(5)
    options = {**NO_CLOCKS, "max_rounds": 2, "points_to_win": 20}
    async with platform.client() as client:
        match = await client.create_match(
            "volt", players=3, bots={2: "greedy"}, bot_pace_ms=0, options=options
        )
        ada = await visitors.seat("Ada", match.match_id)
        bora = await visitors.seat(
            "보라", match.match_id, phone=True, language="ko", color_scheme="dark"
        )
        watcher = await visitors.open(f"/m/{match.match_id}")
        pages, meant, opening = [ada, bora], {}, None

        async for update in moves(client, match.match_id):
            view = update.view
            if any(event.code == "revealed" for event in update.events):
                assert [view.seats[seat].last_program for seat in (0, 1)] == [meant[0], meant[1]]
                meant = {}
            if view.placing_seat in (0, 1):
                await pages[view.placing_seat].locator(".volt-start").last.click()
            elif view.phase == "program" and not meant:
                for seat, page in enumerate(pages):
                    meant[seat] = random_panels(random.randrange)
                    await expect(page.locator(".volt-status strong")).to_contain_text(
                        str(view.round)
                    )
                    await set_dice(page, view.seats[seat].side, meant[seat])
                    if view.round == 1:
                        await check_accessibility(page)
                    await page.locator(".volt-lock .primary").click()
                    if view.round == 1 and page is ada:
                        state = watcher.locator(".volt-monitor .volt-state").first
                        await expect(state).to_have_text("locked in")
                        await expect(watcher.locator(".volt-slot svg, .volt-leg")).to_have_count(0)
                        opening = view

    assert view.round == 2
    winner = update.names[view.places.index(1)]
    for page in (ada, bora, watcher):
        await expect(page.locator(".result h2")).to_contain_text(winner)
    await comes_to_rest_on(watcher, view)
    await check_accessibility(watcher)

    timeline = await open_replay(ada)
    await timeline.press("End")
    await comes_to_rest_on(ada, view)
    await ada.locator(".story .line", has_text="programming begins").first.click()
    await comes_to_rest_on(ada, opening)
    await fork_here(ada)
    await expect(ada.locator(".volt-lock .primary")).to_be_enabled()
    await comes_to_rest_on(ada, opening)


async def test_a_draft_survives_a_reload_and_is_locked_with_the_chosen_number(platform, visitors):
    panels = GAME.parse("draft fire NE 2, move W 6, move N 1").panels
    async with platform.client() as client:
        match = await client.create_match("volt", players=2, options=NO_CLOCKS)
        seats = [await client.join(match.match_id, seat=0)]
        async with platform.client("Rival") as rival:
            seats.append(await rival.join(match.match_id, seat=1))
            async for update in moves(client, match.match_id):
                if update.view.phase == "program":
                    break
                placing = update.view.placing_seat
                await seats[placing].act(("place 3,8", "place 3,0")[placing])

        page = await visitors.open(f"/m/{match.match_id}", token=client.token)
        await set_dice(page, "south", panels)
        await expect(page.locator(".volt-note")).to_have_attribute("data-state", "saved")
        await page.reload()
        await expect(page.locator(".volt-panel.set")).to_have_count(3)
        await page.get_by_role("button", name="Starting number 2").press("Enter")
        await page.get_by_role("button", name="Lock in").press("Enter")
        await expect(page.locator(".volt-status")).to_contain_text("Locked in")
        async for update in seats[0].updates():
            if (view := update.view) and view.seats[0].locked:
                break
    assert (view.program, view.seats[0].number) == (panels, 2)


async def test_each_seat_has_its_side_nearest_on_a_board_that_is_not_square(visitors):
    position = start(4, [(11, 5), (0, 2), (3, 0), (15, 3)], board=WIDE_BOARD)
    page = await bare_page(visitors, GAME)
    for seat, up in enumerate(UP.values()):
        await mount(page, GAME, update_of(GAME, position, seat), seat=seat)
        boxes = [await robot.bounding_box() for robot in await page.locator(".volt-robot").all()]
        own, left, far, right = boxes[seat:] + boxes[:seat]
        assert own["y"] > max(left["y"], right["y"]) >= min(left["y"], right["y"]) > far["y"]
        assert left["x"] < min(own["x"], far["x"]) <= max(own["x"], far["x"]) < right["x"]
        await panel(page, 0).get_by_role("button", name=f"Up ({up})").click()
        assert await page.evaluate("sent") == [f"draft move {up} 1, -, -"]


async def test_no_taps_build_a_faulty_program_and_a_burst_sends_two_drafts(visitors):
    position = start(2, [(3, 8), (3, 0)])
    page = await bare_page(visitors, GAME)
    await mount(page, GAME, update_of(GAME, position, 0), seat=0)
    await page.evaluate(
        """() => [".volt-pad button:nth-child(2)", ".volt-values button"].forEach((selector) =>
            document.querySelector(".volt-panel").querySelectorAll(selector)
                .forEach((button) => button.click()))"""
    )
    await expect(page.locator(".volt-note")).to_have_attribute("data-state", "unsaved")
    assert await page.evaluate("sent") == ["draft move N 1, -, -", "draft move N 6, -, -"]

    random = Random(1)
    count = await page.locator(".volt-panel button").count()
    await page.evaluate(
        """async (taps) => {
            const buttons = document.querySelectorAll(".volt-panel button");
            for (const tap of taps) {
                buttons[tap].click();
                document.querySelector(".volt-lock .primary").click();
                await new Promise((resolve) => setTimeout(resolve));
            }
        }""",
        [random.randrange(count) for _ in range(300)],
    )
    programs = {action for action in await page.evaluate("sent") if action.startswith("program")}
    assert len(programs) > 100
    for program in programs:
        effects = position.copy().act(0, GAME.parse(program), 0)
        assert [effect.code for effect in effects] == ["locked"], program


async def test_a_running_round_blocks_no_input_and_is_not_cut_short(visitors):
    position = start(2, [(2, 8), (2, 7)])
    page = await bare_page(visitors, GAME)
    await mount(page, GAME, update_of(GAME, position, 0), seat=0)
    position.act(1, GAME.parse("program fire S 1, -, -"), 0)
    effects = position.act(0, GAME.parse("program fire E 1, move N 1, -"), 0)
    ran = update_of(GAME, position, 0, effects)
    assert {"hit", "pushed", "fell", "scored", "missed"} <= {one["code"] for one in ran["events"]}
    placed = update_of(GAME, position, 0, position.act(1, GAME.parse("place 2,0"), 0))

    await page.evaluate("(all) => { for (const one of all) board.show(one, 1e-4) }", [ran, placed])
    await panel(page, 1).get_by_role("button", name="Up left").click()
    assert await page.evaluate("sent") == ["draft -, fire NW 1, -"]
    await expect(page.locator(".volt.running .volt-slot svg")).to_have_count(2)

    await page.evaluate("(update) => board.show(update, 0)", placed)
    await comes_to_rest_on(page, position.view(0))
    await expect(page.locator(".volt-monitor bdi").last).to_have_text("<b>Bo</b>")
    await expect(page.locator(".volt-panel.set")).to_have_count(1)


async def test_a_casters_insight_shows_the_drafts_until_it_is_withdrawn(visitors):
    position = start(2, [(3, 8), (3, 0)])
    position.act(1, GAME.parse("draft move S 2, fire SE 5, -"), 0)
    views = [update_of(GAME, position, seat)["view"] for seat in (0, 1)]
    page = await bare_page(visitors, GAME)
    await mount(page, GAME, update_of(GAME, position, None), seat=None, mode="watch")
    await page.evaluate("(views) => board.showInsight(views)", views)
    await expect(page.get_by_role("img", name="Panel II: fire SE 5")).to_be_visible()
    await expect(page.locator(".volt-leg")).to_have_count(2)
    await page.evaluate("board.showInsight(null)")
    await expect(page.locator(".volt-slot svg, .volt-leg")).to_have_count(0)
