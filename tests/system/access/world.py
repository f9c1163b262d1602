"""Plays out the scenes of table.txt on a real platform, and notes the secrets that they hold."""

import base64
import contextlib
import json
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from google.protobuf.text_encoding import CEscape

from matchlog.runtime.auth.staff import HOUSE_BOTS
from matchlog.runtime.messaging.subjects import TOURNAMENT_LOGS
from matchlog.runtime.storage.log_store import LogStore
from matchlog.v1.broadcast_pb2 import SetSceneRequest
from matchlog.v1.log_pb2 import Person, Result, Ruling
from matchlog.v1.matchmaking_pb2 import InviteRequest
from matchlog.v1.players_pb2 import EnterQueueRequest, PlayerRating
from matchlog.v1.replay_pb2 import ListUpdatesRequest
from matchlog.v1.tournament_log_pb2 import TournamentEntry
from tests.services.matchmaking.tournaments.drivers import hosted
from tests.support.harness import eventually
from tests.support.matches import DRAFT, ENDLESS_VOLT, Seated, call, connected, log_lines

HOUR_MS = 3_600_000
REFUSED = "place 4,4"
LATE_WORDS = "Words for after the delay"
LATE_RESULT = Result(places=[1, 2], scores=[777_001, 777_000])
_ROLES = {
    "mem": "MEMBER",
    "ada": "MEMBER",
    "bo": "MEMBER",
    "bystander": "MEMBER",
    "arb": "ARBITER",
    "oth": "ARBITER",
    "rev": "ARBITER",
    "cas": "CASTER",
}


@dataclass
class Scene:
    match_id: str
    seat_tokens: list[str]
    tournament_id: str = ""


@dataclass
class World:
    platform: object
    tokens: dict[str, str] = field(default_factory=dict)
    scenes: dict[str, Scene] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    """What each $name in the table stands for."""
    secrets: dict[str, set[bytes]] = field(default_factory=lambda: defaultdict(set))

    @cached_property
    def ports(self):
        """Each service's own address, by process."""
        return {
            name: json.loads(line)["address"]
            for name in self.platform.pids().keys() - {"nats", "bots"}
            for line in log_lines(self.platform, name)
            if '"serving"' in line
        }

    def scene(self, name):
        return self.scenes.get(name, self.scenes["live"])

    def token(self, scene, caller):
        seats = dict(zip(("s0", "s1"), self.scene(scene).seat_tokens, strict=True))
        return (self.tokens | seats)[caller]

    def plant(self, letter, *secrets):
        for secret in secrets:
            assert len(secret) >= 8, "it could turn up by chance"
            self.secrets[letter].update(_spellings(secret))

    def secrets_in(self, data):
        found = (letter for letter, some in self.secrets.items() if any(s in data for s in some))
        return "".join(sorted(found))


def _spellings(secret):
    """As it is, in hex, and in base64 wherever it may start."""
    data = secret.encode() if isinstance(secret, str) else secret
    yield from (data, data.hex().encode())
    for start in range(3):
        yield base64.b64encode(data[start : len(data) - (len(data) - start) % 3])


async def build(platform):
    async with _Builder(platform) as builder:
        await builder.invite_people()
        await builder.play_matches()
        await builder.play_deal()
        await builder.play_final()
        await builder.finish()
        return builder.world


