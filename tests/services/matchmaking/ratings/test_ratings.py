"""Ratings on a real platform. Results are read in order, so a later one shows that one was seen."""

from functools import partial

from matchlog.log.audit import audit
from matchlog.v1.log_pb2 import Result, Ruling
from tests.services.matchmaking.tournaments.drivers import hosted
from tests.support.harness import eventually
from tests.support.people import beat, play, rated, rated_as, tally


async def all_results_are_read(people):
    winner, loser = await people.several(2)
    await beat(winner, loser)
    await eventually(lambda: rated(winner), "a later result")


async def test_results_rate_and_rank_their_players(people):
    ada, bo, cy = await people.several(3)
    await beat(ada, bo)
    match_id = await play(await ada.create_match("volt", players=2), ada, cy)
    await rated_as(tally((ada, bo), (ada, cy)))
    board = await ada.lobby.leaderboard("volt")
    assert [one.points for one in board] == sorted((one.points for one in board), reverse=True)
    (best,), (worse,) = [await ada.lobby.ratings(one.person_id) for one in (ada, bo)]
    assert best in board
    assert best.rank < worse.rank
    assert [m.match_id async for m in bo.list_matches(person_id=cy.person_id)] == [match_id]


async def test_a_correction_gives_what_the_right_result_would_have(people):
    ada, bo, cy = await people.several(3)
    arbiter = await people.organizer.invite_arbiter("Arbiter")
    match = await people.organizer.create_match("volt", players=2, arbiters=[arbiter.person_id])
    await play(match, ada, bo)
    await beat(bo, cy)
    await rated_as(tally((ada, bo), (bo, cy)))
    async with people.platform.client(token=arbiter.token) as desk:
        result = Result(places=[2, 1], scores=[0, 0])
        await desk.rule(match.match_id, Ruling(reason="Wrong way round", result=result))
    await rated_as(tally((bo, ada), (bo, cy)))


async def test_forks_bots_and_teams_are_unrated(people):
    ada, bo, cy, di = await people.several(4)
    parent = await beat(cy, di)
    await eventually(lambda: is_released(cy, parent), "the release")
    records = audit(await cy.export(parent)).history.records
    dealt = next(one.entry.index for one in records if one.entry.HasField("dealt"))
    await play(await ada.fork(parent, dealt), ada, bo)
    await play(await ada.create_match("mine-map", players=2), ada, bo)
    await beat(ada, await people.new("Scout", bot=True))
    await beat(ada, ada)
    with_house_bot = await ada.create_match("volt", players=3, bots={2: "random"})
    await play(with_house_bot, ada, bo)
    await (await ada.join(with_house_bot.match_id)).resign()
    assert (await ada.get_match(with_house_bot.match_id)).HasField("result")

    await all_results_are_read(people)
    assert not await rated(ada)
    assert not await rated(bo)
    await rated_as(tally((cy, di)))


async def is_released(client, match_id):
    return not (await client.get_match(match_id)).sealed


async def test_a_delayed_result_counts_only_after_its_delay(people):
    ada, bo, cy, di = await people.several(4)
    create = people.organizer.create_match
    await play(await create("volt", players=2, broadcast_delay_ms=3_600_000), ada, bo)
    await play(await create("volt", players=2, broadcast_delay_ms=500), cy, di)
    await rated_as(tally((cy, di)))
    assert not await rated(ada)


async def test_a_match_that_its_tournament_has_played_again_stops_counting(people):
    ada, bo = await people.several(2)
    async with hosted(people.platform) as event:
        code = (await event.view()).sign_up_code
        for one in (ada, bo):
            await one.tournaments.enter(event.id, code)
        (table,) = await event.open_round()
        by_id = {one.person_id: one for one in (ada, bo)}
        winner, loser = (by_id[seat.plan.person.person_id] for seat in table.info.seats)
        await play(table.info, winner, loser)
        await beat(loser, winner)
        await rated_as(tally((winner, loser), (loser, winner)))
        await event.round_over()
        await event.direct("The wrong arena", correct={"match": table.match})
        await rated_as(tally((loser, winner)))


async def test_a_substitution_or_a_result_before_the_deal_is_unrated(people):
    ada, bo, cy = await people.several(3)
    arbiter = await people.organizer.invite_arbiter("Arbiter")
    desk = await people.enter_async_context(people.platform.client(token=arbiter.token))
    create = partial(people.organizer.create_match, "volt", arbiters=[arbiter.person_id])

    changed = await create()
    await bo.join(changed.match_id, seat=1)
    substitute = {"seat": 1, "plan": {"person": {"person_id": cy.person_id}}}
    await desk.rule(changed.match_id, Ruling(reason="Ill", substitute=substitute))
    await play(changed, ada, cy)

    undealt = await create()
    await desk.rule(undealt.match_id, Ruling(reason="Wait", hold={}))
    for one in (ada, bo):
        await one.join(undealt.match_id)
    result = Result(places=[1, 2], scores=[0, 0])
    await desk.rule(undealt.match_id, Ruling(reason="Walkover", result=result))

    await all_results_are_read(people)
    assert not await rated(ada)


async def test_a_hidden_name_is_hidden_here_too(people):
    rude, bo = await people.new("Rude"), await people.new("Bo")
    await beat(rude, bo)
    await rated_as(tally((rude, bo)))
    name = {"person": {"personId": rude.person_id}}
    await people.call(people.organizer, "BroadcastService/Hide", hidden=name)

    async def hidden():
        profile = await people.call(None, "GetProfile", personId=rude.person_id)
        return profile["person"]["name"] == profile["ratings"][0]["person"]["name"] == "…"

    await eventually(hidden, "the name to be hidden")
