"""An invite-only server, the commands about people, and how long a token lasts."""

import asyncio
import json
import shutil

import pytest
from grpc import StatusCode

from matchlog.client.connection import new_request_id
from matchlog.core.errors import InputError
from matchlog.log.signing import Signer
from matchlog.runtime.auth.staff import HOUSE_BOTS, ORGANIZER
from matchlog.runtime.auth.tokens import CACHE_SECONDS, GRACE_SECONDS, Tokens
from matchlog.runtime.errors import ServiceError
from matchlog.v1 import matchmaking_pb2 as pb
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.log_pb2 import Person
from matchlog.v1.players_pb2 import EnterQueueRequest
from matchlog.v1.replay_pb2 import ForkMatchRequest, ImportMatchRequest
from matchlog_services.matchmaking.people.handlers import PeopleHandlers
from matchlog_services.matchmaking.tournaments.people import People
from tests.support.harness import Platform
from tests.support.matches import call, connected, fails


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    with Platform(tmp_path_factory.mktemp("platform"), "--invite-only") as running:
        yield running


def uninvited():
    return fails(StatusCode.PERMISSION_DENIED, "only invited players")


async def needs_invitation(platform, token):
    return (await call(platform.address, pb.GetCallerRequest(), token)).needs_invitation


async def test_a_guest_may_join_watch_and_accept_a_rematch_but_start_nothing(platform):
    async with platform.organizer() as organizer:
        invited = await organizer.invite("Ada")
    async with platform.client(token=invited.token) as ada, platform.client("Bo") as bo:
        match_id = (await ada.create_match("volt")).match_id
        seats = await ada.join(match_id), await bo.join(match_id)
        await seats[0].resign()
        assert [update async for update in bo.watch(match_id)][-1].result
        tokens = ["", bo.token, seats[1].token, ada.token, seats[0].token]
        assert [await needs_invitation(platform, one) for one in tokens] == [True] * 3 + [False] * 2

        requests = [
            pb.CreateMatchRequest(request_id=new_request_id(), game="volt"),
            ForkMatchRequest(request_id=new_request_id(), match_id=match_id, at=3),
            EnterQueueRequest(request_id=new_request_id()),
            ImportMatchRequest(export=await bo.export(match_id)),
        ]
        async with connected(platform) as bus:
            for request in requests:  # Past the gateway, straight to the service.
                with pytest.raises(ServiceError, match="only invited players"):
                    await bus.forward(request, bo.token)
        with uninvited():
            await call(platform.address, requests[-1], bo.token)
        assert (await ada.fork(match_id, 3)).parent_id == match_id

        rematch = pb.RematchRequest(match_id=match_id)
        with uninvited():
            await call(platform.address, rematch, seats[1].token)
        opened = await call(platform.address, rematch, seats[0].token)
        assert await call(platform.address, rematch, seats[1].token) == opened


async def test_a_card_and_an_earlier_arbiter_count_as_invited_until_revoked(platform):
    async with connected(platform) as bus, platform.organizer() as organizer:
        tokens = Tokens(bus.js)
        arbiter = Grant(person=Person(person_id="earlier", name="Ref"), role=pb.ROLE_ARBITER)
        await tokens.enrol("earlier", arbiter)
        people = People(tokens, platform.signer)
        holder = people.card_holder("Cy", "request")
        await people.enrol([holder])
        card = platform.signer.derive_secret("card", holder.person_id)
        assert not any([await needs_invitation(platform, one) for one in ("earlier", card)])

        await organizer.revoke(holder.person_id)
        await people.enrol([holder])  # As when the roster is sent again.
        with pytest.raises(ServiceError, match="revoked"):
            await tokens.resolve(card)


def test_commands_invite_list_and_revoke(platform):
    made = json.loads(platform.run("invite", "[red]Di", "--role", "Caster", "--json").stdout)
    assert made["link"] == f"http://{platform.address}/login#{made['token']}"
    assert f"{made['person_id']}  caster   [red]Di" in platform.run("invited").stdout
    assert platform.run("revoke", made["person_id"]).returncode == 0
    assert made["person_id"] not in platform.run("invited", "--json").stdout


async def test_a_token_is_looked_up_once_for_all_and_outlasts_only_a_short_outage(platform):
    async with connected(platform) as bus, platform.organizer() as organizer:
        kept, revoked = await organizer.invite("Kept"), await organizer.invite("Revoked")
        now, stats = 0, bus.connection.stats
        tokens = Tokens(bus.js, lambda: now)
        await tokens.resolve(revoked.token)
        for now, look_ups in [(0, 2), (1, 0), (GRACE_SECONDS, 1)]:  # noqa: B007 (the clock reads it)
            before = stats["out_msgs"]
            await asyncio.gather(*(tokens.resolve(kept.token) for _ in range(50)))
            assert stats["out_msgs"] - before == look_ups
        await tokens.resolve(revoked.token)
        await organizer.revoke(revoked.person_id)
        now += CACHE_SECONDS
        with pytest.raises(ServiceError, match="revoked"):
            await tokens.resolve(revoked.token)

    assert (await tokens.resolve(kept.token)).person.name == "Kept"  # NATS is out of reach now.
    for token, cause in [(revoked.token, "revoked"), ("unknown", "does not answer")]:
        with pytest.raises(ServiceError, match=cause):
            await tokens.resolve(token)
    now += GRACE_SECONDS
    with pytest.raises(ServiceError, match="does not answer"):
        await tokens.resolve(kept.token)


def test_the_key_file_keeps_its_generation_and_the_first_gives_the_tokens_as_they_were(tmp_path):
    path, first = tmp_path / "key", Signer()
    assert ORGANIZER.token(first) == first.derive_secret("staff", "organizer")
    first.with_new_tokens().rotated().save(path)
    assert ORGANIZER.token(Signer.load(path)) == ORGANIZER.token(first.with_new_tokens())
    path.write_text(path.read_text().replace(": 1", ": one"))
    with pytest.raises(InputError, match="token generation"):
        Signer.load(path)


async def test_renewing_ends_the_staffs_tokens_and_seats_for_good(platform):
    """It comes last, since the platform's own tokens end."""
    async with platform.organizer() as organizer:
        member = await organizer.invite("Ada")
        seat = await organizer.join((await organizer.create_match("volt")).match_id)
    key_file = shutil.copy(platform.data / "signing.key", platform.home / "copy.key")
    told = json.loads(platform.run("key", "--key", key_file, "--renew-tokens", "--json").stdout)

    async with connected(platform) as bus:
        for signer in (Signer.load(key_file), platform.signer):  # Then a replica with the old file.
            await PeopleHandlers(Tokens(bus.js), signer).enrol_staff()
        tokens = Tokens(bus.js)
        for old in (platform.organizer_token, HOUSE_BOTS.token(platform.signer), seat.token):
            with pytest.raises(ServiceError, match="revoked"):
                await tokens.resolve(old)
        standing = told["organizer_token"], told["bots_token"], member.token
        roles = [(await tokens.resolve(token)).role for token in standing]
        assert roles == [pb.ROLE_ORGANIZER, pb.ROLE_HOUSE_BOT, pb.ROLE_MEMBER]
    async with platform.client(token=told["organizer_token"]) as organizer:
        again = await organizer.join(seat.match_id)
        assert (await anext(again.updates())).waiting


@pytest.mark.parametrize("line", [b"token Generation: 3\n", b"Token generation:3 \r"])
def test_a_generation_that_was_typed_by_hand_counts(tmp_path, line):
    Signer().save(path := tmp_path / "signing.key")
    path.write_bytes(line + path.read_bytes())
    assert Signer.load(path).generation == 3
