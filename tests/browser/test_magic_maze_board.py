"""Magic Maze's board by itself: its buttons, keys and camera."""

import json

import msgspec
import pytest
from playwright.async_api import expect

from matchlog.core.facts import Refusal
from matchlog.games.magic_maze import GAME
from matchlog.script.reader import read_script
from tests.browser.magic_maze import GAME_TESTS, click_out, seen_from


class StandaloneBoard:
    """The board alone on a page, over the real rules. A server would not take a script's setup."""

    MOUNT = """async () => {
      const { loadGame } = await import("/static/lib/games.js");
      const root = document.createElement("div");
      root.className = "board-root";
      document.body.replaceChildren(root);
      const act = async (action) => {
        const update = await window.judge(action);
        if (update) setTimeout(() => window.board.show(update, 1));
        return { accepted: update !== null, reason: "" };
      };
      const host = { mode: "play", seat: 0, options: {}, now: () => 0, act };
      window.board = (await loadGame("magic-maze")).mount(root, host);
    }"""

    def __init__(self, page, script_name):
        self.page = page
        self.script = read_script(GAME_TESTS / f"scripts/{script_name}.toml")
        self.position = GAME.start(self.script.table, self.script.deal, self.script.setup)[0]
        self.sent, self.now_ms = [], 0

    async def open(self):
        await self.page.goto(f"/how/{GAME.name}")
        await expect(self.page.locator(".magic-maze-guide")).to_be_visible()
        await self.page.expose_function("judge", self._judge)
        await self.page.evaluate(self.MOUNT)
        await self.page.evaluate("(update) => window.board.show(update, 0)", self._update())
        return self

    async def has_answered(self, count):
        await expect(self.page.locator(".magic-maze")).to_have_attribute("data-update", str(count))

    def _judge(self, text):
        self.sent.append(text)
        outcome = self.position.act(0, GAME.parse(text), self.now_ms)
        return None if isinstance(outcome, Refusal) else self._update()

    def _update(self):
        return {
            "number": len(self.sent),
            "names": ["Ada"],
            "events": [],
            "view": json.loads(msgspec.json.encode(self.position.view(0))),
            "legal": [{"action": str(action)} for action in self.position.legal(0)],
        }


@pytest.mark.parametrize("name", ["solo-pile", "scenario-11-remodel", "scenario-13-two-malls"])
async def test_a_script_can_be_clicked_out(visitors, name):
    standalone = await StandaloneBoard(await visitors.open(reduced_motion="reduce"), name).open()
    meant = []
    for line in standalone.script.lines:
        action, standalone.now_ms = GAME.parse(line.action), line.time_ms
        refused = isinstance(standalone.position.copy().act(0, action, line.time_ms), Refusal)
        if refused or GAME.is_chatter(action):
            continue
        action = seen_from(standalone.position.view(0), action)
        meant.append(str(action))
        await click_out(standalone.page, action)
        await standalone.has_answered(len(meant))

    assert standalone.sent == meant
    tiles = standalone.position.view(0).tiles
    await expect(standalone.page.locator(".magic-maze-tile")).to_have_count(len(tiles))


async def test_keys_pressed_ahead_of_the_answers_each_start_where_the_last_ended(page):
    standalone = await StandaloneBoard(page, "escalator").open()
    await page.keyboard.press("t")
    await standalone.has_answered(1)
    await page.evaluate(
        """() => {
          for (const code of ["Digit4", "ArrowDown", "KeyD", "KeyR"]) {
            document.body.dispatchEvent(new KeyboardEvent("keydown", { code, bubbles: true }));
          }
        }"""
    )
    await standalone.has_answered(4)
    for key in ("2", "v", "Enter"):
        await page.keyboard.press(key)
    await standalone.has_answered(5)
    await page.keyboard.press("Shift+ArrowRight")
    await standalone.has_answered(6)

    assert standalone.sent[1:] == [
        "move orange S 1 from 2,2",
        "move orange E 1 from 2,3",
        "escalator orange from 3,3",
        "vortex purple 0,3 from 2,1",
        "move purple E 3 from 0,3",
    ]


async def test_the_mall_stays_in_view_until_the_player_takes_over(visitors):
    page = await visitors.open(has_touch=True, reduced_motion="reduce")
    standalone = await StandaloneBoard(page, "scenario-05-mage").open()
    start_tile = page.locator(".magic-maze-floor").first
    window = await page.locator(".magic-maze-window").bounding_box()
    x, y = window["x"] + 200, window["y"] + 200

    async def play(*actions):
        for text in actions:
            count = len(standalone.sent)
            await click_out(page, seen_from(standalone.position.view(0), GAME.parse(text)))
            await standalone.has_answered(count + 1)
        return await start_tile.bounding_box()

    alone = await play("start", "move purple E 1")
    framed = await play("explore at 2,0")
    assert framed["y"] > alone["y"]

    await page.mouse.move(x, y)
    await page.mouse.down()
    await page.mouse.move(x + 60, y + 30, steps=3)
    await page.mouse.up()
    dragged = await start_tile.bounding_box()
    assert dragged == pytest.approx(framed | {"x": framed["x"] + 60, "y": framed["y"] + 30})
    assert await play("explore at 0,1") == dragged

    async def grows(gesture):
        before = await start_tile.bounding_box()
        await gesture
        # Wheel and touch events reach the page with its next frame.
        await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        return (await start_tile.bounding_box())["width"] / before["width"]

    async def pinch():
        screen = await page.context.new_cdp_session(page)
        for phase, apart in (("touchStart", 200), ("touchMove", 150), ("touchMove", 100)):
            fingers = [{"x": x, "y": y, "id": 0}, {"x": x + apart, "y": y, "id": 1}]
            await screen.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": fingers})
        await screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    assert await grows(pinch()) == pytest.approx(0.5, rel=0.01)
    assert await grows(page.keyboard.press("Minus")) < 1
    await page.mouse.move(x, y)
    assert await grows(page.mouse.wheel(0, -100)) > 1
    await page.keyboard.press("0")
    assert (await start_tile.bounding_box())["width"] == pytest.approx(framed["width"], rel=0.2)
