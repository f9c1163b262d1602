"""RulesService: a seat's actions, and its receipts."""

from grpc import StatusCode

from matchlog.core.game import AnyGame
from matchlog.core.wording import coded
from matchlog.log.export import MAX_EXPORT_BYTES
from matchlog.log.identifiers import check_request_id, game_of
from matchlog.log.match import Match, parse_action
from matchlog.log.signing import Signer
from matchlog.log.statements import sign_receipt
from matchlog.log.updates import UpdateRenderer, reason_for
from matchlog.runtime.auth.access import require_holder, require_seat
from matchlog.runtime.errors import ServiceError, no_such_match, request_id_reused
from matchlog.runtime.workers.pacing import next_slice
from matchlog.script.model import RESIGN
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.log_pb2 import Action, Signed
from matchlog.v1.rules_pb2 import ActRequest, ActResponse, GetReceiptRequest, GetReceiptResponse
from matchlog_services.rules.live_match import LiveMatch
from matchlog_services.rules.registry import MatchRegistry

_MAX_LOG_BYTES = MAX_EXPORT_BYTES // 2  # An export adds a hash to each entry, and base64.


class RulesService:
    def __init__(self, game: AnyGame, matches: MatchRegistry, signer: Signer) -> None:
        self._game = game
        self._matches = matches
        self._signer = signer

    async def act(self, request: ActRequest, caller: Grant) -> ActResponse:
        self._admit(caller, request.match_id, request.seat)
        check_request_id(request.request_id)
        action = parse_action(self._game, request.action)
        chatter = action is not RESIGN and self._game.is_chatter(action)

        async def judge(live: LiveMatch) -> ActResponse:
            history = live.stored.require()
            entry = live.stamp(caller.person.person_id, request.request_id)
            entry.action.CopyFrom(_action_of(request))
            if first := history.find(entry):
                if first.entry.action.text != request.action:
                    raise request_id_reused(request.request_id)
                await next_slice(entry.actor)  # A seek costs as much as dozens of actions.
                then = history.at(first.entry.index)
                return self._verdict(then, UpdateRenderer(then, self._matches.redactions.current))

            require_holder(caller, live.match, request.seat)
            if action is not RESIGN:
                self._require_room(live)
            rate_limit, seat = live.rate_limits[request.seat], live.match.seats[request.seat]
            if chatter:
                rate_limit.spend(seat)
            record = live.propose(entry)
            if not chatter and record.entry.HasField("refusal"):
                self._require_room(live)
                rate_limit.spend(seat)
            renderer = await live.append_record(record)
            verdict = self._verdict(live.match, renderer)
            await live.append_due()
            return verdict

        return await self._matches.run(request.match_id, judge, caller.person.person_id)

    async def get_receipt(self, request: GetReceiptRequest, caller: Grant) -> GetReceiptResponse:
        self._admit(caller, request.match_id, request.seat)

        async def sign_last_seen(live: LiveMatch) -> Signed:
            require_holder(caller, live.match, request.seat)
            # Sign the last entry that this seat may see. A later one would reveal others' drafts.
            newest = live.match.newest_update[request.seat]
            seen = live.stored.history.record_of_update(request.seat, newest)
            return sign_receipt(self._signer, live.match.info, request.seat, seen)

        receipt = await self._matches.run(request.match_id, sign_last_seen, caller.person.person_id)
        return GetReceiptResponse(receipt=receipt)

    def _admit(self, caller: Grant, match_id: str, seat: int) -> None:
        if game_of(match_id) != self._game.name:
            raise no_such_match(match_id)
        require_seat(caller, match_id, seat)

    def _require_room(self, live: LiveMatch) -> None:
        most = self._matches.limits.log_entries
        if len(live.stored.history) >= most or live.stored.history.size >= _MAX_LOG_BYTES:
            message = coded("log-full", most=most, mib=_MAX_LOG_BYTES >> 20)
            raise ServiceError(StatusCode.RESOURCE_EXHAUSTED, message)

    def _verdict(self, match: Match, renderer: UpdateRenderer) -> ActResponse:
        """The answer to the action in the match's last entry."""
        entry = match.last.entry
        seat, refused = entry.action.seat, entry.HasField("refusal")
        return ActResponse(
            accepted=not refused,
            reason=reason_for(match, self._matches.redactions.current) if refused else "",
            events=renderer.events(seat),
            update_number=match.newest_update[seat],
            receipt=sign_receipt(self._signer, match.info, seat, match.last),
        )


def _action_of(request: ActRequest) -> Action:
    return Action(
        seat=request.seat,
        text=request.action,
        sender_time_ms=request.sender_time_ms if request.HasField("sender_time_ms") else None,
        seen_update=request.seen_update if request.HasField("seen_update") else None,
    )
