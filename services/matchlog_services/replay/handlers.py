"""ReplayService. A sealed log is shown only through `_attest`, where rules enforces the seal."""

import asyncio

import msgspec
from grpc import StatusCode

from matchlog.core.errors import InputError
from matchlog.core.wording import as_json, coded
from matchlog.log.audit import audit, audit_export
from matchlog.log.export import Export
from matchlog.log.history import checked_index
from matchlog.log.identifiers import check_request_id, derive_match_id
from matchlog.log.match import check_seat
from matchlog.log.record import BrokenLog
from matchlog.log.updates import action_text, refusals_in, update_for
from matchlog.log.what_if import line_from
from matchlog.runtime.auth.access import is_insider, require_sight, unreserved
from matchlog.runtime.errors import ServiceError, denied, unavailable
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.subjects import MAX_ENTRY_BYTES
from matchlog.runtime.storage.redaction_store import RedactionStore
from matchlog.runtime.storage.stored_match import StoredMatch
from matchlog.v1 import replay_pb2 as pb
from matchlog.v1.internal_pb2 import AttestRequest, AttestResponse, CopyRequest, CopyResponse, Grant
from matchlog.v1.log_pb2 import Forked, SeatPlan, Signed, Trailer
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_WAITING
from matchlog.v1.matchmaking_pb2 import ROLE_ARBITER, ROLE_HOUSE_BOT
from matchlog_services.replay.match_cache import MatchCache
from matchlog_services.replay.search.index import SearchIndex

_LogRequest = (
    pb.GetPositionRequest | pb.ExportMatchRequest | pb.AuditMatchRequest | pb.ForkMatchRequest
)


