"""What the tests of boards share: a board with no match behind it, and its replay."""

import json

import msgspec
from playwright.async_api import expect

from matchlog.log.updates import describe
from tests.browser.visitors import check_accessibility, reaches

NAMES = ["Ada", "<b>Bo</b>", "Cy", "Di"]

_MOUNT = """async ([game, host]) => {
    const module = await import(`/games/${game}/board.js`);
    window.board?.destroy();
    const root = Object.assign(document.createElement("div"), {className: "board-root"});
    document.querySelector("main").replaceChildren(root);
    window.sent = [];
    const act = async (action) => ({accepted: !sent.push(action), reason: ""});
    window.board = module.mount(root, {options: {}, now: () => 0, act, ...host});
}"""


def plain(value):
    return json.loads(msgspec.json.encode(value))


def update_of(game, position, seat, effects=()):
    """An update as a board is given it."""
    view = plain(position.view(seat))
    names = NAMES[: len(view["seats"])]
    described = [describe(game, effect, names) for effect in effects if effect.visible_to(seat)]
    legal = [] if seat is None else position.legal(seat)
    return {
        "names": names,
        "view": view,
        "legal": [{"action": str(action)} for action in legal],
        "events": [
            {"code": event.code, "values": json.loads(event.values_json), "words": event.words}
            for event in described
        ],
    }


async def bare_page(visitors, game, **settings):
    """A page that has the game's styles, for `mount`."""
    page = await visitors.open(f"/how/{game.name}", **settings)
    await expect(page.locator(f".{game.name}-guide")).to_be_visible()
    return page


async def mount(page, game, update, *, seat, mode="play"):
    """Shows an update on a new `board`, whose actions are noted in `sent` and all refused."""
    await page.evaluate(_MOUNT, [game.name, {"mode": mode, "seat": seat}])
    await page.evaluate("(update) => board.show(update, 0)", update)


async def moves(client, match_id):
    """The spectators' updates in which the game itself moved, until it is over."""
    async for update in client.watch(match_id):
        if any(not event.code.startswith("match/") for event in update.events):
            yield update


async def open_replay(page):
    """Goes from an English table that is over to its replay. Returns the timeline's slider."""
    await page.locator(".result").get_by_role("link", name="Replay").click()
    await expect(page.locator(".verdict.passed")).to_be_visible()
    await expect(page.locator(".board-root > *")).to_be_visible()
    return page.get_by_role("slider", name="Timeline")


async def fork_here(page):
    """Plays on from the replay's entry, in seat 0 and with bots in the others."""
    await check_accessibility(page)
    await page.get_by_role("button", name="Play on from here").click()
    await page.get_by_role("dialog").get_by_role("button", name="Play on", exact=True).click()
    await reaches(page, "playing")
    await expect(page.locator(".table")).to_have_attribute("data-seat", "0")
