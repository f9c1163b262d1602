"""An organizer imports a roster on a phone."""

from playwright.async_api import expect

from tests.browser.organizing import confirm, dialog, next_step
from tests.browser.visitors import check_accessibility
from tests.libs.tournament.test_rosters import workbook
from tests.services.matchmaking.tournaments.drivers import hosted, people


async def test_columns_are_chosen_after_a_refusal_and_only_the_new_enter(platform, visitors):
    content = workbook(
        Desk="Name\nEve Stone", March="Eka,Toka,Nro\nAna,Reed,1\nBo,Marsh,2\nCy,Okoro,3"
    )
    async with hosted(platform, people("Ana Reed")) as event:
        page = await visitors.organizer(f"/t/{event.id}/run", phone=True)
        await next_step(page, "Import a roster")
        form, preview = dialog(page), page.locator(".preview")
        file = {"name": "list.xlsx", "mimeType": "application/zip", "buffer": content}
        await form.locator("input[type=file]").set_input_files(file)
        await form.get_by_text("Sheet: Desk · Name: Name").click()
        await form.locator("select[name=sheet]").select_option("March")
        await expect(preview).to_contain_text("choose the column")

        await form.locator("select[name=name]").select_option("A")
        await preview.get_by_label("enter Cy").uncheck()
        await form.locator("select[name='family name']").select_option("B")
        await expect(preview.locator("tbody tr").last).to_have_text("Known2Ana Reed")
        await expect(preview).to_contain_text("1 new to enter · 1 known already · 1 left out")
        await check_accessibility(page)
        await confirm(page, "Enter these players")
        players = (await event.report())["players"]
        assert [player["name"] for player in players] == ["Ana Reed", "Bo Marsh"]
