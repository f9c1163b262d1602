"""Real Chromium, on an origin that is not a secure context. Run `npm ci` first, for axe."""

import os
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.browser.visitors import HOST, OTHER_HOST, Visitors
from tests.support.harness import PATIENCE_SECONDS

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture
async def browser():
    chromium = os.environ.get("MATCHLOG_CHROMIUM") or shutil.which("chromium")
    assert chromium, "install Chromium, or set MATCHLOG_CHROMIUM to its path"
    names = f"MAP {HOST} 127.0.0.1, MAP {OTHER_HOST} 127.0.0.1, MAP * ~NOTFOUND"
    flags = ["--disable-gpu", "--disable-quic", "--no-proxy-server"]
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(
            executable_path=chromium, args=[*flags, f"--host-resolver-rules={names}"]
        )
        yield launched
        await launched.close()


@pytest.fixture
async def visitors(browser, platform):
    """Opens pages on the shared platform. A console error in any of them fails the test."""
    async with Visitors(browser, platform) as opened:
        yield opened


@pytest.fixture
async def page(visitors):
    """A blank page, whose `goto` takes a path."""
    return await visitors.open()
