"""From finding a match to the leaderboard, and on to another device."""

import re

from playwright.async_api import expect

from tests.browser.visitors import check_accessibility, press, reaches
from tests.support.people import People, rated_as, tally

NAME = "<b>Ada</b> & co"


async def path_of_link(within, start):
    link = await within.locator(".copyable input").input_value()
    return link[link.index(start) :]


async def test_friends_find_a_match_are_rated_and_move_to_another_device(visitors, platform):
    async with People(platform) as people:
        clients = [await people.new(name) for name in (NAME, "보라")]
        ada = await visitors.open("/find", token=clients[0].token)
        await ada.get_by_label("Who comes").select_option("2")
        await check_accessibility(ada)
        await press(ada, "Find a match")
        invitation = await path_of_link(ada, "/find#")
        await check_accessibility(ada)

        korean_phone = {"phone": True, "language": "ko", "color_scheme": "dark"}
        bora = await visitors.open(invitation, token=clients[1].token, **korean_phone)
        await press(bora, "파티에 참가")
        await expect(bora.locator(".ticket-company")).to_contain_text(NAME)
        await press(ada, "I’m ready")
        await press(bora, "준비 완료")
        await reaches(ada, "playing")
        await (await clients[1].join(ada.url.rpartition("/")[2])).resign()
        await rated_as(tally(clients))

    await bora.goto("/ratings")
    await expect(bora.locator(".leaderboard .own")).to_contain_text("보라")
    await check_accessibility(bora)
    assert await bora.evaluate("document.documentElement.scrollWidth <= innerWidth")
    await bora.get_by_role("link", name=NAME).click()
    await expect(bora.locator("h1")).to_have_text(NAME)
    await expect(bora.locator("[data-match]")).to_contain_text(f"{NAME} 승리")
    await expect(bora.locator(".profile-head button")).to_have_count(0)

    await ada.goto("/me")
    await expect(ada.locator(".rating-card")).to_contain_text("1 match")
    await check_accessibility(ada)
    await press(ada, "Use another device")
    await expect(ada.locator("dialog .qr-code")).to_be_visible()
    sign_in = await path_of_link(ada.locator("dialog"), "/login#")
    other_device = await visitors.open(sign_in, phone=True)
    await expect(other_device.locator(".account-name")).to_have_text(NAME)
    assert await other_device.evaluate("document.documentElement.scrollWidth <= innerWidth")

    await other_device.goto("/find")
    await other_device.get_by_label("Players").select_option("4")
    await press(other_device, "Find a match")
    await press(other_device, "Leave the queue")
    await press(other_device, "Find a match")
    await expect(other_device.locator(".ticket")).to_be_visible()
    await other_device.reload()
    await press(other_device, "Fill up with bots")
    await expect(other_device).to_have_url(re.compile("/m/volt-"))
    await reaches(other_device, "playing")
