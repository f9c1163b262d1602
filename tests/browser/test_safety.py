"""What a browser must never be sent, run, or made to do."""

import base64

from playwright.async_api import expect

from matchlog.log.audit import audit
from tests.browser.matches import MARKUP, open_maze, open_volt, place_robots
from tests.browser.visitors import OTHER_HOST, press, reaches, say, token_of
from tests.support.harness import eventually


async def overhear(page, path):
    """Returns a list that grows by every frame and every answer of the API's that a page gets."""
    heard = []

    async def note(request):
        if "/api/" in request.url:
            heard.append(await (await request.response()).text())

    page.on("websocket", lambda socket: socket.on("framereceived", lambda one: heard.append(one)))
    page.on("requestfinished", note)
    await page.goto(path)
    return heard


async def test_no_secret_reaches_a_rival_or_a_spectator(visitors, platform):
    async with platform.client("Ada") as first, platform.client("Bo") as second:
        match_id = await open_volt(first)
        ada, bo = await first.join(match_id), await second.join(match_id)
        await place_robots(ada, bo)
        pages = [await visitors.open(token=token) for token in (first.token, second.token, None)]
        heard = [await overhear(page, f"/m/{match_id}") for page in pages]
        for page in pages:
            await reaches(page, "playing")

        assert (await ada.act("draft fire NE 6, -, -")).accepted
        assert (await ada.act("program fire SW 5, -, -")).accepted
        for page in pages:
            await expect(page.locator(".seat.awaited .seat-name")).to_have_text(["Bo"])
        own, *others = ("\n".join(frames).replace("\\", "") for frames in heard)

        await bo.resign()

        async def is_released():
            return not (await first.get_match(match_id)).sealed

        await eventually(is_released, "the release")
        entries = [one.entry for one in audit(await first.export(match_id)).history.records]

    for adas in '"NE"', '"SW"', "drafted", ada.token:
        assert adas in own
        assert not any(adas in theirs for theirs in others)
    hidden = [entries[0].opened.seed, *(entry.salt for entry in entries)]
    hidden += [entry.joined.randomness for entry in entries if entry.HasField("joined")]
    for secret in hidden:
        for written in secret.hex(), base64.b64encode(secret).decode():
            assert not any(written in anyones for anyones in (own, *others))


async def test_markup_in_names_and_chat_stays_text(visitors, platform):
    async with platform.client("Bo") as client:
        match_id = await open_maze(client)
        bo = await client.join(match_id)
        page = await visitors.seat(MARKUP, match_id)
        await say(page, MARKUP)

        async def shows_as_text(selector):
            await expect(page.locator(selector).filter(has_text=MARKUP)).to_have_count(1)
            await expect(page.locator("img[src=x]")).to_have_count(0)

        for selector in ".seat-name", ".chat-line", ".account-name":
            await shows_as_text(selector)
        await page.goto("/")
        await shows_as_text(f"[data-match={match_id}]")
        await bo.resign()
        await page.goto(f"/replay/{match_id}#at=99")
        await shows_as_text(".chat-line")


async def test_the_policy_stops_a_script_that_got_into_a_page(visitors):
    visitors.tolerated = ["Content Security Policy"]
    page = await visitors.open("/")
    blocked = await page.evaluate("""new Promise((done) => {
        addEventListener("securitypolicyviolation", (event) => done(event.effectiveDirective));
        document.body.insertAdjacentHTML("beforeend", "<img src='data:,' onerror='ran = 1'>");
    })""")
    assert blocked == "script-src-attr"
    assert await page.evaluate("window.ran") is None


async def test_another_origin_cannot_act_even_with_a_seats_token(visitors, platform):
    visitors.tolerated = ["WebSocket connection to", "403", "CORS", "net::ERR_"]
    async with platform.client("Ada") as first, platform.client("Bo") as second:
        match_id = await open_volt(first)
        ada, bo = await first.join(match_id), await second.join(match_id)
        await place_robots(ada, bo)
        act = {"requestId": "r", "matchId": match_id, "seat": 0, "action": "resign"}
        attempts = """async ([origin, token, act]) => {
            const headers = { Authorization: `Bearer ${token}` };
            const request = { method: "POST", headers, body: JSON.stringify(act) };
            const posted = await fetch(`${origin}/api/v1/RulesService/Act`, request)
                .then((answer) => answer.ok, () => false);
            const socket = new WebSocket(`${origin}/api/v1/GatewayService/Play`);
            const opened = await new Promise((done) => {
                socket.onopen = () => done(true);
                socket.onerror = () => done(false);
            });
            return [posted, opened];
        }"""

        # Without the pages' own policy, which would stop it before the server was asked.
        page = await visitors.open(bypass_csp=True)
        await page.goto(f"http://{OTHER_HOST}:{platform.port}/")
        assert await page.evaluate(attempts, [visitors.origin, ada.token, act]) == [False, False]
        assert not (await first.get_match(match_id)).HasField("result")

        await page.goto("/")
        assert await page.evaluate(attempts, [visitors.origin, ada.token, act]) == [True, True]


async def test_a_sign_in_link_asks_before_it_replaces_someone(visitors, platform):
    page = await visitors.member("Ada")
    await page.goto(f"/login#{platform.organizer_token}")
    await expect(page.get_by_role("heading")).to_contain_text("Sign in as")
    assert page.url == f"{visitors.origin}/login"
    assert await token_of(page) != platform.organizer_token
    await press(page, "Sign in")
    await expect(page).to_have_url("/organizer")
