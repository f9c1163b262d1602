"""From the lobby to a table, and on to a rematch."""

import json
import os
import re
from pathlib import Path

import pytest
import segno
from google.protobuf.json_format import ParseDict
from playwright.async_api import expect

from matchlog.log.signing import verify
from matchlog.v1.log_pb2 import Receipt, Signed
from tests.browser.visitors import Visitors, check_accessibility, press, reaches
from tests.support.harness import ROOT, Platform

PUBLIC_URL = "http://venue.test:7447"


def match_id_of(page):
    return page.url.rpartition("/")[2]


async def give_name(page, name):
    await page.get_by_label("Your name").fill(name)
    await press(page, "Continue")


async def test_a_newcomer_plays_a_bot_after_two_clicks_and_a_name(page):
    await page.goto("/")
    await press(page.locator("[data-game=volt]"), "Play against a bot")
    await give_name(page, "   ")
    await expect(page.locator(".problem")).to_contain_text("1 to 40 characters")
    await give_name(page, "Ada")
    await reaches(page, "playing")
    await expect(page.locator(".seat-name")).to_have_text(["Ada", "Bot 1"])
    match_id = match_id_of(page)

    await page.goto("/")
    await page.locator(f"[data-match={match_id}]").get_by_role("link", name="Return").click()
    await expect(page.locator(".table")).to_have_attribute("data-seat", "0")


async def test_friends_meet_by_link_and_go_on_to_a_rematch(visitors, platform):
    ada = await visitors.member("Ada", "/")
    await press(ada.locator("[data-game=volt]"), "Set up a table")
    await ada.locator(".option-fields input[type=number]").first.fill("7")
    await press(ada, "Open the table")
    link = await ada.get_by_label("Link", exact=True).input_value()
    match_id = match_id_of(ada)
    async with platform.client() as client:
        assert json.loads((await client.get_match(match_id)).options_json)["points_to_win"] == 7

    watcher, bo = await visitors.open(link), await visitors.open(link, phone=True)
    await press(bo, "I’m ready")
    await give_name(bo, "Bo")
    await reaches(watcher, "playing")
    await expect(watcher.locator(".watching")).to_have_text("Watching live")
    await expect(watcher.get_by_role("button", name="Resign")).to_have_count(0)

    await press(bo, "Resign")
    await press(bo.get_by_role("dialog"), "Resign")
    for page in ada, bo, watcher:
        await expect(page.locator(".result h2")).to_contain_text("Ada")
    await check_accessibility(bo)

    async with bo.expect_download() as saving:
        await press(bo, "Save my signed receipts")
    saved = json.loads(Path(await (await saving.value).path()).read_text())["receipts"]
    actions = [verify(ParseDict(one, Signed()), Receipt).action for one in saved]
    assert re.fullmatch("join [0-9a-f]{64}", actions[0])
    assert actions[0] != "join " + "0" * 64
    assert "resign" in actions

    await press(ada, "Rematch")
    await press(bo, "Join the rematch")
    for page in ada, bo:
        await reaches(page, "playing")
    assert match_id_of(ada) == match_id_of(bo) != match_id


async def test_a_bad_file_is_named_and_the_form_keeps_what_was_typed(visitors, platform):
    page = await visitors.member("Ada", "/")
    await press(page.locator("[data-game=volt]"), "Set up a table")
    await page.get_by_label("Player 2").select_option("random")
    await page.get_by_text("More options").click()
    upload = page.locator("input[type=file]")
    await upload.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"\x89PNG"})
    await press(page, "Open the table")
    await expect(page.locator(".problem")).to_contain_text("a.png is not a text file")

    await upload.set_input_files(ROOT / "tests/libs/games/volt/scripts/small-board.txt")
    await press(page, "Open the table")
    await reaches(page, "playing")
    async with platform.client() as client:
        match = await client.get_match(match_id_of(page))
    assert match.seats[1].plan.bot == "random"
    assert len(json.loads(match.options_json)["board"].splitlines()) < 9


@pytest.fixture
def venue(tmp_path):
    """A platform with a public URL, and with the example game, which has no board."""
    record = tmp_path / "bluff-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: bluff\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[matchlog.games]\nbluff = bluff:GAME\n")
    path = os.pathsep.join([str(tmp_path), str(ROOT / "docs/examples/bluff")])
    with Platform(tmp_path, "--public-url", PUBLIC_URL, PYTHONPATH=path) as running:
        yield running


async def test_a_game_without_a_board_is_shared_by_the_public_url_and_played(browser, venue):
    async with Visitors(browser, venue) as visitors:
        ada = await visitors.member("Ada", "/")
        await press(ada.locator("[data-game=bluff]"), "Set up a table")
        await ada.get_by_text("More options").click()
        await ada.locator("input[type=number]").fill("600")
        await press(ada, "Open the table")
        link = await ada.get_by_label("Link", exact=True).input_value()
        assert link == f"{PUBLIC_URL}/m/{match_id_of(ada)}"
        drawn = re.findall(r"M(\d+) (\d+)", await ada.locator(".qr-code path").get_attribute("d"))
        rows = enumerate(segno.make_qr(link).matrix)
        assert drawn == [(str(x), str(y)) for y, row in rows for x, dark in enumerate(row) if dark]

        bo = await visitors.seat("Bo", match_id_of(ada))
        await press(ada, "bid 3")
        await bo.get_by_label("Or type an action").fill("bid 2")
        await press(bo, "Send")
        await expect(bo.locator(".toast")).to_contain_text("a bid must be over 3")
        await check_accessibility(bo)
        await press(bo, "doubt")
        await expect(ada.locator(".result h2")).to_have_text("First place: Ada")
