"""ArbiterService: calls for an arbiter, and rulings."""

import copy
import secrets

from grpc import StatusCode

from matchlog.core.errors import InputError, require
from matchlog.core.game import DEAL_BYTES, AnyGame
from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.log.history import History
from matchlog.log.identifiers import check_request_id
from matchlog.log.ruling_origin import ORGANIZER_ID
from matchlog.log.rulings import check_ruling, may_rule
from matchlog.runtime.auth.access import require_holder
from matchlog.runtime.auth.tokens import Tokens
from matchlog.runtime.errors import ServiceError, denied, request_id_reused
from matchlog.v1 import arbiter_pb2 as pb
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.log_pb2 import RULING_ORIGIN_ARBITER, Called, Person, Ruling
from matchlog.v1.match_pb2 import MatchInfo
from matchlog_services.rules.live_match import LiveMatch
from matchlog_services.rules.registry import MatchRegistry
from matchlog_services.rules.seating import settle_plan


class ArbiterService:
    def __init__(self, game: AnyGame, matches: MatchRegistry, tokens: Tokens) -> None:
        self._game = game
        self._matches = matches
        self._tokens = tokens

    async def call_arbiter(
        self, request: pb.CallArbiterRequest, caller: Grant
    ) -> pb.CallArbiterResponse:
        check_request_id(request.request_id)

        async def call(live: LiveMatch) -> pb.CallArbiterResponse:
            info = live.match.info
            require_holder(caller, live.match, request.seat)
            if not info.arbiters and not info.tournament_id:
                raise ServiceError(StatusCode.FAILED_PRECONDITION, coded("no-arbiter"))
            entry = live.stamp(caller.person.person_id, request.request_id)
            entry.called.CopyFrom(Called(seat=request.seat))
            if first := live.stored.history.find(entry):
                if first.entry.called != entry.called:
                    raise request_id_reused(request.request_id)
            elif request.seat not in info.calling_seats:
                await live.append(entry)
            return pb.CallArbiterResponse()

        return await self._matches.run(request.match_id, call)

    async def rule(self, request: pb.RuleRequest, caller: Grant) -> pb.RuleResponse:
        if request.ruling.HasField("close_deal"):
            raise denied(coded("deal-closed-by-tournament"))
        if request.ruling.HasField("appoint"):
            raise denied(coded("appointed-by-tournament"))
        request.ruling.origin = RULING_ORIGIN_ARBITER
        request.ruling.ClearField("cause")
        return pb.RuleResponse(match=await self.make_ruling(request, caller.person))

    async def make_ruling(self, request: pb.RuleRequest, arbiter: Person) -> MatchInfo:
        check_request_id(request.request_id)
        ruling = await self._completed(request, arbiter)

        async def rule_once(live: LiveMatch) -> MatchInfo:
            history = live.stored.require()
            if live.stored.imported or not may_rule(live.match.info, arbiter.person_id):
                raise denied(coded("not-match-arbiter"))
            entry = live.stamp(arbiter.person_id, request.request_id)
            entry.ruling.CopyFrom(ruling)
            first = history.find(entry)
            try:
                if ruling.HasField("take_back"):
                    entry.ruling.take_back.to_entry = _entry_meant(history, request, arbiter)
                if not first:
                    check_ruling(live.match, entry.ruling, history.at)
                    _check_own_pause(live.match.info, ruling)
            except InputError as error:
                raise ServiceError(StatusCode.FAILED_PRECONDITION, str(error)) from None
            if not first:
                await live.append(entry)
                await live.append_due()
            elif not _repeats(entry.ruling, first.entry.ruling):
                raise request_id_reused(request.request_id)
            return self._matches.redactions.current.apply(live.stored.info(live=True))

        return await self._matches.run(request.match_id, rule_once)

    async def _completed(self, request: pb.RuleRequest, arbiter: Person) -> Ruling:
        ruling = Ruling()
        ruling.CopyFrom(request.ruling)
        ruling.DiscardUnknownFields()
        ruling.name = arbiter.name
        if ruling.HasField("take_back"):  # The arbiter must not be able to choose the deal.
            ruling.take_back.fresh_deal = secrets.token_bytes(DEAL_BYTES * request.deal_afresh)
        if ruling.HasField("substitute"):
            plan = ruling.substitute.plan
            if plan.HasField("person"):
                known = await self._tokens.find_person(plan.person.person_id)
                if not known:
                    raise InputError(coded("no-such-person", id=quote(plan.person.person_id)))
                plan.person.CopyFrom(known.person)
            plan.CopyFrom(settle_plan(self._game, plan))
        return ruling


def _check_own_pause(info: MatchInfo, ruling: Ruling) -> None:
    """Not part of `check_ruling`, because stored logs have such rulings."""
    if ruling.HasField("resume") and ruling.origin == RULING_ORIGIN_ARBITER:
        require(not info.held_by_tournament, coded("held-by-tournament"))


def _repeats(ruling: Ruling, first: Ruling) -> bool:
    """Whether a ruling is the one that its request id has made already."""
    if ruling.origin != RULING_ORIGIN_ARBITER:
        return True  # A tournament names its orders by their purpose, and may reword them.
    return _as_asked(ruling) == _as_asked(first)


def _as_asked(ruling: Ruling) -> Ruling:
    """Without what the server chose, which may differ from one attempt to the next."""
    asked = copy.copy(ruling)
    asked.ClearField("origin")  # The first release did not store it.
    if asked.take_back.fresh_deal:
        asked.take_back.fresh_deal = bytes(DEAL_BYTES)
    return asked


def _entry_meant(history: History, request: pb.RuleRequest, arbiter: Person) -> int:
    if not request.HasField("to_update"):
        if arbiter.person_id == ORGANIZER_ID:  # Trying indexes would count the secret entries.
            raise InputError(coded("take-back-needs-update"))
        return request.ruling.take_back.to_entry
    if not 1 <= request.to_update <= history.head.newest_update[None]:
        raise InputError(coded("no-such-update", number=request.to_update))
    return history.record_of_update(None, request.to_update).entry.index
