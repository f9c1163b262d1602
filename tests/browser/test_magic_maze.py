"""Magic Maze at a live table."""

import json
import re

import msgspec
from playwright.async_api import expect

from matchlog.core import open_table
from matchlog.core.game import Sight, deal_from_seed
from matchlog.games.magic_maze import GAME
from matchlog.games.magic_maze.notation import Move, Vortex
from matchlog.games.magic_maze.terms import COLOURS
from tests.browser.magic_maze import GAME_TESTS, button_for, click_out, piece, seen_from
from tests.browser.visitors import check_accessibility, reaches

TEN_HOURS = 36_000
# Only the heroes' places and the hands are left to chance, and the planner wins from any of them.
VAULT = {
    "tiles": (GAME_TESTS / "files/vault.toml").read_text(),
    "scenario": 'side = "b"\ndeck = []\ntop = [2]',
    "sand_seconds": TEN_HOURS,
}
WIDE_MALL = {
    "scenario": 'side = "a"\ndeck = []\ntop = [6, 7, 8, 9, 2]',
    "sand_seconds": TEN_HOURS,
    "solo": "free",
}
NOTE_GLIDES = """() => {
  window.glided = [];
  addEventListener("transitionrun", ({ propertyName, target }) => {
    if (propertyName === "transform") glided.push(target.dataset.hero);
  });
}"""


class Coach:
    """Follows a match as a spectator, and says what the planner bot would do next."""

    def __init__(self, client, match_id, players, options):
        self.table = open_table(GAME, players, options)
        self._updates = client.watch(match_id, after=None)
        self._planners = [GAME.bot("planner", seat) for seat in range(players)]
        self.view = None

    async def sees_a_change(self):
        before = self.view
        while self.view is None or self.view.phase == "waiting" or self._is_like(before):
            self.view = (await anext(self._updates)).view

    def _is_like(self, view):
        progress = (self.view.moves, self.view.stolen)
        return view is not None and progress == (view.moves, view.stolen)

    def legal(self, seat):
        """As on the page, one action for each outcome; and no flip, which would leave no sand."""
        position = GAME.sample(self.table, self.view, deal_from_seed(0))
        by_outcome = {}
        for action in position.legal(seat):
            after = position.copy()
            after.act(seat, action, self.view.sand.started_ms + 1)
            if not (view := after.view(seat)).flips:
                by_outcome.setdefault((view.heroes, view.tiles, view.stolen), action)
        return list(by_outcome.values())

    def advice(self):
        for seat, planner in enumerate(self._planners):
            view = msgspec.structs.replace(self.view, seat=seat)
            legal = self.legal(seat)
            if legal and (action := planner(Sight(self.table, seat, view, legal, 0))):
                return seat, action
        raise AssertionError(f"the planner is stuck at {self.view.heroes}")


async def comes_to_rest(page):
    await expect(page.locator(".magic-maze-window")).to_have_attribute("aria-busy", "false")


def actions_sent_by(page):
    """All that a page sends after asking to watch, by request id, as it may send one again."""
    sent = {}

    def note(frame):
        request = json.loads(frame)
        if "watch" not in request:
            sent[request["act"]["requestId"]] = request["act"]["action"]

    page.on("websocket", lambda socket: socket.on("framesent", note))
    return sent


async def test_two_players_win_by_clicking_and_the_replay_is_forked(platform, visitors):
    async with platform.client() as client:
        match = await client.create_match(GAME.name, players=2, options=VAULT)
        pages = [
            await visitors.seat("Ada", match.match_id, reduced_motion="reduce"),
            await visitors.seat("보라", match.match_id, language="ko", color_scheme="dark"),
        ]
        watcher = await visitors.open(f"/m/{match.match_id}")
        await watcher.evaluate(NOTE_GLIDES)
        coach = Coach(client, match.match_id, 2, VAULT)
        await button_for(pages[0], "start").click()
        await coach.sees_a_change()
        while not coach.view.sheet:
            seat, action = coach.advice()
            await click_out(pages[seat], action)
            await coach.sees_a_change()
            if str(action) == "steal":
                await expect(watcher.locator(".magic-maze-goal")).to_contain_text("Alarm!")
                await expect(watcher.locator(".magic-maze [data-action]")).to_have_count(0)
                for page in (*pages, watcher):
                    await check_accessibility(page)

    assert coach.view.sheet.won
    for page, words in ((pages[0], "Escaped in"), (pages[1], "탈출 성공"), (watcher, "Escaped in")):
        await expect(page.locator(".result h2")).to_contain_text(words)
        await expect(page.locator(".magic-maze-gone")).to_have_count(4)
    assert set(COLOURS) & set(await watcher.evaluate("glided"))
    await seek_the_theft_and_fork(pages[0], match.match_id)


