"""PlayersService's calls."""

import hashlib
import secrets
from collections.abc import Callable
from itertools import islice

import msgspec
from grpc import StatusCode

from matchlog.core.bots import DEFAULT_LEVEL, house_level
from matchlog.core.catalog import MAX_OPTIONS_BYTES, find_game, open_table, parse_options
from matchlog.core.errors import InputError
from matchlog.core.game import DEAL_BYTES
from matchlog.core.text import quote
from matchlog.log.identifiers import check_request_id
from matchlog.log.redactions import HIDDEN_TEXT
from matchlog.runtime.auth.tokens import Tokens
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.storage.redaction_store import RedactionStore
from matchlog.tournament.ratings import Rating
from matchlog.v1 import players_pb2 as pb
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.log_pb2 import Person
from matchlog.v1.players_log_pb2 import TicketRecord
from matchlog_services.matchmaking.queues.matchmaker import Seating
from matchlog_services.matchmaking.queues.pairing import window
from matchlog_services.matchmaking.queues.tickets import READY_CHECK_MS, Changes, as_party
from matchlog_services.matchmaking.ratings.ladder import POINTS_PER_MU, points_of
from matchlog_services.matchmaking.ratings.projection import Results
from matchlog_services.matchmaking.ratings.state import Tally

LEADERBOARD_SIZE = 100
LISTED_QUEUES = 20
_WAIT_SECONDS = 2.0


