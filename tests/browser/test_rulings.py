"""What an arbiter does, as the table shows it."""

from playwright.async_api import expect

from matchlog.v1.log_pb2 import Nothing, Person, Result, Ruling, SeatPlan, Substitution
from tests.browser.visitors import press, reaches


async def test_a_table_follows_a_pause_a_substitute_and_a_ruled_result(visitors, platform):
    async with platform.organizer() as organizer:
        identity = await organizer.invite_arbiter("Ref")
        options, arbiters = {"place_seconds": 3000}, [identity.person_id]
        match = await organizer.create_match("volt", options=options, arbiters=arbiters)

    async with platform.client("Bo") as client, platform.client(token=identity.token) as arbiter:

        async def rule(**kind):
            await arbiter.rule(match.match_id, Ruling(reason="as agreed", **kind))

        await client.join(match.match_id)
        ada = await visitors.seat("Ada", match.match_id)
        await press(ada, "Call the arbiter")
        await expect(ada.locator(".story")).to_contain_text("Ada calls the arbiter")

        await rule(hold=Nothing())
        await expect(ada.locator(".turn-status")).to_contain_text("Paused by the arbiter")
        await expect(ada.locator(".line.ruling")).to_have_text("Ref pauses the match: as agreed")
        await rule(resume=Nothing())

        cy = await client.sign_up("Cy")
        await rule(substitute=Substitution(plan=SeatPlan(person=Person(person_id=cy.person_id))))
        await expect(ada.locator(".seat-name")).to_have_text(["Kept for Cy", "Ada"])
        await press(await visitors.open(f"/m/{match.match_id}", token=cy.token), "I’m ready")
        await reaches(ada, "playing")
        await expect(ada.locator(".seat-name")).to_have_text(["Cy", "Ada"])

        await rule(result=Result(places=[2, 1], scores=[0, 0]))
        await expect(ada.locator(".result h2")).to_have_text("First place: Ada")
