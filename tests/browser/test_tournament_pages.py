"""What can go wrong during an event, and what players and the public see of it."""

from playwright.async_api import expect

from tests.browser.matches import MARKUP
from tests.browser.organizing import (
    choose,
    confirm,
    dialog,
    fits_its_screen,
    next_step,
    print_cards,
    scan,
    table_card,
    turn_to,
)
from tests.browser.visitors import check_accessibility, press, reaches
from tests.services.matchmaking.tournaments.drivers import hosted, people

HOUR_MS = 3_600_000


async def test_a_player_is_led_from_the_sign_up_link_to_each_table(platform, visitors):
    settings = {"rounds": 2, "check_in": True, "round_limit_ms": HOUR_MS, "name": "금요일 대회"}
    async with hosted(platform, people(MARKUP), **settings) as event:
        page = await visitors.organizer(f"/t/{event.id}/run")
        await press(page.locator(".next-step"), "Sign-up link")
        link = await dialog(page).get_by_role("textbox").input_value()
        await page.keyboard.press("Escape")
        mina = await scan(visitors, link, phone=True, language="ko")
        await mina.get_by_label("이름").fill("민아")
        await check_accessibility(mina)
        await press(mina, "참가하기")
        await press(mina, "체크인")
        await expect(mina.locator(".situation h2")).to_have_text("참가가 확정되었습니다")

        cards = await print_cards(page)
        rival = await scan(visitors, cards[MARKUP], phone=True)
        await press(rival, "Check in")
        await expect(rival.locator(".situation h2")).to_have_text("You are in")
        await rival.close()
        await next_step(page, "Pair round 1")
        await next_step(page, "Start round 1")
        await press(page, "Announce")
        await dialog(page).get_by_label("Message").fill("Pizza is here")
        await confirm(page, "Announce")
        await expect(mina.locator(".situation")).to_contain_text(f"상대: {MARKUP}")
        await expect(mina.locator(".announcement")).to_contain_text("Pizza is here")
        await check_accessibility(mina)
        assert await fits_its_screen(mina)
        await press(mina, "내 자리에 앉기")
        await reaches(mina, "waiting")

        await press(page, "Pause all")
        await expect(mina.locator(".round-clock")).to_have_attribute("data-state", "paused")
        await press(page, "Add time to all")
        await dialog(page).get_by_label("Minutes").fill("30")
        await confirm(page)
        await expect(mina.locator(".round-clock strong")).to_contain_text("1:2")
        await next_step(page, "Resume all")
        await press(mina, "심판 호출")
        await expect(table_card(page, 1)).to_contain_text("Calls the arbiter")
        await check_accessibility(page)
        await check_accessibility(mina)
        await press(page.locator(".reminders"), "Desk")
        await choose(page, "Answer the call", "We wait five minutes")
        await confirm(page)
        await expect(mina.get_by_role("button", name="심판 호출")).to_be_enabled()
        await expect(mina.locator(".table-strip")).to_contain_text("We wait five minutes")
        await press(table_card(page, 1), "Forfeit")
        await expect(dialog(page).get_by_label(f"{MARKUP} (not seated)")).to_be_checked()
        await confirm(page)

        await reaches(mina, "over")
        await expect(mina.locator(".result h2")).to_have_text("몰수승을 거두었습니다")
        await expect(mina.locator(".line.ruling").last).to_contain_text("대회 진행, ")
        await mina.get_by_role("link", name="내 대회 페이지").click()
        await expect(mina.locator(".own-call")).to_contain_text("호출에 답변이 왔습니다")
        await expect(mina.locator(".own-standing")).to_contain_text("1위 / 2 · 승점 1")
        await next_step(page, "Pair round 2")
        await expect(page.locator(".proposal")).to_be_visible()
        await next_step(page, "Start round 2")
        await expect(mina.locator(".situation")).to_contain_text("2라운드")
        await press(mina, "기권")
        await confirm(mina, "기권")
        await expect(page.locator(".next-step")).to_contain_text("The tournament is over")