class Players:
    def __init__(
        self, results: Results, seating: Seating, tokens: Tokens, redactions: RedactionStore
    ) -> None:
        self._results = results
        self._seating = seating
        self._tickets = seating.tickets
        self._tokens = tokens
        self._redactions = redactions

    async def get_profile(self, request: pb.GetProfileRequest, _: Grant) -> pb.GetProfileResponse:
        person_id = request.person_id
        if not (grant := await self._tokens.find_person(person_id)):
            raise ServiceError(StatusCode.NOT_FOUND, f"nobody here has the id {quote(person_id)}")
        tally = await self._results.tally()
        ratings = [
            self._rating(person_id, game, tally)
            for game in sorted(tally.ladders)
            if person_id in tally.ladder(game).ratings
        ]
        return pb.GetProfileResponse(person=self._shown(grant.person), ratings=ratings)

    async def get_leaderboard(
        self, request: pb.GetLeaderboardRequest, _: Grant
    ) -> pb.GetLeaderboardResponse:
        game = find_game(request.game)
        if game.cooperative:
            raise InputError(f"{game.title} is co-operative, so it has no ratings")
        tally = await self._results.tally()
        ladder = tally.ladder(game.name)
        best = islice(ladder.ranks, LEADERBOARD_SIZE)
        return pb.GetLeaderboardResponse(
            ratings=[self._rating(person_id, game.name, tally) for person_id in best],
            rated_players=len(ladder.ratings),
        )

    async def list_queues(self, _: pb.ListQueuesRequest, __: Grant) -> pb.ListQueuesResponse:
        await self._seating.catch_up()
        listed = pb.ListQueuesResponse()
        for queue in sorted(self._tickets.queues(), key=len, reverse=True)[:LISTED_QUEUES]:
            bots = sum(ticket.person.bot for ticket in queue)
            listed.queues.add(queue=queue[0].queue, people=len(queue) - bots, bots=bots)
        return listed

    async def enter_queue(
        self, request: pb.EnterQueueRequest, caller: Grant
    ) -> pb.EnterQueueResponse:
        check_request_id(request.request_id)
        if not request.WhichOneof("way"):
            raise InputError("name a queue, or a party's code")
        tally = await self._results.tally()
        own = TicketRecord() if request.HasField("party_code") else _first_of_party(request)
        own.person.CopyFrom(caller.person)
        own.request_id, own.entered_ms = request.request_id, self._seating.clock()

        def enter() -> Changes:
            if request.HasField("party_code"):
                changes = self._tickets.join_party(request.party_code, own)
            else:
                changes = self._tickets.enter(own)
            for ticket in changes:
                if ticket.person == caller.person:
                    rating = tally.ladder(ticket.queue.game).ratings.get(caller.person.person_id)
                    ticket.skill = POINTS_PER_MU * (rating or Rating()).mu
            return changes

        return pb.EnterQueueResponse(ticket=await self._change(caller, enter))

    async def get_ticket(self, request: pb.GetTicketRequest, caller: Grant) -> pb.GetTicketResponse:
        person_id = caller.person.person_id
        await self._seating.note_presence(person_id)
        await self._seating.catch_up()

        def has_moved_on() -> bool:
            ticket = self._tickets.by_person.get(person_id)
            return not ticket or ticket.state != request.wait_while

        await self._seating.wait_until(has_moved_on, _WAIT_SECONDS)
        return pb.GetTicketResponse(ticket=self._ticket_of(caller))

    async def fill_with_bots(
        self, request: pb.FillWithBotsRequest, caller: Grant
    ) -> pb.FillWithBotsResponse:
        def fill() -> Changes:
            if not (ticket := self._tickets.by_person.get(caller.person.person_id)):
                raise ServiceError(StatusCode.FAILED_PRECONDITION, "you are in no queue")
            level = house_level(find_game(ticket.queue.game), request.level or DEFAULT_LEVEL)
            return self._tickets.fill(caller.person.person_id, level)

        return pb.FillWithBotsResponse(ticket=await self._change(caller, fill))

    async def confirm_ready(
        self, _: pb.ConfirmReadyRequest, caller: Grant
    ) -> pb.ConfirmReadyResponse:
        ticket = await self._change(caller, lambda: self._tickets.confirm(caller.person.person_id))
        return pb.ConfirmReadyResponse(ticket=ticket)

    async def leave_queue(self, _: pb.LeaveQueueRequest, caller: Grant) -> pb.LeaveQueueResponse:
        ticket = await self._change(caller, lambda: self._tickets.leave(caller.person.person_id))
        return pb.LeaveQueueResponse(ticket=ticket)

    async def _change(self, caller: Grant, decision: Callable[[], Changes]) -> pb.Ticket | None:
        await self._seating.decide(decision)
        return self._ticket_of(caller)

    def _ticket_of(self, caller: Grant) -> pb.Ticket | None:
        if not (own := self._tickets.by_person.get(caller.person.person_id)):
            return None
        now_ms, ticket = self._seating.clock(), pb.Ticket(state=own.state, queue=own.queue)
        if own.state == pb.TICKET_STATE_SEATED:
            ticket.match_id = own.match_id
        if own in (party := self._tickets.party(own.party_code)):
            ticket.waited_ms, ticket.requeued = now_ms - own.entered_ms, own.requeued
            ticket.window = window(as_party(party, now_ms).waited_ms)
            ticket.party_code, ticket.party_size = own.party_code, own.party_size
            ticket.party.extend(self._shown(one.person) for one in party)
        if table := self._tickets.table(own.match_id):
            ticket.ready_within_ms = max(0, own.called_ms + READY_CHECK_MS - now_ms)
            ticket.called.extend(self._shown(one.person) for one in table)
            ticket.ready_count = sum(one.state == pb.TICKET_STATE_READY for one in table)
        return ticket

    def _rating(self, person_id: str, game: str, tally: Tally) -> pb.PlayerRating:
        ladder = tally.ladder(game)
        rating = ladder.ratings[person_id]
        return pb.PlayerRating(
            person=self._shown(Person(person_id=person_id, name=tally.names[person_id])),
            game=game,
            points=points_of(rating),
            rank=ladder.ranks[person_id],
            matches=rating.matches,
            mu=rating.mu,
            sigma=rating.sigma,
        )

    def _shown(self, person: Person) -> Person:
        if person.person_id not in self._redactions.current.person_ids:
            return person
        return Person(person_id=person.person_id, name=HIDDEN_TEXT, bot=person.bot)


def _first_of_party(request: pb.EnterQueueRequest) -> TicketRecord:
    """Checks now all that rules will, so that nobody waits for a match that cannot be opened."""
    game, options = find_game(request.queue.game), parse_options(request.queue.options_json)
    table = open_table(game, request.queue.players or None, options)
    game.start(table, bytes(DEAL_BYTES), {})
    if request.party_size > table.players:
        raise InputError(f"a party of {request.party_size} is too large for {table.players} seats")
    given = msgspec.json.encode(options)
    # Every ticket holds them, and a table's tickets share one entry.
    if len(given) > (most := MAX_OPTIONS_BYTES // table.players):
        raise InputError(f"a queue for {table.players} takes options of up to {most >> 10} KiB")
    settled = msgspec.json.encode([game.name, table.players, table.options], order="sorted")
    return TicketRecord(
        state=pb.TICKET_STATE_WAITING,
        queue=pb.Queue(game=game.name, players=table.players, options_json=given.decode()),
        queue_key=hashlib.sha256(settled).digest(),
        party_code=secrets.token_hex(8),
        party_size=request.party_size or 1,
        with_bots=request.with_bots,
    )
