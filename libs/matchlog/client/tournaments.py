"""Running a tournament, or playing in one. protos/matchlog/v1/tournament.proto has the details."""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from matchlog.client.connection import RetryingChannel, new_request_id
from matchlog.log.deal import RANDOMNESS_BYTES
from matchlog.v1 import tournament_pb2 as pb
from matchlog.v1.tournament_log_pb2 import TournamentEntry, TournamentSettings
from matchlog.v1.tournament_pb2_grpc import TournamentServiceStub


class Tournaments:
    """A client's `tournaments`."""

    def __init__(
        self,
        connection: RetryingChannel,
        token: Callable[[], str],
        person_token: Callable[[], Awaitable[str]],
    ) -> None:
        self._call = connection.call
        self._stub = TournamentServiceStub(connection.channel)
        self._token = token
        self._person_token = person_token

    async def list(self) -> Sequence[pb.TournamentSummary]:
        request = pb.ListTournamentsRequest()
        return (await self._call(self._stub.ListTournaments, request, self._token())).tournaments

    async def get(self, tournament_id: str, *, as_public: bool = False) -> pb.TournamentView:
        request = pb.GetTournamentRequest(tournament_id=tournament_id, as_public=as_public)
        return (await self._call(self._stub.GetTournament, request, self._token())).tournament

    async def export(
        self, tournament_id: str, file_format: str, *, as_public: bool = False
    ) -> bytes:
        """The results as "csv", "xlsx" or "json". The staff's have the members' ids."""
        request = pb.ExportResultsRequest(tournament_id=tournament_id, format=file_format)
        token = "" if as_public else self._token()
        return (await self._call(self._stub.ExportResults, request, token)).file

    async def export_log(self, tournament_id: str) -> bytes:
        """For the organizer, once it is over: its log and all its matches, as one signed file."""
        request = pb.ExportTournamentRequest(tournament_id=tournament_id)
        return (await self._call(self._stub.ExportTournament, request, self._token())).export

    async def enter(self, tournament_id: str, code: str, *, team: str = "") -> pb.Attendance:
        """Signs up with the code from the sign-up link, and checks in."""
        await self.attend(tournament_id, sign_up={"code": code, "team": team})
        return await self.attend(tournament_id, check_in=secrets.token_bytes(RANDOMNESS_BYTES))

    async def attend(self, tournament_id: str, **step: Any) -> pb.Attendance:
        """Takes a step of AttendTournamentRequest, such as `withdraw={}`."""
        request = pb.AttendTournamentRequest(
            request_id=new_request_id(), tournament_id=tournament_id, **step
        )
        token = await self._person_token()
        return (await self._call(self._stub.AttendTournament, request, token)).attendance

    async def attendance(self, tournament_id: str) -> pb.Attendance | None:
        """Where this client's person plays next; None if they have not entered."""
        request = pb.GetAttendanceRequest(tournament_id=tournament_id)
        found = await self._call(self._stub.GetAttendance, request, self._token())
        return found.attendance if found.HasField("attendance") else None

    async def create(self, settings: TournamentSettings) -> pb.TournamentView:
        """For the organizer."""
        request = pb.CreateTournamentRequest(request_id=new_request_id(), settings=settings)
        return (await self._call(self._stub.CreateTournament, request, self._token())).tournament

    async def direct(self, tournament_id: str, reason: str = "", **step: Any) -> pb.TournamentView:
        """For its staff: takes a step of DirectTournamentRequest, such as `pair={}`."""
        request = pb.DirectTournamentRequest(
            request_id=new_request_id(), tournament_id=tournament_id, reason=reason, **step
        )
        return (await self._call(self._stub.DirectTournament, request, self._token())).tournament

    async def cards(self, tournament_id: str) -> Sequence[pb.PlayerCard]:
        """For the organizer."""
        request = pb.ListCardsRequest(tournament_id=tournament_id)
        return (await self._call(self._stub.ListCards, request, self._token())).cards

    async def known(
        self, tournament_id: str, players: Sequence[TournamentEntry.Registration]
    ) -> Sequence[str]:
        """For the organizer: the id that each of them has already, or "" if they are new."""
        request = pb.PreviewRosterRequest(tournament_id=tournament_id, players=players)
        return (await self._call(self._stub.PreviewRoster, request, self._token())).known
