"""Who may see and do what: seats, the seal, arbiters, roles and revoking."""

import asyncio

import pytest
from grpc import StatusCode

from matchlog.log.audit import audit
from matchlog.v1 import matchmaking_pb2, replay_pb2
from matchlog.v1.rules_pb2 import GetReceiptRequest
from tests.support.harness import PATIENCE_SECONDS
from tests.support.matches import DRAFT, act_request, call, fails, seated

DENIED, UNKNOWN = StatusCode.PERMISSION_DENIED, StatusCode.UNAUTHENTICATED
NEED_THE_LOG = [
    replay_pb2.ExportMatchRequest,
    replay_pb2.AuditMatchRequest,
    replay_pb2.GetPositionRequest,
    replay_pb2.ForkMatchRequest,
]


@pytest.fixture
async def arbiter(platform):
    async with platform.organizer() as organizer:
        return await organizer.invite_arbiter("Ada")


@pytest.fixture
async def member(platform):
    async with platform.client() as client:
        return await client.sign_up("Mia")


@pytest.fixture
async def match(platform, arbiter):
    async with seated(platform, arbiters=[arbiter.person_id]) as match:
        yield match


async def test_only_a_seats_own_token_acts_or_looks_for_it(platform, match, arbiter, member):
    async with seated(platform) as elsewhere:
        others = [match.seats[1], elsewhere.seats[0], member, arbiter]
    tokens = [*(other.token for other in others), platform.organizer_token]
    for request in [
        act_request(match.seats[0], "resign"),
        GetReceiptRequest(match_id=match.id, seat=0),
        replay_pb2.ListUpdatesRequest(match_id=match.id, seat=0),
    ]:
        for token in tokens:
            with fails(DENIED, "seat"):
                await call(platform.address, request, token)
        with fails(UNKNOWN, "not one of this server's"):
            await call(platform.address, request, "made-up")
    for token in ["", *tokens]:
        async with platform.client(token=token) as client:
            with fails(DENIED):
                await anext(client.watch(match.id, seat=0))
    assert await match.entries("action") == []


async def test_a_draft_and_a_refusal_reach_their_own_seat_alone(match):
    await match.place_robots()
    await match.seats[0].act(DRAFT)
    await match.seats[0].act("place 4,4")
    await match.seats[1].act("program -, -, -")
    for seat, token in [(0, match.seats[0].token), (1, match.seats[1].token), (None, "")]:
        request = replay_pb2.ListUpdatesRequest(match_id=match.id, seat=seat, after=0)
        sent = (await call(match.platform.address, request, token)).SerializeToString()
        for secret in (b'"kind":"fire"', b"saves a draft", b"place 4,4"):
            assert (secret in sent) == (seat == 0), (seat, secret)


@pytest.mark.parametrize("request_type", NEED_THE_LOG)
async def test_a_log_is_sealed_until_the_match_is_over(platform, match, member, request_type):
    request = request_type(request_id="look", match_id=match.id)
    async with platform.organizer() as organizer:
        stranger = await organizer.invite_arbiter("Of another match")
    for token in (member.token, stranger.token, platform.organizer_token):
        with fails(DENIED, "sealed"):
            await call(platform.address, request, token)
    with fails(DENIED):
        await call(platform.address, request, match.seats[0].token)
    await match.finish()
    assert (await call(platform.address, request, member.token)).ListFields()
    assert await match.entries("inspected") == []


async def test_each_look_by_an_arbiter_is_an_entry_that_everyone_sees(platform, match, arbiter):
    for request_type in NEED_THE_LOG:
        request = request_type(request_id=request_type.__name__, match_id=match.id)
        await call(platform.address, request, arbiter.token)
    looks = [(entry.actor, entry.inspected.purpose) for entry in await match.entries("inspected")]
    assert looks == [(arbiter.person_id, why) for why in ("export", "audit", "position", "fork")]
    async with platform.client() as spectator:
        events = [event async for update in spectator.updates(match.id) for event in update.events]
    assert sum("arbiter Ada is shown the secrets" in event.words for event in events) == 4


async def test_an_arbiter_cannot_keep_looking_under_one_request_id(platform, match, arbiter):
    request = replay_pb2.ExportMatchRequest(request_id="again", match_id=match.id)
    await call(platform.address, request, arbiter.token)
    await match.place_robots()
    await call(platform.address, request, arbiter.token)
    assert len(await match.entries("inspected")) == 2