async def test_a_swap_a_correction_under_later_play_and_a_disqualification(platform, visitors):
    players = people("Ada", "Bo", "Cy", "Di")
    async with hosted(platform, players, format="double-elimination") as event:
        page = await visitors.organizer(f"/t/{event.id}/run", color_scheme="dark")
        await press(page, "Pair round 1")
        await press(page.locator(".proposal"), "Bo")
        await expect(page.locator(".swap[aria-pressed=true]")).to_have_text("Bo")
        await check_accessibility(page)
        await press(page.locator(".proposal"), "Di")
        await expect(table_card(page, 1).locator(".side")).to_have_text(["Ada", "Bo"])
        await next_step(page, "Start round 1")
        for number in (1, 2):
            await set_result(page, number, ["1", "2"])
            await confirm(page)
        await next_step(page, "Pair round 2")
        await next_step(page, "Start round 2")
        await expect(page.locator(".next-step")).to_contain_text("Round 2 is in play")

        await page.get_by_label("Round shown").select_option("1")
        await set_result(page, 1, ["2", "1"])
        await check_accessibility(page)
        await press(dialog(page), "Confirm")
        await choose(page, "Annul them and pair again")
        await check_accessibility(page)
        await confirm(page)
        public = await visitors.open(f"/t/{event.id}", language="ko")
        await expect(public.locator(".warning-line")).to_contain_text("이후 테이블은 무효")
        await next_step(page, "Pair round 2")
        await expect(table_card(page, 1)).to_contain_text("Winners' round 2")
        await expect(table_card(page, 1)).to_contain_text("Bo")
        await next_step(page, "Start round 2")
        await expect(page.locator(".next-step")).to_contain_text("Round 2 is in play")

        await turn_to(page, "Players")
        await expect(page.get_by_role("link", name="Print the cards")).to_be_visible()
        await expect(page.get_by_role("button", name="Add a player")).to_have_count(0)
        await press(page, "Manage Ada")
        await choose(page, "Disqualify", "Read a rival’s program")
        await confirm(page)

        await expect(public.locator(".warning-line")).to_have_count(0)
        await turn_to(public, "공지")
        await expect(public.locator(".notices li").first).to_contain_text("Ada: 실격")
        await expect(public.locator(".notices li").first).to_contain_text("Read a rival’s program")
        await turn_to(public, "대진표")
        await expect(public.get_by_label("패자조 1라운드").locator(".first")).to_have_count(1)
        await check_accessibility(public)


async def test_a_latecomer_gets_a_card_and_a_team_on_the_organizers_phone(platform, visitors):
    async with hosted(platform, game="mine-map", table_size=2) as event:
        page = await visitors.organizer(f"/t/{event.id}/run", phone=True, language="ko")
        await next_step(page, "명단 가져오기")
        await dialog(page).get_by_role("textbox").fill("가람\n나래\n다온\n라온")
        await expect(page.locator(".preview tbody tr")).to_have_count(4)
        await confirm(page, "이 선수들 등록")
        await press(page, "팀 추첨")
        await press(page, "1번째 딜 대진 짜기")
        await next_step(page, "1번째 딜 시작")
        await expect(page.locator(".table-card:visible .missing")).to_have_count(2)
        await check_accessibility(page)
        assert await fits_its_screen(page)

        await turn_to(page, "선수")
        await press(page, "선수 추가")
        await dialog(page).get_by_label("이름").fill("마루")
        await dialog(page).get_by_label("팀").fill("Team 1")
        await press(dialog(page), "선수 추가")
        card = page.get_by_role("dialog", name="마루 님의 카드")
        link = await card.get_by_role("textbox").input_value()
        maru = await scan(visitors, link, phone=True)
        await expect(maru.locator(".situation")).to_contain_text("Waiting for the next round")
        await expect(maru.locator(".situation")).to_contain_text("Team 1")


async def test_public_screens_keep_the_delay_in_the_organizers_browser(platform, visitors):
    async with hosted(platform, people("Ada", "Bo"), broadcast_delay_ms=HOUR_MS) as event:
        [table] = await event.open_round()
        await event.direct(
            "Bo went home", correct={"match": table.match, "result": {"places": [1, 2]}}
        )
        page = await visitors.organizer(f"/t/{event.id}/run")
        await expect(page.locator(".next-step")).to_contain_text("The tournament is over")
        for path in ("/overlay/standings", "/projector", ""):
            await page.goto(f"/t/{event.id}{path}")
            await expect(page.locator(".standings td.major")).to_have_text(["0", "0"])
        await page.goto(f"/t/{event.id}/overlay/clock")
        await expect(page.locator(".clock-plate h1")).to_have_text("Not started")
        for part in ("html", "body", "main"):
            await expect(page.locator(part)).to_have_css("background-color", "rgba(0, 0, 0, 0)")

        stranger = await visitors.member("Eve", f"/t/{event.id}/run")
        await expect(stranger.locator(".notice")).to_contain_text("for the tournament’s staff")
        await stranger.goto(f"/t/{event.id}/join#guess")
        await press(stranger, "Enter")
        await expect(stranger.locator("form .problem")).to_contain_text("not this tournament's")


async def test_settings_and_the_screens_of_a_series_at_tables_of_four(platform, visitors):
    async with hosted(platform, people(*(f"Player {n}" for n in range(27)))) as event:
        await event.organizer.invite_arbiter("Judith")
        page = await visitors.organizer(f"/t/{event.id}/run")
        await press(page, "Settings")
        await dialog(page).get_by_label("Players at a table").select_option("4")
        await dialog(page).get_by_text("More settings").click()
        await dialog(page).get_by_label("Best of", exact=True).fill("3")
        await dialog(page).get_by_label("Tie-break 1").select_option("wins")
        await dialog(page).get_by_label("Judith").check()
        await check_accessibility(page)
        await confirm(page, "Save")
        settings = (await event.view()).settings
        assert list(settings.points_by_place) == [3, 2, 1, 0]
        assert list(settings.tie_breaks[:2]) == ["wins", "buchholz"]
        assert [person.name for person in settings.arbiters] == ["Judith"]

        await event.open_round()
        await event.direct(announce="Please keep the aisles clear. " * 6)
        await set_result(page, 1, ["2", "1", "4", "4"])
        await confirm(page)
        await page.get_by_label("Tables shown").select_option("troubled")
        await expect(table_card(page, 1).locator(".series")).to_have_text(["2", "3", "0.5", "0.5"])
        await check_accessibility(page)
        projector = await visitors.open(f"/t/{event.id}/projector", language="ko")
        await expect(table_card(projector, 1).locator(".series")).to_have_count(4)
        await check_accessibility(projector)
        assert await projector.locator(".slides").evaluate(
            "box => box.scrollHeight <= box.clientHeight"
        )