class _Builder(contextlib.AsyncExitStack):
    def __init__(self, platform):
        super().__init__()
        self.platform, self.world = platform, World(platform)
        self.clients, self.ids = {}, {}

    async def invite_people(self):
        platform, tokens = self.platform, self.world.tokens
        tokens["org"], tokens["bot"] = platform.organizer_token, HOUSE_BOTS.token(platform.signer)
        for name, role in _ROLES.items():
            made = await self._call("org", InviteRequest(name=name, role=f"ROLE_{role}"))
            tokens[name], self.ids[name] = made.token, made.person.person_id
        for name, token in tokens.items():
            self.clients[name] = await self.enter_async_context(platform.client(token=token))
        self.arbiters = [self.ids["arb"], self.ids["rev"]]

    async def play_matches(self):
        world, arbiter = self.world, self.clients["arb"]
        live = await self._drafting("live", "bo")
        await self._plant_log(live)
        length = len(await live.history())
        fork = await arbiter.fork(live.id, length - 1)
        world.scenes["fork"] = Scene(fork.match_id, world.scenes["live"].seat_tokens)

        delayed = await self._drafting("delayed", "bo", broadcast_delay_ms=HOUR_MS)
        await arbiter.rule(delayed.id, Ruling(reason=LATE_WORDS, result=LATE_RESULT))
        await self._plant_log(delayed)

        released = await self._drafting("released", "bystander")
        world.names["export"] = CEscape(await released.finish(), as_utf8=False)

        await self._seated("spare", await self._open(arbiters=self.arbiters), "ada", "bo")
        far = await self._seated("far", await self._open(arbiters=[self.ids["oth"]]), "arb", "bo")
        world.tokens["far"] = far.seats[0].token

    async def play_deal(self):
        players = [{"person_id": self.ids[name], "team": "Ants"} for name in ("ada", "bo")]
        players += [{"name": name, "team": "Bees"} for name in ("Cy", "Dee")]
        event = await self._host(players, game="mine-map", options={"turn_seconds": 3600})
        ours, theirs = sorted(await event.open_round(), key=lambda table: min(table.players))
        self.world.names["other_table"] = theirs.info.match_id
        await event.seat_all(theirs)
        match = await self._sit_at("deal", event, ours)
        request = ListUpdatesRequest(match_id=match.id, seat=0)
        [update] = (await call(self.platform.address, request, match.seats[0].token)).updates
        view = json.loads(update.view_json)
        self.world.plant(
            "B", *(json.dumps(view[key], separators=",:") for key in ("row", "market"))
        )
        await self.clients["arb"].rule(match.id, Ruling(reason="Time", call_time={}))
        await self._plant_log(match)

    async def play_final(self):
        players = [{"person_id": self.ids[name]} for name in ("ada", "bo")]
        event = await self._host(players, options=ENDLESS_VOLT, broadcast_delay_ms=HOUR_MS)
        [table] = await event.open_round()
        match = await self._sit_at("final", event, table)
        await self.clients["arb"].rule(match.id, Ruling(reason=LATE_WORDS, result=LATE_RESULT))
        await event.round_over()
        await event.direct(announce=f"{LATE_WORDS}, to the players")
        await self._plant_log(match)

    async def finish(self):
        world, ids = self.world, self.ids
        await self.clients["org"].revoke(ids["rev"])
        for name in ("mem", "ada", "arb", "oth", "cas", "org"):
            ticket = EnterQueueRequest(request_id="queue", queue={"game": "volt"}, party_size=2)
            await self._call(name, ticket)
        scene = {"table": {"match_id": world.scenes["delayed"].match_id, "insight": True}}
        overlay_id = (await self._call("cas", SetSceneRequest(scene=scene))).overlay.overlay_id

        world.plant("D", DRAFT, '"kind":"fire"', "ada saves a draft", REFUSED)
        world.plant("O", overlay_id)
        # Bo has played only behind the delay, so that any rating of his would tell of a result.
        rating = PlayerRating(person=Person(person_id=ids["bo"], name="bo"), game="volt")
        late = (LATE_RESULT.SerializeToString(), rating.SerializeToString())
        world.plant("L", LATE_WORDS, *late)
        world.plant("T", world.scenes["live"].seat_tokens[0])
        others = {token for scene in world.scenes.values() for token in scene.seat_tokens}
        others -= {world.scenes["live"].seat_tokens[0]}
        key = (self.platform.data / "signing.key").read_text().splitlines()[1]
        world.plant("K", *world.tokens.values(), *others, key, base64.b64decode(key)[-32:])

        world.tokens |= {"non": "", "unk": "made-up"}
        world.names |= {name: scene.match_id for name, scene in world.scenes.items()}
        world.names |= ids | {"arbiter": ids["arb"], "overlay": overlay_id, "draft": DRAFT}

    async def _call(self, name, request):
        return await call(self.platform.address, request, self.world.tokens[name])

    async def _open(self, **settings):
        organizer = self.clients["org"]
        info = await organizer.create_match("volt", players=2, options=ENDLESS_VOLT, **settings)
        return info.match_id

    async def _seated(self, scene, match_id, *names):
        seats = [await self.clients[name].join(match_id) for name in names]
        seats.sort(key=lambda seat: seat.number)
        self.world.scenes[scene] = Scene(match_id, [seat.token for seat in seats])
        match = Seated(self.platform, match_id, seats)

        async def dealt():
            return (await match.newest(0)).view

        await eventually(dealt, "the deal")
        return match

    async def _drafting(self, scene, rival, **settings):
        match_id = await self._open(arbiters=self.arbiters, **settings)
        match = await self._seated(scene, match_id, "ada", rival)
        while (seat := (await match.newest(0)).view.placing_seat) is not None:
            assert (await match.seats[seat].act((await match.newest(seat)).legal[0])).accepted
        assert not (await match.seats[0].act(REFUSED)).accepted
        assert (await match.seats[0].act(DRAFT)).accepted
        return match

    async def _host(self, players, **settings):
        arbiters = [{"person_id": person_id} for person_id in self.arbiters]
        event = await self.enter_async_context(
            hosted(self.platform, players, arbiters=arbiters, **settings)
        )
        cards = await event.organizer.tournaments.cards(event.id)
        self.world.plant("C", (await event.view()).sign_up_code, *(card.token for card in cards))
        async with connected(self.platform) as bus:
            first, *_ = [one async for one in LogStore(bus, TOURNAMENT_LOGS).read(event.id)]
        self.world.plant("S", TournamentEntry.FromString(first.data).created.seed)
        return event

    async def _sit_at(self, scene, event, table):
        match = await self._seated(scene, table.info.match_id, "ada", "bo")
        self.world.scenes[scene].tournament_id = event.id
        return match

    async def _plant_log(self, match):
        for record in (await match.history()).records:
            entry = record.entry
            hidden = (entry.salt, entry.opened.seed, entry.joined.randomness, entry.position_hash)
            self.world.plant("S", *filter(None, hidden))
