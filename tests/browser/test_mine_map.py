"""Mine Map's board, in Chromium."""

import re
from random import Random

from playwright.async_api import expect

from matchlog.core import open_table
from matchlog.games.mine_map import GAME
from matchlog.games.mine_map import notation as n
from matchlog.games.mine_map.cards import BONUSES, GEM_NAMES, SUPPORT_FACES
from tests.browser.boards import (
    NAMES,
    bare_page,
    fork_here,
    mount,
    moves,
    open_replay,
    update_of,
)
from tests.browser.visitors import check_accessibility
from tests.libs.games.mine_map.tables import random_positions

OFFERED = ".mine-map [data-offered]"
FINISHING = ".mine-map-buttons .button:not([data-id=cancel])"

# Tries every series of taps that the page offers, and gives the actions that they sent.
EXPLORE = """async ([offered, finishing]) => {
    const ids = (selector) => [...document.querySelectorAll(selector)].map((one) => one.dataset.id);
    async function explore(taps) {
        const before = sent.length;
        document.querySelector("[data-id=cancel]")?.click();
        for (const id of taps) document.querySelector(`[data-id="${id}"]`).click();
        await new Promise(queueMicrotask);
        await new Promise(queueMicrotask);
        if (sent.length > before) return;
        for (const id of new Set(ids(`${offered}, ${finishing}`))) await explore([...taps, id]);
    }
    await explore([]);
    return sent;
}"""


def outcome(action):
    """Which of two like gems is sold makes no difference, nor does the order of a pair."""
    if isinstance(action, n.Dig):
        sold = sorted(pick.gem for pick in action.picks if pick.sell)
        return str((sorted((pick.card, pick.gem) for pick in action.picks), sold))
    return str(action)


def start(players, setup):
    return GAME.start(open_table(GAME, players, {}), bytes(32), setup)[0]


async def take_any_action(page, random):
    """Digs if that is possible, and otherwise answers whatever is asked."""
    table = page.locator(".table")
    shown = await table.get_attribute("data-update")
    for selector in (f"{FINISHING}.primary", ".mine-map-gem[data-offered]", OFFERED):
        if choices := await page.locator(selector).all():
            await random.choice(choices).click()
            break
    waiting = page.locator(".mine-map[aria-busy=false]:has([data-id=cancel])")
    moved_on = page.locator(f".table:not([data-update='{shown}'])")
    await expect(waiting.or_(moved_on).first).to_be_visible()
    if await waiting.count():
        await take_any_action(page, random)


async def test_two_people_play_to_the_end_and_fork_the_replay(platform, visitors):
    random = Random(3)
    async with platform.client() as client:
        options = {"max_rounds": 5, "refill": "one"}
        match = await client.create_match("mine-map", players=2, options=options)
        ada = await visitors.seat("Ada", match.match_id)
        bora = await visitors.seat(
            "보라", match.match_id, phone=True, language="ko", color_scheme="dark"
        )
        watcher = await visitors.open(f"/m/{match.match_id}")
        checked = set()
        async for update in moves(client, match.match_id):
            view = update.view
            if view.decider is None:
                continue
            page = (ada, bora)[view.decider]
            await expect(watcher.locator(".mine-map-cell.placed")).to_have_count(len(view.map))
            await expect(page.locator(".mine-map[aria-busy=false] .asking")).to_be_visible()
            if view.round > 2 and page not in checked:
                await check_accessibility(page)
                checked.add(page)
            await take_any_action(page, random)

    score = len(view.map)
    assert (view.ending, score > 0) == ("rounds-used-up", True)
    await expect(bora.locator(".result h2")).to_contain_text(f"30장 중 {score}장")
    for page in (ada, watcher):
        await expect(page.locator(".result h2")).to_contain_text(f"{score} of 30 cards")
    await check_accessibility(watcher)

    timeline = await open_replay(ada)
    await timeline.press("End")
    await expect(ada.locator(".mine-map-cell.placed")).to_have_count(score)
    await ada.locator(".story .line", has_text="Round 1").first.click()
    await expect(ada.locator(".mine-map-cell.placed")).to_have_count(0)
    await fork_here(ada)
    await ada.locator(".mine-map-gem[data-offered]").first.press("Enter")
    await expect(ada.locator(".mine-map-hand.own")).to_contain_text("Ada digs")


def one_position_for_each_kind_of_choice():
    """For each question and each form of action, the first position that has it and few others."""
    seen = set()
    for _, position in random_positions(range(400)):
        view = position.view(None)
        legal = [] if view.decider is None else position.legal(view.decider)
        asking = (view.pending[-1].source, view.pending[-1].stage) if view.pending else None
        forms = {(asking, re.sub("|".join([r"\d+", *GEM_NAMES]), "", str(one))) for one in legal}
        forms = {(asked, re.sub(r"(buy|choose) [a-z-]+$", r"\1", form)) for asked, form in forms}
        if len(legal) <= 24 and forms - seen and not any("split" in form for _, form in forms):
            seen |= forms
            yield position, view.decider, legal


async def test_taps_reach_every_legal_action_and_no_other(visitors):
    page = await bare_page(visitors, GAME)
    kinds = set()
    for position, seat, legal in one_position_for_each_kind_of_choice():
        await mount(page, GAME, update_of(GAME, position, seat), seat=seat)
        sent = [GAME.parse(text) for text in await page.evaluate(EXPLORE, [OFFERED, FINISHING])]
        assert set(sent) <= set(legal)
        assert set(map(outcome, sent)) == set(map(outcome, legal))
        kinds |= set(map(type, sent))
    assert kinds == set(n.Action.__args__) - {n.ChooseSplit}


async def test_sliders_share_a_payment_within_each_purse(visitors):
    seats = [{"money": money} for money in (3, 20, 6)]
    position = start(3, {"row": [{"card": 21, "gems": ["ruby"]}], "seats": seats})
    position.act(0, GAME.parse("dig 21 ruby"), 0)
    page = await bare_page(visitors, GAME, phone=True)
    await mount(page, GAME, update_of(GAME, position, 0), seat=0)
    await check_accessibility(page)

    confirm = page.get_by_role("button", name="Confirm")
    await confirm.click()
    await page.get_by_role("slider", name=NAMES[2]).fill("1")
    await page.get_by_role("slider", name=NAMES[0]).fill("15")
    await confirm.click()
    await page.get_by_role("button", name="No, thanks").click()
    assert await page.evaluate("sent") == ["choose split 3 6 6", "choose split 3 11 1", "skip"]


async def test_reading_a_card_never_plays_it_and_escape_takes_a_tap_back(visitors):
    seats = [{"support": ["thief", "super-pickaxe"]}]
    position = start(1, {"row": [{"card": 1, "gems": ["ruby", "ruby"]}], "seats": seats})
    page = await bare_page(visitors, GAME)
    await mount(page, GAME, update_of(GAME, position, 0), seat=0)
    prompt = page.locator(".mine-map-prompt")

    await page.get_by_role("button", name="Card 9, not placed yet").click()
    await expect(prompt).to_contain_text(BONUSES[9].text)
    await page.get_by_role("button", name="Thief", exact=True).click()
    await expect(prompt).to_contain_text(SUPPORT_FACES["thief"].text)
    await page.keyboard.press("Escape")
    rubies = page.get_by_role("button", name="Ruby on card 1", exact=True)
    await rubies.first.press("Enter")
    await expect(rubies.first).to_be_focused()
    assert await page.evaluate("sent") == []
    await rubies.last.click()
    assert await page.evaluate("sent") == ["dig 1 ruby, 1 ruby"]