class ReplayService:
    def __init__(
        self, bus: Bus, matches: MatchCache, index: SearchIndex, redactions: RedactionStore
    ) -> None:
        self._bus = bus
        self._matches = matches
        self._index = index
        self._redactions = redactions

    async def get_match(self, request: pb.GetMatchRequest, caller: Grant) -> pb.GetMatchResponse:
        async with self._matches.acquire(request.match_id) as stored:
            require_sight(caller, stored.history.head.info)
            info = stored.info(live=is_insider(caller, stored.history.head.info))
        return pb.GetMatchResponse(match=self._redactions.current.apply(info))

    async def list_matches(
        self, request: pb.ListMatchesRequest, caller: Grant
    ) -> pb.ListMatchesResponse:
        house = caller.role == ROLE_HOUSE_BOT
        if request.wanting_bots and not house:  # It would tell who has finished, ahead of a delay.
            raise denied(coded("search-needs-house-bot"))
        return await self._index.search(request, self._redactions.current, caller)

    async def list_refusals(
        self, request: pb.ListRefusalsRequest, _: Grant
    ) -> pb.ListRefusalsResponse:
        async with self._matches.acquire(request.match_id) as stored:
            if stored.sealed:
                raise denied(coded("refusals-sealed", match_id=request.match_id))
            refusals = refusals_in(stored.history, self._redactions.current)
            return pb.ListRefusalsResponse(refusals=refusals)

    async def get_position(
        self, request: pb.GetPositionRequest, caller: Grant
    ) -> pb.GetPositionResponse:
        async with self._matches.acquire(request.match_id) as stored:
            count = 0 if stored.sealed else len(stored.history)
        if not count:
            _, count, stored = await self._attest(request, caller, "position")
        match = stored.history.at(
            checked_index(request.at if request.HasField("at") else count - 1, count)
        )
        seat = request.seat if request.HasField("seat") else None
        check_seat(match, seat)
        state = msgspec.json.encode(match.position.state()).decode() if match.position else ""
        redactions, entry = self._redactions.current, match.last.entry
        position = pb.GetPositionResponse(
            update=update_for(match, seat, redactions), state_json=state, entry_count=count
        )
        if entry.HasField("action"):
            position.acting_seat, position.action = (
                entry.action.seat,
                action_text(match, redactions),
            )
        return position

    async def export_match(
        self, request: pb.ExportMatchRequest, caller: Grant
    ) -> pb.ExportMatchResponse:
        export, _ = await self._export(request, caller, "export")
        return pb.ExportMatchResponse(export=export.to_bytes())

    async def audit_match(
        self, request: pb.AuditMatchRequest, caller: Grant
    ) -> pb.AuditMatchResponse:
        try:
            export, _ = await self._export(request, caller, "audit")
            await asyncio.to_thread(audit_export, export)
        except (BrokenLog, ServiceError) as error:
            if isinstance(error, ServiceError) and error.code != StatusCode.DATA_LOSS:
                raise
            return pb.AuditMatchResponse(problem=str(error), wording_json=as_json(str(error)))
        return pb.AuditMatchResponse(passed=True, entry_count=len(export.entries))

    async def fork_match(self, request: pb.ForkMatchRequest, caller: Grant) -> pb.ForkMatchResponse:
        check_request_id(request.request_id)
        export, stored = await self._export(request, caller, "fork")
        history, sealed = stored.history, stored.sealed
        parent, count = history.head.info, len(export.entries)
        at = checked_index(request.at, count)
        line = line_from(history, at, request.replace, count) if request.replace else []
        kept = at - 1 if line else at
        if line and history.at(kept).info.stage == STAGE_WAITING:
            raise InputError(coded("fork-before-play", index=at))
        if history.at(kept).info.stage == STAGE_OVER:
            end = next(one.entry.index for one in history.records if one.entry.HasField("result"))
            raise InputError(coded("fork-past-end", index=end))
        if len(request.seats) not in (0, len(parent.seats)):
            raise InputError(
                coded("wrong-seat-count", seats=len(parent.seats), given=len(request.seats))
            )

        actor = caller.person.person_id
        match_id = derive_match_id(parent.game, actor, request.request_id)
        forked = Forked(
            match_id=match_id,
            parent_id=request.match_id,
            seats=unreserved(request.seats) or [SeatPlan()] * len(parent.seats),
            arbiters=parent.arbiters if sealed else (),
            private=sealed,
        )
        order = CopyRequest(
            match_id=match_id,
            request_id=request.request_id,
            actor=actor,
            entries=export.entries[: kept + 1],
            line=line,
            deal_afresh=request.deal_afresh,
            forked=forked,
        )
        return pb.ForkMatchResponse(match=(await self._bus.call(order, CopyResponse)).match)

    async def import_match(
        self, request: pb.ImportMatchRequest, _: Grant
    ) -> pb.ImportMatchResponse:
        try:
            audited = await asyncio.to_thread(audit, request.export)
        except BrokenLog as error:
            raise InputError(coded("import-fails-audit", cause=str(error))) from None
        info, export = audited.history.head.info, audited.export
        if info.sealed:
            raise ServiceError(StatusCode.FAILED_PRECONDITION, coded("import-sealed"))
        if max(map(len, export.entries)) > MAX_ENTRY_BYTES:
            raise InputError(coded("import-entry-too-large", kib=MAX_ENTRY_BYTES >> 10))
        order = CopyRequest(match_id=info.match_id, entries=export.entries, trailer=export.trailer)
        return pb.ImportMatchResponse(match=(await self._bus.call(order, CopyResponse)).match)

    async def _export(
        self, request: _LogRequest, caller: Grant, purpose: str
    ) -> tuple[Export, StoredMatch]:
        trailer, count, stored = await self._attest(request, caller, purpose)
        return Export([record.data for record in stored.history.records[:count]], trailer), stored

    async def _attest(
        self, request: _LogRequest, caller: Grant, purpose: str
    ) -> tuple[Signed, int, StoredMatch]:
        """Gives the signed trailer, how many entries it covers, and the log.

        The log may grow at any later await, so read only that many entries of it.
        """
        order = AttestRequest(
            match_id=request.match_id,
            request_id=request.request_id,
            # Only an arbiter's own token opens a sealed log, not a seat token that they hold.
            actor=caller.person.person_id if caller.role == ROLE_ARBITER else "",
            purpose=purpose,
        )
        trailer = (await self._bus.call(order, AttestResponse)).trailer
        count = Trailer.FromString(trailer.body).entry_count
        async with self._matches.acquire(request.match_id) as stored:
            if len(stored.history) < count:
                raise unavailable("the log has more than was read")
            return trailer, count, stored
