"""Stores a fork or an import. A retry, on any replica, finishes the same copy."""

from collections.abc import Sequence

from grpc import StatusCode

from matchlog.core.game import AnyGame
from matchlog.core.wording import coded
from matchlog.log.deal import commit
from matchlog.log.signing import Signer
from matchlog.log.what_if import rerun
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.storage.stored_match import StoredMatch
from matchlog.v1.internal_pb2 import CopyRequest, CopyResponse
from matchlog.v1.log_pb2 import CopyMarker, Entry
from matchlog_services.rules.live_match import LiveMatch
from matchlog_services.rules.registry import MatchRegistry
from matchlog_services.rules.seating import settle_plans

_ENTRIES_TO_END = 100  # What a full log may have gained by resignations, time-outs and rulings.


async def store_import(matches: MatchRegistry, request: CopyRequest) -> CopyResponse:
    marker = CopyMarker(length=len(request.entries), trailer=request.trailer)

    async def finish(live: LiveMatch) -> CopyResponse:
        stored = live.stored
        # The server may have this very match already, and more of it than the export has.
        has_it = stored.exists and len(stored.history) >= marker.length
        await _copy(matches, stored, request.entries, None if has_it else marker)
        return CopyResponse(match=stored.info())

    return await matches.run(request.match_id, finish)


async def store_fork(
    matches: MatchRegistry, game: AnyGame, signer: Signer, request: CopyRequest
) -> CopyResponse:
    forked = _forked_entry(game, signer, request)
    causes = rerun(request.entries, forked, request.line) if request.line else [forked]
    # All but the last of its own entries are stored as copies, so that no timer acts on them.
    marker = CopyMarker(length=len(request.entries) + len(causes) - 1)

    async def finish(live: LiveMatch) -> CopyResponse:
        stored = live.stored
        await _copy(matches, stored, request.entries, marker)
        for cause in causes[len(stored.history) - len(request.entries) :]:
            record = live.propose(cause)
            await stored.append(record, copied=record.entry.index < marker.length)
        return CopyResponse(match=stored.info())

    return await matches.run(request.match_id, finish)


def _forked_entry(game: AnyGame, signer: Signer, request: CopyRequest) -> Entry:
    first, last = Entry.FromString(request.entries[0]), Entry.FromString(request.entries[-1])
    entry = Entry(
        actor=request.actor,
        request_id=request.request_id,
        match_time_ms=last.match_time_ms,
        wall_time_ms=wall_ms(),
        forked=request.forked,
    )
    forked = entry.forked
    del forked.seats[:]
    forked.seats.extend(settle_plans(game, request.forked.seats, len(request.forked.seats)))
    forked.commitment.CopyFrom(commit(signer, request.match_id, first.opened.seed))
    forked.rerun = bool(request.line)
    if request.deal_afresh and last.position_hash:  # Before the deal, the new players make it anew.
        forked.fresh_deal = bytes.fromhex(signer.derive_secret("fresh deal", request.match_id))
    return entry


async def _copy(
    matches: MatchRegistry, stored: StoredMatch, entries: Sequence[bytes], marker: CopyMarker | None
) -> None:
    """Stores the missing entries. Any that the id already has must be a prefix of this copy."""
    held = (record.data for record in stored.history.records)
    same = all(one == other for one, other in zip(held, entries, strict=False))
    if not same or (marker and stored.sequence and stored.marker != marker):
        raise id_taken(stored.match_id)
    if marker and not stored.sequence:
        matches.require_room()
        if marker.length > (most := matches.limits.log_entries + _ENTRIES_TO_END):
            message = coded("copy-too-long", count=marker.length, most=most)
            raise ServiceError(StatusCode.RESOURCE_EXHAUSTED, message)
        await stored.begin_copy(marker)
    for data in entries[len(stored.history) :]:
        await stored.append_copied(data)


def id_taken(match_id: str) -> ServiceError:
    return ServiceError(StatusCode.ALREADY_EXISTS, coded("match-id-taken", match_id=match_id))
