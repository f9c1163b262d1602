"""People at browsers, each in a context of their own."""

import json

from playwright.async_api import expect

from tests.support.harness import PATIENCE_SECONDS, ROOT

HOST, OTHER_HOST = "matchlog.test", "elsewhere.test"
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
AXE = ROOT / "node_modules/axe-core/axe.min.js"


class Visitors:
    """Use it with `async with`, which fails if any page logged an error that is not `tolerated`."""

    def __init__(self, browser, platform):
        self.origin = f"http://{HOST}:{platform.port}"
        self.tolerated = []
        self._browser, self._platform = browser, platform
        self._contexts, self._errors = [], []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        errors = [one for one in self._errors if not any(part in one for part in self.tolerated)]
        for context in self._contexts:
            await context.close()
        assert not errors, "\n".join(errors)

    async def open(self, path=None, *, token=None, phone=False, language="en", **settings):
        """A page in a fresh context. `settings` are Playwright's, such as `color_scheme`."""
        stored = [{"name": "matchlog.token", "value": json.dumps(token)}] if token else []
        usual = {
            "base_url": self.origin,
            "viewport": PHONE if phone else DESKTOP,
            "has_touch": phone,
            "locale": language,
            "storage_state": {"origins": [{"origin": self.origin, "localStorage": stored}]},
        }
        context = await self._browser.new_context(**usual | settings)
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.on("console", self._note)
        context.on("weberror", lambda thrown: self._errors.append(f"{thrown.error.stack}"))
        page = await context.new_page()
        if path:
            await page.goto(path)
            # A sign-in link moves on by itself, which would cut short whatever came next.
            await page.wait_for_url(lambda url: "/login" not in url)
            assert await page.evaluate("isSecureContext") is False
        return page

    async def member(self, name, path=None, **settings):
        """A page of someone who has given their name already."""
        async with self._platform.client() as client:
            identity = await client.sign_up(name)
        return await self.open(path, token=identity.token, **settings)

    async def organizer(self, path=None, **settings):
        return await self.open(path, token=self._platform.organizer_token, **settings)

    async def seat(self, name, match_id, **settings):
        """The page of a new player, who has taken the match's first free seat by clicking."""
        page = await self.member(name, f"/m/{match_id}", **settings)
        await page.locator(".waiting-room .button.primary").click()
        await expect(page.locator(".table[data-seat][data-update]")).to_be_visible()
        return page

    def _note(self, message):
        if message.type == "error":
            self._errors.append(f"{message.text} ({message.location['url']})")


async def reaches(page, stage):
    """Waits until a table is "waiting", "playing" or "over"."""
    await expect(page.locator(".table")).to_have_attribute("data-stage", stage)


async def token_of(page):
    return json.loads(await page.evaluate("localStorage['matchlog.token']"))


async def press(within, name):
    await within.get_by_role("button", name=name, exact=True).click()


async def say(page, line):
    await page.locator(".chat input").fill(line)
    await page.locator(".chat input").press("Enter")


async def check_accessibility(page):
    """Fails on any serious or critical finding of axe's."""
    assert AXE.exists(), "run `npm ci` to install axe"
    await page.evaluate(AXE.read_text() + ";null")
    report = await page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
    findings = [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in report["violations"]
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert not findings, "\n".join(findings)