async def seek_the_theft_and_fork(page, match_id):
    goal, slider = page.locator(".magic-maze-goal"), page.get_by_role("slider", name="Timeline")
    await page.get_by_role("link", name="Replay").click()
    await expect(goal).to_contain_text("turn the sand timer")
    await slider.press("End")
    await expect(goal).to_have_text("All four got away")
    await slider.press("Home")
    # The deal, the turning of the sand timer, the theft.
    for words in ("turn the sand timer", "its own item", "Alarm!"):
        await page.get_by_role("button", name="Next key moment").click()
        await expect(goal).to_contain_text(words)
    await expect(page.locator(".magic-maze-laden:not(.magic-maze-gone)")).to_have_count(4)
    await check_accessibility(page)

    await page.get_by_role("button", name="Play on from here").click()
    await page.get_by_role("button", name="Play on", exact=True).click()
    await reaches(page, "playing")
    assert match_id not in page.url
    await expect(page.locator('.magic-maze[data-mode="play"] .magic-maze-laden')).to_have_count(4)


async def test_a_move_is_two_taps_on_a_phone(platform, visitors):
    async with platform.client() as client:
        match = await client.create_match(GAME.name, players=1, options=WIDE_MALL)
        seat = await client.join(match.match_id)
        coach = Coach(client, match.match_id, 1, WIDE_MALL)
        await seat.act("start")
        await coach.sees_a_change()
        while coach.view.deck.size:
            await seat.act(coach.advice()[1])
            await coach.sees_a_change()

        page = await visitors.open(token=client.token, phone=True)
        sent = actions_sent_by(page)
        await page.goto(f"/m/{match.match_id}")
        await reaches(page, "playing")
        meant = []
        for kind in (Move, Vortex):
            action = seen_from(coach.view, farthest(coach, kind))
            await tap_without_scrolling(page, piece(page, action.hero))
            await expect(button_for(page, action)).to_be_visible()
            size = await tap_without_scrolling(page, button_for(page, action))
            assert min(size["width"], size["height"]) >= 30
            await coach.sees_a_change()
            meant.append(str(action))
            await page.reload()

    assert list(sent.values()) == meant
    await expect(page.locator(".magic-maze-tile")).to_have_count(6)
    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    await check_accessibility(page)


def farthest(coach, kind):
    """The legal move or vortex that takes a hero the farthest."""

    def reach(action):
        if isinstance(action, Move):
            return action.distance
        at = seen_from(coach.view, action).origin
        return abs(action.target.x - at.x) + abs(action.target.y - at.y)

    return max((action for action in coach.legal(0) if isinstance(action, kind)), key=reach)


async def tap_without_scrolling(page, target):
    await comes_to_rest(page)
    box = await target.bounding_box()
    await page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    return box


async def test_only_the_signals_of_the_rules_pass_between_seats(platform, visitors):
    async with platform.client() as client:
        options = {"scenario": 2, "sand_seconds": TEN_HOURS}
        match = await client.create_match(GAME.name, players=2, options=options)
    ada = await visitors.seat("Ada", match.match_id)
    bob = await visitors.seat("<b>Bob</b>", match.match_id)
    sent = actions_sent_by(ada)
    await ada.reload()
    story = bob.locator(".story")

    await ada.locator(".chat input").fill("<i>go</i> {seat} 1")
    await ada.keyboard.press("Enter")
    await expect(story).to_contain_text("<i>go</i> {seat} 1")
    await ada.get_by_role("button", name="Hurry").click()
    await expect(story).to_contain_text("Ada gestures: Hurry")
    await ada.get_by_role("button", name="Point at a cell").click()
    await piece(ada, "green").click()
    await expect(story).to_contain_text(re.compile("Ada points at [12],[12]"))

    await button_for(ada, "start").click()
    await expect(ada.get_by_role("button", name="Hurry")).to_be_disabled()
    await expect(ada.locator(".chat input")).to_be_disabled()
    await piece(ada, "green").click()
    await expect(ada.locator(".magic-maze-picked")).to_have_attribute("data-hero", "green")
    await ada.get_by_role("button", name="Zoom in").click()
    await ada.get_by_role("button", name="Stare at <b>Bob</b>").click()
    await ada.get_by_role("button", name="Tell <b>Bob</b> to do something").click()
    await expect(bob.locator(".magic-maze-dock .magic-maze-pawn")).to_be_visible()
    await expect(story).to_contain_text("Ada stares at <b>Bob</b>")

    verbs = [action.split()[0] for action in sent.values()]
    assert verbs == ["say", "gesture", "point", "start", "stare", "nudge"]
    await expect(bob.locator(".magic-maze-picked, .magic-maze b")).to_have_count(0)
