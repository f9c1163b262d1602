"""TournamentService."""

import asyncio
import secrets
from functools import partial

from matchlog.core.errors import InputError
from matchlog.core.text import unknown
from matchlog.core.wording import as_json, coded
from matchlog.log.deal import SEED_BYTES, commit
from matchlog.log.identifiers import check_request_id
from matchlog.log.signing import Signer
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import denied
from matchlog.runtime.hosting.host import Host
from matchlog.tournament import Tournament
from matchlog.tournament.commands import registration
from matchlog.tournament.reports import export
from matchlog.tournament.rosters.roster import read_roster
from matchlog.tournament.settings import Settings
from matchlog.v1 import tournament_pb2 as pb
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.matchmaking_pb2 import ROLE_ARBITER, ROLE_ORGANIZER
from matchlog_services.matchmaking.tournaments import archive, attendance, steps
from matchlog_services.matchmaking.tournaments.log import Author
from matchlog_services.matchmaking.tournaments.people import People
from matchlog_services.matchmaking.tournaments.reconciler import Reconciler
from matchlog_services.matchmaking.tournaments.registry import ID_CHARS, TournamentRegistry
from matchlog_services.matchmaking.tournaments.summaries import SummaryCache
from matchlog_services.matchmaking.tournaments.views import TournamentViews

_EXPORTS = {
    "csv": (export.to_csv, "text/csv"),
    "xlsx": (export.to_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "json": (export.to_json, "application/json"),
}


class TournamentService:
    def __init__(self, registry: TournamentRegistry, host: Host, signer: Signer) -> None:
        self._registry = registry
        self._bus = host.bus
        self._redactions = host.redactions
        self._signer = signer
        self._people = People(host.tokens, signer)
        self._views = TournamentViews()
        self._summaries = SummaryCache(host.bus, registry)

    async def create_tournament(
        self, request: pb.CreateTournamentRequest, caller: Grant
    ) -> pb.CreateTournamentResponse:
        author = _author(request.request_id, caller)
        settings = await steps.hosted_settings(request.settings, Settings(), self._people)
        tournament_id = self._signer.derive_secret("tournament", request.request_id)[:ID_CHARS]
        seed = secrets.token_bytes(SEED_BYTES)
        commitment = commit(self._signer, tournament_id, seed)
        entry = registration.create(tournament_id, settings, seed, commitment)
        reconciler = self._registry.reconcilers.get(tournament_id)
        await reconciler.log.commit(lambda found: None if found.length else entry, author)
        return pb.CreateTournamentResponse(tournament=self._view(reconciler, caller))

    async def list_tournaments(
        self, _: pb.ListTournamentsRequest, caller: Grant
    ) -> pb.ListTournamentsResponse:
        summaries = await self._summaries.summaries(caller.person.person_id)
        return pb.ListTournamentsResponse(tournaments=summaries)

    async def get_tournament(
        self, request: pb.GetTournamentRequest, caller: Grant
    ) -> pb.GetTournamentResponse:
        reconciler = await self._registry.find(request.tournament_id)
        view = self._view(
            reconciler, Grant() if request.as_public else caller, request.known_version
        )
        return pb.GetTournamentResponse(tournament=view)

    async def preview_roster(
        self, request: pb.PreviewRosterRequest, _: Grant
    ) -> pb.PreviewRosterResponse:
        roster = await asyncio.to_thread(read_roster, request.file, request.teams)
        return pb.PreviewRosterResponse(
            source=roster.source,
            players=roster.players,
            rows=roster.rows,
            columns=roster.columns,
            ignored=roster.ignored,
            warnings=roster.warnings,
            wording_json=as_json([roster.source, *roster.warnings]),
        )

    async def direct_tournament(
        self, request: pb.DirectTournamentRequest, caller: Grant
    ) -> pb.DirectTournamentResponse:
        author = _author(request.request_id, caller)
        reconciler = await self._registry.find(request.tournament_id)
        log = reconciler.log
        if not _is_staff(log.live, caller):
            raise denied(coded("not-tournament-staff"))
        if caller.role != ROLE_ORGANIZER:
            steps.require_arbiters_step(request)
        if not log.has_answered(author):
            await log.commit(await steps.prepare(request, log.live, self._people), author)
        return pb.DirectTournamentResponse(tournament=self._view(reconciler, caller))

    async def attend_tournament(
        self, request: pb.AttendTournamentRequest, caller: Grant
    ) -> pb.AttendTournamentResponse:
        author = _author(request.request_id, caller)
        log = (await self._registry.find(request.tournament_id)).log
        code = self._people.sign_up_code(log.live.id)
        step = partial(attendance.attend, request=request, person=caller.person, code=code)
        await log.commit(step, author)
        return pb.AttendTournamentResponse(attendance=self._attendance(log.live, caller))

    async def get_attendance(
        self, request: pb.GetAttendanceRequest, caller: Grant
    ) -> pb.GetAttendanceResponse:
        log = (await self._registry.find(request.tournament_id)).log
        return pb.GetAttendanceResponse(attendance=self._attendance(log.live, caller))

    async def list_cards(self, request: pb.ListCardsRequest, _: Grant) -> pb.ListCardsResponse:
        log = (await self._registry.find(request.tournament_id)).log
        return pb.ListCardsResponse(cards=self._people.cards(log.live))

    async def export_results(
        self, request: pb.ExportResultsRequest, caller: Grant
    ) -> pb.ExportResultsResponse:
        if request.format not in _EXPORTS:
            raise InputError(unknown(coded("noun-file-format"), request.format, _EXPORTS))
        log = (await self._registry.find(request.tournament_id)).log
        report = self._views.report(log, self._redactions.current, _is_staff(log.live, caller))
        write, media_type = _EXPORTS[request.format]
        file = await asyncio.to_thread(write, report)
        return pb.ExportResultsResponse(file=file, media_type=media_type)

    async def export_tournament(
        self, request: pb.ExportTournamentRequest, _: Grant
    ) -> pb.ExportTournamentResponse:
        log = (await self._registry.find(request.tournament_id)).log
        file = await archive.export_tournament(log, self._bus, self._signer)
        return pb.ExportTournamentResponse(export=file)

    def _view(self, reconciler: Reconciler, caller: Grant, known: str = "") -> pb.TournamentView:
        staff = _is_staff(reconciler.log.live, caller)
        view = self._views.view(reconciler, self._redactions.current, staff, known)
        if caller.role == ROLE_ORGANIZER:
            view.sign_up_code = self._people.sign_up_code(view.tournament_id)
        return view

    def _attendance(self, tournament: Tournament, caller: Grant) -> pb.Attendance | None:
        person_id = caller.person.person_id
        return attendance.attendance(tournament, person_id, self._redactions.current, wall_ms())


def _author(request_id: str, caller: Grant) -> Author:
    check_request_id(request_id)
    return Author(caller.person.person_id, caller.person.name, request_id)


def _is_staff(tournament: Tournament, caller: Grant) -> bool:
    """A seat token never counts as staff, because it is shared in links and with bots."""
    named = any(one.person_id == caller.person.person_id for one in tournament.settings.arbiters)
    return caller.role == ROLE_ORGANIZER or (caller.role == ROLE_ARBITER and named)