async def test_an_arbiter_cannot_play_and_a_member_cannot_name_one(platform, arbiter, member):
    async with platform.organizer() as organizer:
        info = await organizer.create_match("volt", arbiters=[arbiter.person_id])
        with fails(StatusCode.INVALID_ARGUMENT, "not an arbiter"):
            await organizer.create_match("volt", arbiters=[member.person_id])
    async with platform.client(token=arbiter.token) as client:
        with fails(DENIED, "cannot play"):
            await client.join(info.match_id)
    async with platform.client(token=member.token) as client:
        with fails(DENIED, "only the organizer"):
            await client.create_match("volt", arbiters=[arbiter.person_id])


async def test_a_seats_token_has_none_of_its_holders_other_powers(platform, match, arbiter):
    async with platform.client(token=arbiter.token) as client:
        seat = await client.join((await client.create_match("volt")).match_id)
        fork = await client.fork(match.id, 3)
    async with platform.client(token=seat.token) as client:
        with fails(DENIED):
            await client.export(match.id)
        with fails(DENIED):
            await client.get_match(fork.match_id)


async def test_a_fork_of_a_sealed_match_stays_private_to_its_end(platform, match, arbiter, member):
    async with platform.client(token=arbiter.token) as client:
        fork = await client.fork(match.id, 3, bots={1: "random"})
        seat = await client.join(fork.match_id)
        async for update in seat.updates():
            if not update.waiting and not update.result:
                await seat.resign()
        export = await client.export(fork.match_id)
        assert audit(export).history.head.info.sealed
        assert (await client.fork(fork.match_id, 3)).private
        with fails(StatusCode.FAILED_PRECONDITION, "sealed"):
            await client.import_match(export)
    for token in (member.token, platform.organizer_token):
        async with platform.client(token=token) as client:
            for attempt in (client.get_match, client.export, client.join):
                with fails(DENIED):
                    await attempt(fork.match_id)
            with fails(DENIED):
                await anext(client.watch(fork.match_id))
            with fails(DENIED):
                join = matchmaking_pb2.JoinMatchRequest(request_id="in", match_id=fork.match_id)
                await call(platform.address, join, token)
            assert fork.match_id not in [info.match_id async for info in client.list_matches()]


async def test_only_the_organizer_invites_and_revokes(platform, arbiter, member):
    for request in [
        matchmaking_pb2.InviteRequest(name="Eve", role=matchmaking_pb2.ROLE_ARBITER),
        matchmaking_pb2.RevokeRequest(person_id=member.person_id),
    ]:
        for token, code in [("", UNKNOWN), (member.token, DENIED), (arbiter.token, DENIED)]:
            with fails(code, "the organizer's token"):
                await call(platform.address, request, token)
    for request in [
        matchmaking_pb2.InviteRequest(name="Eve", role=matchmaking_pb2.ROLE_ORGANIZER),
        matchmaking_pb2.RevokeRequest(person_id="organizer"),
    ]:
        with fails(StatusCode.INVALID_ARGUMENT):
            await call(platform.address, request, platform.organizer_token)


async def test_revoking_ends_a_persons_tokens_and_their_open_streams(platform, member):
    async with platform.client(token=member.token) as client, platform.organizer() as organizer:
        seat = await client.join((await client.create_match("volt")).match_id)
        updates = seat.updates()
        await anext(updates)
        await organizer.revoke(member.person_id)
        with fails(UNKNOWN, "revoked"):
            await asyncio.wait_for(anext(updates), PATIENCE_SECONDS / 3)
        for token, request in [
            (seat.token, GetReceiptRequest(match_id=seat.match_id)),
            (member.token, matchmaking_pb2.CreateMatchRequest(request_id="more", game="volt")),
        ]:
            with fails(UNKNOWN, "revoked"):
                await until_it_fails(platform.address, request, token)


async def until_it_fails(*arguments):
    """Each service may remember a token for a few seconds."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while True:
            await call(*arguments)
            await asyncio.sleep(0.1)


async def test_page_tokens_count_no_secret_entries(platform, match):
    async def token_after_a_new_match():
        async with platform.organizer() as organizer:
            await organizer.create_match("volt")
        page = await call(platform.address, replay_pb2.ListMatchesRequest(page_size=1))
        return int(page.next_page_token)

    await match.place_robots()
    before = await token_after_a_new_match()
    for _ in range(3):
        await match.seats[0].act(DRAFT)
    assert await token_after_a_new_match() == before + 1