async def test_a_late_ruling_at_the_desk_waits_for_the_organizer(platform, visitors):
    async with hosted(platform, people("Ada", "Bo"), rounds=2) as event:
        judge = await event.organizer.invite_arbiter("Jude")
        await event.configure(arbiters=[{"person_id": judge.person_id}])
        [table] = await event.open_round()
        await event.win(table, "p1")
        await event.round_over()
        await event.open_round()
        page = await visitors.open(f"/m/{table.info.match_id}", token=judge.token)
        await press(page, "Arbiter’s desk")
        await choose(page, "Correct the result", "Ada had help")
        await dialog(page).get_by_label("Place of Ada").select_option("2")
        await dialog(page).get_by_label("Place of Bo").select_option("1")
        await confirm(page)
        await page.get_by_role("link", name="All tables").click()
        await expect(page.locator(".next-step h2")).to_contain_text("A ruling needs")
        await expect(page.locator(".next-step .button")).to_have_count(0)

        page = await visitors.organizer("/tournaments")
        entry = page.locator(f"a[href='/t/{event.id}/run']")
        await expect(entry).to_be_visible()
        await check_accessibility(page)
        await entry.click()
        await next_step(page, "Decide")
        await expect(dialog(page)).to_contain_text("Jude ruled a new result: Ada had help")
        await choose(page, "Keep the later tables")
        await confirm(page)
        await expect(page.locator(".next-step")).to_contain_text("Round 2 is in play")
        await turn_to(page, "Standings")
        await expect(page.locator(".standings .name-button")).to_have_text(["Bo", "Ada"])


async def test_names_that_look_like_the_servers_words_stay_whole_in_korean(platform, visitors):
    names = ["Tom and Jerry", "{name} $& Final"]
    async with hosted(platform, rounds=2, top_cut=2) as event:
        page = await visitors.organizer(f"/t/{event.id}/run", phone=True, language="ko")
        await next_step(page, "명단 가져오기")
        roster, preview = dialog(page).get_by_role("textbox"), page.locator(".preview")
        await roster.fill(f"name,id\n{names[0]},{{row}}\n{names[1]},{{row}}")
        await expect(preview).to_have_text("3행: 같은 ID('{row}')가 2행에 이미 있습니다.")
        await roster.fill("\n".join(["name", *names, "Total"]))
        await expect(preview.locator("h3")).to_contain_text("UTF-8 텍스트")
        await expect(preview).to_contain_text("4행은 합계로 보여 제외했습니다.")
        await check_accessibility(page)
        await confirm(page, "이 선수들 등록")
        [table] = await event.start_round()
        match = table["matches"][0]["key"]
        await event.direct("Slip", correct={"match": match, "result": {"places": [1, 2]}})

        await next_step(page, "2라운드 대진 짜기")
        await expect(page.locator(".proposal .warning-line")).to_have_text(
            [
                "재대결 1건을 피할 수 없습니다.",
                f"{names[1]} 님과 {names[0]} 님이 1번 테이블에서 다시 만납니다.",
            ]
        )
        [table] = await event.start_round()
        await event.direct(forfeit={"table": table["key"], "entrant": "p2"})
        await next_step(page, "3라운드 대진 짜기")
        await expect(table_card(page, 1).locator("h3")).to_have_text("1번 테이블 · 결승")
        await turn_to(page, "순위")
        await press(page, names[0])
        await expect(dialog(page)).to_contain_text("1 (1라운드: 승) + 1 (2라운드: 몰수승)")
        await expect(dialog(page)).to_contain_text(f"0 ({names[1]}), 제외: 0 (2라운드: 몰수승")
        await check_accessibility(page)
        await page.keyboard.press("Escape")
        await event.direct(announce="Final")
        await turn_to(page, "공지")
        await expect(page.locator(".notices bdi")).to_have_text(
            [
                "Final",
                f"{names[1]}: 불참으로 몰수패",
                f"{names[0]}, {names[1]}의 경기 결과가 정정되었습니다.",
            ]
        )


async def set_result(page, number, places):
    await press(table_card(page, number), "Result")
    for seat, place in enumerate(places):
        await dialog(page).get_by_label("Place of").nth(seat).select_option(place)
    await dialog(page).get_by_label("Reason").fill("As on the score slip")
