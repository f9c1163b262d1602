"""The index against a plain filter over the same matches, and what becomes of its file."""

import contextlib
from itertools import product
from random import Random

from matchlog.log.info import seat_names
from matchlog.log.redactions import NO_REDACTIONS
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.messaging.subjects import MATCHES_STREAM
from matchlog.runtime.projections.milestones import ACTIVITY_MS
from matchlog.runtime.storage.streams import create_streams
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.log_pb2 import SeatPlan
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_PLAYING, STAGE_WAITING
from matchlog.v1.matchmaking_pb2 import ROLE_HOUSE_BOT
from matchlog.v1.replay_pb2 import ListMatchesRequest
from matchlog_services.replay.search import index as index_module
from matchlog_services.replay.search.index import SearchIndex
from tests.support.loops import projecting, until
from tests.support.stored_logs import LONG_AGO_MS, Log, person, store

NO_CLOCK = {"place_seconds": 0}
PEOPLE = [person(name) for name in ("Ada", "Adam", "dam Ad", "Straße", "민준", 'a" OR "b*')]


@contextlib.asynccontextmanager
async def indexing(bus, path=None):
    index = SearchIndex(bus, path)
    async with projecting(bus, index.runner):
        yield index


async def found(index, **search):
    """Asks again when it is told to, as any client does."""
    request, ids = ListMatchesRequest(page_size=4, **search), []
    while True:
        with contextlib.suppress(ServiceError):
            page = await index.search(request, NO_REDACTIONS, Grant())
            ids += (info.match_id for info in page.matches)
            if not page.next_page_token:
                return ids
            request.page_token = page.next_page_token


def fits(info, game, player, person_id, stages):
    return (
        game in ("", info.game)
        and any(player.casefold() in name.casefold() for name in seat_names(info))
        and person_id in ("", *(seat.person.person_id for seat in info.seats))
        and info.stage in (stages or [info.stage])
    )


async def test_any_mix_of_filters_finds_what_a_plain_filter_does(bus, signer):
    random = Random(1)
    logs = [Log(signer, number, random.choice(["volt", "mine-map"])) for number in range(20)]
    names = [
        "",
        "A",
        "da",
        "ADA",
        "adam",
        "am ad",
        "SSE",
        "준",
        '" OR "',
        "*",
        "a\nA",
        "\0",
        "x" * 999,
    ]
    stages = [[], [STAGE_WAITING], [STAGE_OVER], [STAGE_WAITING, STAGE_PLAYING], [-1]]
    async with indexing(bus) as index:
        await store(bus, *logs)
        assert len(await found(index, stages=[STAGE_WAITING])) == len(logs)
        for number, log in enumerate(logs):
            log.seat(*random.sample(PEOPLE, 1 if number % 3 == 0 else 2))
            if number % 3 == 1:
                log.act(0, "resign")
        await store(bus, *logs)
        infos = [log.history.head.info for log in reversed(logs)]
        filters = product(["", "volt", "(" * 50_000], names, ["", PEOPLE[0].person_id], stages)
        for game, player, person_id, wanted in filters:
            search = {"game": game, "player": player, "person_id": person_id, "stages": wanted}
            expected = [info.match_id for info in infos if fits(info, **search)]
            assert await found(index, **search) == expected, search


async def test_a_delayed_match_changes_stage_with_time_alone(bus, signer, monkeypatch):
    log = Log(signer, 1, broadcast_delay_ms=60_000).seat(*PEOPLE[:2])
    log.now_ms += 1000
    await store(bus, log.act(0, "resign"))
    stages = {59_999: STAGE_WAITING, 60_000: STAGE_PLAYING, 61_000: STAGE_OVER}
    async with indexing(bus) as index:
        for later_ms, stage in stages.items():
            monkeypatch.setattr(index_module, "wall_ms", lambda ms=later_ms: LONG_AGO_MS + ms)
            assert [one for one in stages.values() if await found(index, stages=[one])] == [stage]


async def test_the_house_bots_are_told_only_of_matches_that_have_moved(bus, signer):
    plans = [SeatPlan(bot="random"), SeatPlan()]
    logs = [
        Log(signer, number, plans=plans, options=NO_CLOCK).seat(*PEOPLE[:2]) for number in range(3)
    ]
    read_to = 0

    async def news(*changed):
        nonlocal read_to
        await store(bus, *changed)
        request = ListMatchesRequest(wanting_bots=True, moved_after=read_to)
        await found(index)
        page = await index.search(request, NO_REDACTIONS, Grant(role=ROLE_HOUSE_BOT))
        read_to = page.read_to
        return [info.match_id for info in page.matches]

    async with indexing(bus) as index:
        assert await news(*logs, Log(signer, "people")) == [log.id for log in reversed(logs)]
        logs[0].now_ms += ACTIVITY_MS
        assert await news(logs[0].act(0, "place 4,4"), logs[1].act(0, "resign")) == [logs[0].id]


async def test_a_file_made_from_other_logs_is_not_believed(bus, signer, tmp_path):
    for labels in ("a", "bc"):
        await bus.js.delete_stream(MATCHES_STREAM)
        await create_streams(bus.js)
        await store(bus, *(logs := [Log(signer, label) for label in labels]))
        async with indexing(bus, tmp_path / "index") as index:
            assert not index.runner.is_current
            assert await found(index) == [log.id for log in reversed(logs)]


async def test_with_no_room_for_its_file_it_goes_on_and_the_file_stays_sound(bus, signer, tmp_path):
    logs = [Log(signer, number).seat(*PEOPLE[:2]) for number in range(40)]
    newest_first, path = [log.id for log in reversed(logs)], tmp_path / "index"
    async with indexing(bus, path) as index:
        await store(bus, logs[0])
        assert await found(index) == [logs[0].id]
        size = index._file._db.execute("PRAGMA max_page_count = 1").fetchone()[0] * 4096
        await store(bus, *logs[1:])
        assert await found(index, player="ada") == newest_first
    assert path.stat().st_size <= size
    async with indexing(bus, path) as index:
        await until(lambda: index._file, "the file to be opened")
        assert index._file.find(logs[0].id)
        assert await found(index, player="ada") == newest_first
