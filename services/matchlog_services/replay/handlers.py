"""ReplayService. Whatever shows a log goes through `_export`, where rules enforces the seal."""

import asyncio
from itertools import islice

import msgspec
from grpc import StatusCode

from matchlog.core.errors import InputError
from matchlog.log.audit import audit, audit_export
from matchlog.log.export import Export
from matchlog.log.history import History
from matchlog.log.identifiers import check_request_id, derive_match_id
from matchlog.log.match import check_seat
from matchlog.log.record import BrokenLog
from matchlog.log.updates import update_for, updates_after
from matchlog.runtime.access import require_seat, require_sight
from matchlog.runtime.bus import Bus
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.store import MAX_ENTRY_BYTES
from matchlog.v1 import replay_pb2 as pb
from matchlog.v1.internal_pb2 import AttestRequest, AttestResponse, CopyRequest, CopyResponse, Grant
from matchlog.v1.log_pb2 import Forked, SeatPlan, Trailer
from matchlog.v1.match_pb2 import STAGE_OVER
from matchlog.v1.matchmaking_pb2 import ROLE_HOUSE_BOT
from matchlog_services.replay.index import Index
from matchlog_services.replay.shelf import Shelf

UPDATES_PER_PAGE = 200

_LogRequest = (
    pb.GetPositionRequest | pb.ExportMatchRequest | pb.AuditMatchRequest | pb.ForkMatchRequest
)


class Replay:
    def __init__(self, bus: Bus, shelf: Shelf, index: Index) -> None:
        self._bus = bus
        self._shelf = shelf
        self._index = index

    async def get_match(self, request: pb.GetMatchRequest, caller: Grant) -> pb.GetMatchResponse:
        async with self._shelf.borrow(request.match_id) as stored:
            info = stored.info()
        require_sight(caller, info)
        return pb.GetMatchResponse(match=info)

    async def list_matches(
        self, request: pb.ListMatchesRequest, caller: Grant
    ) -> pb.ListMatchesResponse:
        return await self._index.search(request, private=caller.role == ROLE_HOUSE_BOT)

    async def list_updates(
        self, request: pb.ListUpdatesRequest, caller: Grant
    ) -> pb.ListUpdatesResponse:
        seat = request.seat if request.HasField("seat") else None
        async with self._shelf.borrow(request.match_id) as stored:
            match = stored.history.head
            require_sight(caller, match.info)
            check_seat(match, seat)
            if seat is not None and match.info.sealed:
                require_seat(caller, request.match_id, seat)
            newest = match.newest_update[seat]
            after = request.after if request.HasField("after") else newest - 1
            if after > newest:
                raise InputError(f"there is no update {after} yet: the newest is {newest}")
            updates = islice(updates_after(stored.history, seat, after), UPDATES_PER_PAGE)
            return pb.ListUpdatesResponse(updates=updates, newest=newest, stage=match.info.stage)

    async def get_position(
        self, request: pb.GetPositionRequest, caller: Grant
    ) -> pb.GetPositionResponse:
        export, history = await self._export(request, caller, "position")
        count = len(export.entries)
        match = history.at(_attested(request.at if request.HasField("at") else count - 1, count))
        seat = request.seat if request.HasField("seat") else None
        check_seat(match, seat)
        state = msgspec.json.encode(match.position.state()).decode() if match.position else ""
        return pb.GetPositionResponse(
            update=update_for(match, seat), state_json=state, entry_count=count
        )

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
        except BrokenLog as error:
            return pb.AuditMatchResponse(problem=str(error))
        except ServiceError as error:
            if error.code != StatusCode.DATA_LOSS:
                raise
            return pb.AuditMatchResponse(problem=error.message)
        return pb.AuditMatchResponse(passed=True, entry_count=len(export.entries))

    async def fork_match(self, request: pb.ForkMatchRequest, caller: Grant) -> pb.ForkMatchResponse:
        check_request_id(request.request_id)
        export, history = await self._export(request, caller, "fork")
        parent, count = history.head.info, len(export.entries)
        if history.at(_attested(request.at, count)).info.stage == STAGE_OVER:
            end = next(one.entry.index for one in history.records if one.entry.HasField("result"))
            raise InputError(f"the match is over from entry {end} on; fork it before that")
        if len(request.seats) not in (0, len(parent.seats)):
            raise InputError(f"the match has {len(parent.seats)} seats, not {len(request.seats)}")

        actor = caller.person.person_id
        match_id = derive_match_id(parent.game, actor, request.request_id)
        forked = Forked(
            match_id=match_id,
            parent_id=request.match_id,
            seats=request.seats or [SeatPlan()] * len(parent.seats),
            arbiters=parent.arbiters if parent.sealed else (),
            private=parent.sealed,
        )
        order = CopyRequest(
            match_id=match_id,
            request_id=request.request_id,
            actor=actor,
            entries=export.entries[: request.at + 1],
            forked=forked,
        )
        return pb.ForkMatchResponse(match=(await self._bus.call(order, CopyResponse)).match)

    async def import_match(
        self, request: pb.ImportMatchRequest, _: Grant
    ) -> pb.ImportMatchResponse:
        try:
            audited = await asyncio.to_thread(audit, request.export)
        except BrokenLog as error:
            raise InputError(f"the export fails its audit: {error}") from None
        info, export = audited.history.head.info, audited.export
        if info.sealed:
            message = "the export is of a sealed match, and importing it would publish its secrets"
            raise ServiceError(StatusCode.FAILED_PRECONDITION, message)
        if max(map(len, export.entries)) > MAX_ENTRY_BYTES:
            raise InputError(f"the export has an entry of over {MAX_ENTRY_BYTES >> 10} KiB")
        order = CopyRequest(match_id=info.match_id, entries=export.entries, trailer=export.trailer)
        return pb.ImportMatchResponse(match=(await self._bus.call(order, CopyResponse)).match)

    async def _export(
        self, request: _LogRequest, caller: Grant, purpose: str
    ) -> tuple[Export, History]:
        """The log as far as rules attests it. The history may run on: use it before any await."""
        order = AttestRequest(
            match_id=request.match_id,
            request_id=request.request_id,
            actor=caller.person.person_id,
            purpose=purpose,
        )
        trailer = (await self._bus.call(order, AttestResponse)).trailer
        count = Trailer.FromString(trailer.body).entry_count
        async with self._shelf.borrow(request.match_id) as stored:
            entries = [record.data for record in stored.history.records[:count]]
            return Export(entries, trailer), stored.history


def _attested(index: int, count: int) -> int:
    if index >= count:
        raise InputError(f"there is no entry {index}: the entries are 0 to {count - 1}")
    return index
