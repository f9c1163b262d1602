"""Ratings from stored logs, with no other service."""

from random import Random

import pytest

from matchlog.log.ruling_origin import ORGANIZER_ID
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.projections import snapshots
from matchlog.runtime.projections.checkpoints import Checkpoint
from matchlog.runtime.projections.runner import ProjectionRunner
from matchlog.runtime.storage.event_log import InvalidTransition
from matchlog.tournament.ratings import RatedResult, rate
from matchlog.v1.log_pb2 import RULING_ORIGIN_ARBITER, RULING_ORIGIN_TOURNAMENT_VOID, Result, Ruling
from matchlog.v1.players_log_pb2 import RatingsEntry
from matchlog_services.matchmaking.ratings import ladder, projection
from matchlog_services.matchmaking.ratings.log import RatingsLog
from matchlog_services.matchmaking.ratings.projection import RatingsProjection
from tests.support.loops import caught_up, projecting
from tests.support.stored_logs import Log, person, store

PEOPLE = [person(name) for name in "ABCD"]


async def ladder_after_a_start(bus):
    ratings = RatingsProjection(bus)
    async with projecting(bus, runner := ProjectionRunner(ratings)):
        await caught_up(runner)
        await ratings.maintain(Checkpoint())
        return (await ratings.log.current()).ladder("volt")


async def test_ratings_keep_few_steps_and_still_take_any_correction(bus, signer, monkeypatch):
    monkeypatch.setattr(ladder, "KEPT_STEPS", 3)
    monkeypatch.setattr(projection, "_SAVE_AFTER_MILESTONES", 0)
    monkeypatch.setattr(snapshots, "SAVE_SECONDS", 0)
    random, arbiter, logs = Random(1), person("Judge"), []

    def duel(**opened):
        log = Log(signer, len(logs), arbiters=[arbiter], **opened)
        logs.append(log.seat(*random.sample(PEOPLE, 2)).act(0, "resign"))
        return log

    def overturn(log):
        result = Result(places=[1, 2], scores=[0, 0])
        ruling = Ruling(name="Judge", reason="A misclick.", result=result)
        return log.add(actor=arbiter.person_id, ruling=ruling)

    async def steps_kept_after(*changed):
        await store(bus, *changed)
        found = await ladder_after_a_start(bus)
        public = [log.history.head.info for log in logs if log.now_ms < wall_ms() - 3_600_000]
        assert found.ratings == rate(
            RatedResult(one.match_id, [s.person.person_id for s in one.seats], one.result.places)
            for one in public
        )
        return len(found._steps)

    assert await steps_kept_after(*[duel() for _ in range(10)]) == 3
    assert await steps_kept_after(overturn(logs[8]), duel()) == 3
    assert await steps_kept_after(overturn(logs[1]), duel()) == 3
    withheld = duel(now_ms=wall_ms(), broadcast_delay_ms=3_600_000)
    assert await steps_kept_after(withheld, *[duel() for _ in range(5)]) == 5


@pytest.mark.parametrize(
    ("origin", "request_id", "counts"),
    [
        (RULING_ORIGIN_TOURNAMENT_VOID, "any", False),
        (RULING_ORIGIN_ARBITER, "tournament:void:1", True),
        (None, "tournament:void:1", False),  # As the first release stored it.
        (None, "tournament:result:1", True),
    ],
)
async def test_only_its_tournament_makes_a_match_void(bus, signer, origin, request_id, counts):
    log = Log(signer, 1, tournament_id="cup").seat(*PEOPLE[:2]).act(0, "resign")
    ruling = Ruling(name="Organizer", reason="Forfeited.", note={}, origin=origin)
    await store(bus, log.add(actor=ORGANIZER_ID, request_id=request_id, ruling=ruling))
    assert bool((await ladder_after_a_start(bus)).ratings) == counts


async def test_a_result_without_a_place_for_each_person_is_not_stored(bus, signer):
    result = RatingsEntry(sequence=1, match_id=Log(signer, 1).id, people=PEOPLE, places=[1, 2])
    with pytest.raises(InvalidTransition):
        await RatingsLog(bus).record(result)
    assert (await RatingsLog(bus).current()).read_to == 0
