"""The organizer's clicks that the tests of tournaments share."""

import re

from playwright.async_api import expect

from tests.browser.visitors import check_accessibility, press


def dialog(page):
    """The one on top."""
    return page.locator("dialog[open]").last


async def confirm(page, label="Confirm"):
    await press(dialog(page), label)
    await expect(page.locator("dialog[open]")).to_have_count(0)


async def choose(page, choice, reason=None):
    await dialog(page).get_by_role("radio", name=choice, exact=True).check()
    if reason:
        await dialog(page).get_by_label("Reason").fill(reason)


async def next_step(page, label):
    """Presses the button that the page puts forward, once it has this label."""
    offered = page.locator(".next-step .primary")
    await expect(offered).to_have_text(label)
    await offered.click()


async def turn_to(page, tab):
    await press(page.locator(".tabs"), tab)


def table_card(page, number):
    return page.locator(f".table-card[data-table='{number}']:visible")


async def create(page, game, fields):
    """Fills in the form on the list's page, by labels. Returns the tournament's id."""
    await press(page, "New tournament")
    await dialog(page).get_by_role("combobox").first.select_option(game)
    await dialog(page).get_by_text("More settings").click()
    for label, value in fields.items():
        control = dialog(page).get_by_label(label, exact=True)
        await (control.check() if value is True else control.fill(value))
    await check_accessibility(page)
    await press(dialog(page), "Create")
    await page.wait_for_url("**/run")
    return re.search(r"/t/(\w+)/run", page.url)[1]


async def import_roster(page, content, players):
    await next_step(page, "Import a roster")
    roster = {"name": "roster.csv", "mimeType": "text/csv", "buffer": content}
    await dialog(page).locator("input[type=file]").set_input_files(roster)
    await expect(page.locator(".preview tbody tr")).to_have_count(players)
    await check_accessibility(page)


async def print_cards(page):
    """Returns the link in each card's code, by name."""
    await next_step(page, "Print the cards")
    await expect(page.get_by_role("button", name="Print", exact=True)).to_be_enabled()
    await check_accessibility(page)
    links = await page.locator(".player-card").evaluate_all(
        "cards => cards.map(card => [card.querySelector('h2').textContent, card.dataset.link])"
    )
    await page.get_by_role("link", name="Back to the tournament").click()
    return dict(links)


async def scan(visitors, link, **settings):
    """Opens a QR code's link on a new device. The page may go on to another at any moment."""
    page = await visitors.open(**settings)
    await page.goto(re.sub(r"^http://[^/]+", "", link), wait_until="commit")
    return page


async def export(page, kind):
    await next_step(page, "Export the results")
    async with page.expect_download() as saving:
        await press(dialog(page), kind)
    await page.keyboard.press("Escape")
    return (await (await saving.value).path()).read_bytes()


async def fits_its_screen(page):
    return await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
