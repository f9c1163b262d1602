"""TournamentService."""

import secrets
from functools import partial
from typing import TypeAlias

from matchlog.core.errors import InputError
from matchlog.core.text import unknown
from matchlog.core.wording import coded
from matchlog.log.deal import SEED_BYTES, commit
from matchlog.log.identifiers import check_request_id
from matchlog.log.signing import Signer
from matchlog.runtime.errors import denied
from matchlog.runtime.hosting.host import Host
from matchlog.tournament import Tournament
from matchlog.tournament.commands import registration
from matchlog.tournament.reports import export
from matchlog.tournament.settings import Settings
from matchlog.v1 import tournament_pb2 as pb
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.matchmaking_pb2 import ROLE_ARBITER, ROLE_ORGANIZER
from matchlog_services.matchmaking.tournaments import archive, attendance, attending, rosters, steps
from matchlog_services.matchmaking.tournaments.editions import Editions
from matchlog_services.matchmaking.tournaments.log import Author, TournamentLog
from matchlog_services.matchmaking.tournaments.people import People
from matchlog_services.matchmaking.tournaments.reconciler import Reconciler
from matchlog_services.matchmaking.tournaments.registry import ID_CHARS, TournamentRegistry
from matchlog_services.matchmaking.tournaments.summaries import SummaryCache
from matchlog_services.matchmaking.tournaments.views import view_of

_Change: TypeAlias = (
    pb.CreateTournamentRequest | pb.DirectTournamentRequest | pb.AttendTournamentRequest
)

_DIGEST_BYTES = 16
_EXPORTS = {
    "csv": (export.to_csv, "text/csv"),
    "xlsx": (export.to_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "json": (export.to_json, "application/json"),
}


class TournamentService:
    def __init__(self, registry: TournamentRegistry, host: Host, signer: Signer) -> None:
        self._registry = registry
        self._bus = host.bus
        self._workers = registry.workers
        self._signer = signer
        self._people = People(host.tokens, signer)
        self._editions = Editions(host.redactions)
        self._attendances = attendance.Attendances(host.redactions)
        self._summaries = SummaryCache(host.bus, registry)

    async def create_tournament(
        self, request: pb.CreateTournamentRequest, caller: Grant
    ) -> pb.CreateTournamentResponse:
        author = self._author(request, caller)
        settings = await steps.hosted_settings(request.settings, Settings(), self._people)
        tournament_id = self._signer.derive_secret("tournament", request.request_id)[:ID_CHARS]
        seed = secrets.token_bytes(SEED_BYTES)
        commitment = commit(self._signer, tournament_id, seed)
        entry = registration.create(tournament_id, settings, seed, commitment)
        reconciler = self._registry.reconcilers.get(tournament_id)
        await reconciler.log.commit(lambda found: None if found.length else entry, author)
        return pb.CreateTournamentResponse(tournament=await self._view(reconciler, caller))

    async def list_tournaments(
        self, _: pb.ListTournamentsRequest, caller: Grant
    ) -> pb.ListTournamentsResponse:
        summaries = await self._summaries.summaries(caller.person.person_id)
        return pb.ListTournamentsResponse(tournaments=summaries)

    async def get_tournament(
        self, request: pb.GetTournamentRequest, caller: Grant
    ) -> pb.GetTournamentResponse:
        reconciler = await self._registry.find(request.tournament_id)
        view = await self._view(
            reconciler, Grant() if request.as_public else caller, request.known_version
        )
        return pb.GetTournamentResponse(tournament=view)

    async def preview_roster(
        self, request: pb.PreviewRosterRequest, caller: Grant
    ) -> pb.PreviewRosterResponse:
        return await rosters.preview(request, self._registry, caller.person.person_id)

    async def direct_tournament(
        self, request: pb.DirectTournamentRequest, caller: Grant
    ) -> pb.DirectTournamentResponse:
        author = self._author(request, caller)
        reconciler = await self._registry.find(request.tournament_id)
        log = reconciler.log
        if not _is_staff(log.live, caller):
            raise denied(coded("not-tournament-staff"))
        if caller.role != ROLE_ORGANIZER:
            steps.require_arbiters_step(request)
        if not log.has_answered(author):
            command = await steps.prepare(request, reconciler, self._people, author.person_id)
            await log.commit(command, author)
        return pb.DirectTournamentResponse(tournament=await self._view(reconciler, caller))

    async def attend_tournament(
        self, request: pb.AttendTournamentRequest, caller: Grant
    ) -> pb.AttendTournamentResponse:
        author = self._author(request, caller)
        log = (await self._registry.find(request.tournament_id)).log
        code = self._people.sign_up_code(log.live.id)
        step = partial(attending.attend, request=request, person=caller.person, code=code)
        await log.commit(step, author)
        return pb.AttendTournamentResponse(attendance=self._attendance(log, caller))

    async def get_attendance(
        self, request: pb.GetAttendanceRequest, caller: Grant
    ) -> pb.GetAttendanceResponse:
        log = (await self._registry.find(request.tournament_id)).log
        return pb.GetAttendanceResponse(attendance=self._attendance(log, caller))

    async def list_cards(self, request: pb.ListCardsRequest, _: Grant) -> pb.ListCardsResponse:
        log = (await self._registry.find(request.tournament_id)).log
        return pb.ListCardsResponse(cards=await self._people.cards(log.live))

    async def export_results(
        self, request: pb.ExportResultsRequest, caller: Grant
    ) -> pb.ExportResultsResponse:
        if request.format not in _EXPORTS:
            raise InputError(unknown(coded("noun-file-format"), request.format, _EXPORTS))
        log = (await self._registry.find(request.tournament_id)).log
        write, media_type = _EXPORTS[request.format]
        edition = await self._editions.get(log, _is_staff(log.live, caller), write)
        return pb.ExportResultsResponse(file=edition.content, media_type=media_type)

    async def export_tournament(
        self, request: pb.ExportTournamentRequest, _: Grant
    ) -> pb.ExportTournamentResponse:
        log = (await self._registry.find(request.tournament_id)).log
        file = await archive.export_tournament(log, self._bus, self._signer, self._workers)
        return pb.ExportTournamentResponse(export=file)

    async def _view(
        self, reconciler: Reconciler, caller: Grant, known_version: str = ""
    ) -> pb.TournamentView:
        staff = _is_staff(reconciler.log.live, caller)
        view = await view_of(reconciler, self._editions, staff, known_version)
        if caller.role == ROLE_ORGANIZER:
            view.sign_up_code = self._people.sign_up_code(view.tournament_id)
        return view

    def _attendance(self, log: TournamentLog, caller: Grant) -> pb.Attendance | None:
        return self._attendances.of(log, caller.person.person_id)

    def _author(self, request: _Change, caller: Grant) -> Author:
        """The digest is keyed, since a request may hold a secret such as the sign-up code."""
        check_request_id(request.request_id)
        sent = request.SerializeToString(deterministic=True).hex()
        digest = bytes.fromhex(self._signer.derive_secret("request", sent))[:_DIGEST_BYTES]
        return Author(caller.person.person_id, caller.person.name, request.request_id, digest)


def _is_staff(tournament: Tournament, caller: Grant) -> bool:
    """A seat token never counts as staff, because it is shared in links and with bots."""
    named = any(one.person_id == caller.person.person_id for one in tournament.settings.arbiters)
    return caller.role == ROLE_ORGANIZER or (caller.role == ROLE_ARBITER and named)
