"""A platform's life in small, and all of it that must come back."""

import contextlib
import hashlib
import json

from matchlog.log.audit import audit
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.streams import get_message
from matchlog.v1.broadcast_pb2 import HideRequest, ListHiddenRequest
from matchlog.v1.matchmaking_pb2 import ListInvitedRequest
from matchlog.v1.players_pb2 import GetLeaderboardRequest
from tests.services.matchmaking.tournaments.drivers import hosted, matches_of, people
from tests.support.harness import eventually
from tests.support.matches import DRAFT, ENDLESS_VOLT, call, seated
from tests.support.people import People, beat

CLOCK_SECONDS = 600
RATED_MATCHES = 4


async def play_season(platform):
    """Leaves one match live, with a clock running and a draft saved. Returns how to go on in it."""
    async with People(platform) as everyone:
        ada, bo = await everyone.several(2)
        first = await beat(ada, bo)
        await ada.fork(first, 3)
        await everyone.organizer.invite_arbiter("Rae")
        for hidden in ({"person": {"person_id": bo.person_id}}, {"entry_hash": bytes(32)}):
            await call(platform.address, HideRequest(hidden=hidden), platform.organizer_token)

    field = people("Cy", "Dee", "Eve", "Fay")
    async with hosted(platform, field, format="single-elimination") as event:
        for _ in range(2):
            for table in await event.open_round():
                await event.win(table, max(table.players))
            report = await event.round_over()
        assert (report["next_step"], len(matches_of(report))) == ("done", 3)

    async def all_rated():
        ratings = (await call(platform.address, GetLeaderboardRequest(game="volt"))).ratings
        return sum(rating.matches for rating in ratings) == 2 * RATED_MATCHES

    await eventually(all_rated, "the ratings")
    async with seated(platform, options=ENDLESS_VOLT | {"program_seconds": CLOCK_SECONDS}) as live:
        await live.place_robots()
        await live.seats[0].act(DRAFT)
        return {"match_id": live.id, "seat_tokens": [seat.token for seat in live.seats]}


async def holdings(platform):
    """As plain data, from the public API. Every log that is open is audited on the way."""

    async def ask(request):
        return await call(platform.address, request, platform.organizer_token)

    async with platform.organizer() as organizer:
        matches = {}
        async for info in organizer.list_matches():
            log = None if info.sealed else audit(await organizer.export(info.match_id)).export
            digest = log and hashlib.sha256(b"".join(log.entries)).hexdigest()
            matches[info.match_id] = [info.stage, list(info.result.places), digest]
        standings = {}
        for line in await organizer.tournaments.list():
            report = json.loads((await organizer.tournaments.get(line.tournament_id)).report_json)
            standings[line.tournament_id] = [[r["id"], r["points"]] for r in report["standings"]]
        keys = [key.hex() for key in await organizer.public_keys()]
    ratings = (await ask(GetLeaderboardRequest(game="volt"))).ratings
    return {
        "keys": keys,
        "matches": matches,
        "standings": standings,
        "ratings": [[one.person.person_id, one.points, one.matches] for one in ratings],
        "invited": [one.person.name for one in (await ask(ListInvitedRequest())).invited],
        "hidden": len((await ask(ListHiddenRequest())).hidden),
    }


async def stored(nats_url, *streams):
    """Every message of these streams, by stream and sequence."""
    found = {}
    async with contextlib.aclosing(await Bus.connect(nats_url, "test")) as bus:
        for stream in streams:
            after = 0
            while message := await get_message(bus.js, stream, ">", after=after):
                kind = (message.headers or {}).get("Matchlog-Kind")
                found[stream, message.seq] = (message.subject, kind, message.data)
                after = message.seq
    return found


async def kept(nats_url):
    """What a backup must give back: the logs and settings at their sequences, and the tokens."""
    numbered = await stored(nats_url, "MATCHES", "TOURNAMENTS", "PLAYERS", "SETTINGS")
    return numbered, set((await stored(nats_url, "TOKENS")).values())
