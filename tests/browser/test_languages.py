"""The server's text in the page's language, and a language that is only catalogue files."""

import json
import re

from playwright.async_api import expect

from matchlog.core.wording import Catalogue, as_data
from matchlog_services.gateway.pages import PAGES
from tests.browser.matches import MARKUP, open_volt
from tests.browser.visitors import check_accessibility, press, reaches

HANGUL = re.compile("[가-힣]")

# Only a part of the words, so that the rest must fall back on English.
FRENCH_PAGES = """export default {
    list: (items) => new Intl.ListFormat("fr").format(items),
    lobby: { title: "Choisissez un jeu", players: (least, most) => `de ${least} à ${most}` },
};"""
FRENCH_SERVER = {
    "row": "ligne {row} : {cause}",
    "twice": "{names} en double",
    "either": "{names: ou }",
}


async def open_with_french(visitors, path, **settings):
    """A page whose server has a folder for French, and its line in the list of languages."""
    listed = (PAGES / "locales/languages.js").read_text().replace("};", 'fr: "Français" };')
    files = {
        "languages.js": listed,
        "fr/pages.js": FRENCH_PAGES,
        "fr.json": json.dumps(FRENCH_SERVER),
    }
    visitors.tolerated.append("/locales/fr")  # The files that it lacks are not found.
    page = await visitors.member("Ada", **settings)

    async def serve(route):
        name = route.request.url.partition("/locales/")[2]
        kind = "text/javascript" if name.endswith(".js") else "application/json"
        await route.fulfill(body=files[name], content_type=kind)

    for name in files:
        await page.route(f"**/locales/{name}", serve)
    await page.goto(path)
    return page


async def test_a_new_language_needs_only_its_catalogues(visitors):
    page = await open_with_french(visitors, "/", phone=True)
    await page.get_by_label("Language").select_option(label="Français")
    await expect(page.locator("h1")).to_have_text("Choisissez un jeu")
    await expect(page.locator("html")).to_have_attribute("lang", "fr")
    volt = page.locator("[data-game=volt]")
    await expect(volt).to_contain_text("de 2 à 4")
    await check_accessibility(page)
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    await press(volt, "Play against a bot")
    await reaches(page, "playing")
    await expect(page.locator(".board-root")).to_contain_text("Tap a lit start space")


async def test_a_coded_text_is_filled_in_once_or_left_in_english(visitors, tmp_path):
    page = await open_with_french(visitors, "/", language="fr-CA")
    english = dict.fromkeys(FRENCH_SERVER, "in English") | {"new": "it is {age} days old"}
    (tmp_path / "en.json").write_text(json.dumps(english))
    coded = Catalogue(tmp_path / "en.json").coded
    names = ["Tom and {row}", "$& Jerry", MARKUP]
    twice = coded("twice", names=names)
    untranslated = coded("new", age=2)
    texts = [
        coded("row", row=0, cause=twice),
        coded("row", row=7, cause=untranslated),
        coded("either", names=["Ada", untranslated]),
    ]
    localize = """async (texts) => {
        const { localize } = await import("/static/lib/language.js");
        return texts.map((one) => localize(one));
    }"""
    assert await page.evaluate(localize, as_data(texts)) == [
        f"ligne 0 : Tom and {{row}}, $& Jerry et {MARKUP} en double",
        "ligne 7 : it is 2 days old",
        "Ada ou it is 2 days old",
    ]


async def test_only_the_pages_language_and_english_are_downloaded(visitors):
    page = await open_with_french(visitors, "/", language="fr")
    await expect(page.locator("[data-game=volt]")).to_be_visible()
    loaded = await page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    assert set(re.findall(r"/locales/(\w+)(?:/|\.json)", " ".join(loaded))) == {"en", "fr"}


async def test_an_error_is_put_into_korean_by_the_games_catalogue(visitors):
    page = await visitors.member("Ada", "/", language="ko")
    await press(page.locator("[data-game=volt]"), "테이블 만들기")
    await page.get_by_text("추가 설정").click()
    board = {"name": "board.txt", "mimeType": "text/plain", "buffer": b"?"}
    await page.locator("input[type=file]").set_input_files(board)
    await press(page, "테이블 열기")
    await expect(page.locator(".problem")).to_contain_text(HANGUL)


async def test_a_calls_error_is_in_korean(visitors):
    page = await visitors.open("/m/volt-aaaaaaaaaaaa", language="ko")
    await expect(page.locator(".notice p")).to_contain_text(HANGUL)

    await page.goto("/")
    await press(page.locator("[data-game=volt]"), "봇과 대결하기")
    await page.get_by_role("textbox").fill("   ")
    await press(page, "계속")
    await expect(page.locator(".problem")).to_contain_text(HANGUL)


async def test_a_streams_error_and_a_failed_action_are_in_korean(visitors, platform):
    async with platform.client() as client:
        match_id = await open_volt(client)
    page = await visitors.open("/", language="ko")
    messages = await page.evaluate(
        """async (matchId) => {
            const { MatchStream } = await import("/static/lib/stream.js");
            const failure = await new Promise((onFailure) => {
                new MatchStream({ matchId: "volt-aaaaaaaaaaaa" }, { onFailure });
            });
            const spectator = new MatchStream({ matchId }, {});
            return [failure.message, (await spectator.act("resign")).reason];
        }""",
        match_id,
    )
    assert all(map(HANGUL.search, messages)), messages


async def test_a_language_in_the_address_carries_on_to_the_next_page(visitors):
    page = await visitors.member("Ada", "/?lang=ko")
    await page.goto("/tournaments")
    await expect(page.locator("html")).to_have_attribute("lang", "ko")


async def test_the_story_leaves_the_first_letter_of_a_name_alone(visitors):
    page = await visitors.member("de Vries", "/")
    await press(page.locator("[data-game=volt]"), "Play against a bot")
    await expect(page.locator(".line", has_text="de Vries takes a seat")).to_be_attached()
    shown = await page.evaluate("document.body.innerText")
    assert ("de Vries takes" in shown, "De Vries" in shown) == (True, False)
