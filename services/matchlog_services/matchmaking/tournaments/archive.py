"""Gathers a finished tournament's log and its matches into one signed file."""

import asyncio

from grpc import StatusCode

from matchlog.core.wording import coded
from matchlog.log.export import MAX_EXPORT_BYTES, Export, parse_export
from matchlog.log.signing import Signer
from matchlog.runtime.errors import ServiceError
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.subjects import TOURNAMENT_LOGS
from matchlog.runtime.storage.log_store import LogStore
from matchlog.tournament import Tournament, fold
from matchlog.tournament.archive import counts_as, sign_archive
from matchlog.tournament.formats import pairing
from matchlog.v1 import log_pb2
from matchlog.v1.replay_pb2 import ExportMatchRequest, ExportMatchResponse
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from matchlog_services.matchmaking.tournaments.log import TournamentLog

_MATCHES_AT_ONCE = 8


async def export_tournament(log: TournamentLog, bus: Bus, signer: Signer) -> bytes:
    store = LogStore(bus, TOURNAMENT_LOGS)
    while True:
        entries = [stored.data async for stored in store.read(log.live.id)]
        tournament = await asyncio.to_thread(fold, entries)
        _require_finished(tournament)
        matches = await _fetch_matches(tournament, bus)
        data = sign_archive(signer, entries, matches).to_bytes()
        _require_room(len(data))
        if tournament.revealed or not tournament.duplicate:
            return data
        # Reveal last, so a failed export does not end the event. Then export again, with the entry.
        await log.commit(_reveal)


def _reveal(tournament: Tournament) -> Entry | None:
    _require_finished(tournament)
    return None if tournament.revealed else Entry(revealed=log_pb2.Nothing())


def _require_finished(tournament: Tournament) -> None:
    if not pairing.finished(tournament):
        raise _not_yet(coded("tournament-unfinished"))


async def _fetch_matches(tournament: Tournament, bus: Bus) -> list[Export]:
    keys = [match.key for _, _, match in tournament.matches() if match.match_id]
    matches: list[Export] = []
    size = 0
    for start in range(0, len(keys), _MATCHES_AT_ONCE):
        batch = keys[start : start + _MATCHES_AT_ONCE]
        matches += await asyncio.gather(*(_fetch(tournament, key, bus) for key in batch))
        size += sum(len(entry) for match in matches[start:] for entry in match.entries)
        _require_room(size)
    return matches


async def _fetch(tournament: Tournament, key: str, bus: Bus) -> Export:
    _, table, match = tournament.match(key)
    try:  # With no token, so it gets only what anyone could.
        answer = await bus.call(ExportMatchRequest(match_id=match.match_id), ExportMatchResponse)
    except ServiceError as error:
        if error.code != StatusCode.PERMISSION_DENIED:
            raise
        raise _not_yet(coded("match-still-sealed", match_id=match.match_id)) from None
    export = parse_export(answer.export)
    entries = map(log_pb2.Entry.FromString, reversed(export.entries))
    end = next(entry for entry in entries if entry.HasField("result"))
    ruled = match.corrected or end.ruling.HasField("result")
    if ruled and match.result and not table.annulled and not counts_as(match.result, end.result):
        raise _not_yet(coded("ruling-pending", match_id=match.match_id))
    return export


def _require_room(size: int) -> None:
    if size > MAX_EXPORT_BYTES:
        limit = f"{MAX_EXPORT_BYTES >> 20} MiB"
        message = coded("tournament-export-too-large", limit=limit)
        raise ServiceError(StatusCode.OUT_OF_RANGE, message)


def _not_yet(cause: str) -> ServiceError:
    return ServiceError(StatusCode.FAILED_PRECONDITION, coded("not-exportable-yet", cause=cause))
