"""A player's own page: where they play next, or what became of their last table."""

from collections import defaultdict
from weakref import WeakKeyDictionary

from matchlog.log.redactions import Redactions
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.storage.redaction_store import RedactionStore
from matchlog.tournament import Tournament
from matchlog.tournament.commands.timekeeping import forfeits_at_ms
from matchlog.tournament.formats import pairing
from matchlog.tournament.formats.standings import table_places
from matchlog.tournament.reports.audiences import redacted, stand_in_names
from matchlog.tournament.reports.whereabouts import (
    calls_made,
    last_tables,
    open_tables,
    outcome_kind,
)
from matchlog.tournament.state import ACTIVE, Player
from matchlog.tournament.tables import PairedTable
from matchlog.v1.tournament_pb2 import Attendance
from matchlog_services.matchmaking.tournaments.log import TournamentLog

_ANNOUNCEMENTS = 20


class Attendances:
    """Reads a tournament once for each change, so that a player's page costs one look-up."""

    def __init__(self, redactions: RedactionStore) -> None:
        self._redactions = redactions
        self._indexes = WeakKeyDictionary[TournamentLog, _Index]()

    def of(self, log: TournamentLog, person_id: str) -> Attendance | None:
        index, redactions = self._indexes.get(log), self._redactions.current
        if not index or index.version != (log.live.length, redactions.revision):
            index = self._indexes[log] = _Index(log.live, redactions)
        return index.attendance(person_id)


class _Index:
    def __init__(self, tournament: Tournament, redactions: Redactions) -> None:
        self.version = tournament.length, redactions.revision
        self._tournament = tournament
        self._players = {one.person_id: one for one in tournament.players.values() if one.person_id}
        self._labels = redacted(tournament, redactions.person_ids).labels()
        self._members: defaultdict[str, list[str]] = defaultdict(list)
        for player in tournament.players.values():
            if player.team and player.status == ACTIVE:
                self._members[player.team].append(self._labels[player.id])
        latest = tournament.rounds[-1].tables if tournament.rounds else []
        self._byes = {entrant for table in latest if table.bye for entrant in table.entrants}
        self._hidden = redactions.person_ids
        self._tables, self._last_tables = open_tables(tournament), last_tables(tournament)
        self._calls = calls_made(tournament)
        self._finished = pairing.finished(tournament)
        announced = [entry for entry in tournament.notices if entry.HasField("announced")]
        self._announcements = [
            Attendance.Announcement(time_ms=entry.wall_time_ms, text=entry.announced.text)
            for entry in announced[-_ANNOUNCEMENTS:]
        ]

    def attendance(self, person_id: str) -> Attendance | None:
        """It is not delayed, so it tells of no table but the player's own."""
        if not (player := self._players.get(person_id)):
            return None
        tournament = self._tournament
        team = tournament.teams.get(player.team)
        return Attendance(
            player=player.id,
            name=player.name,
            status=team.status if team and player.status == ACTIVE else player.status,
            must_check_in=tournament.settings.check_in and not player.checked_in,
            team=team.name if team else "",
            team_members=self._members.get(player.team),
            round=len(tournament.rounds),
            bye=player.id in self._byes,
            table=self._table_of(player),
            paused_at_ms=tournament.paused_at_ms,
            finished=self._finished,
            announcements=self._announcements,
            now_ms=wall_ms(),
            label=self._labels[player.id] if player.person_id not in self._hidden else player.name,
            outcome=self._outcome_of(player),
            call=self._call_of(player),
            excused=player.excused,
            team_left=team is not None and player.status == ACTIVE != team.status,
        )

    def _table_of(self, player: Player) -> Attendance.Table | None:
        if player.id not in self._tables:
            return None
        round_, table, match = self._tables[player.id]
        seats, stand_ins = table.seats(match), stand_in_names(table, self._hidden)
        return Attendance.Table(
            match_id=match.match_id,
            seat=seats.index(player.id),
            round=self._tournament.number_of(round_),
            number=table.number,
            names=[stand_ins.get(id_) or self._labels[id_] for id_ in seats],
            starts_at_ms=round_.starts_at_ms,
            ends_at_ms=table.ends_at_ms,
            game=len(table.games()) + 1,
            best_of=table.best_of,
            state=table.state,
            forfeits_at_ms=forfeits_at_ms(table),
            paused_at_ms=table.clock.stopped_at_ms,
        )

    def _outcome_of(self, player: Player) -> Attendance.Outcome | None:
        if player.id in self._tables or player.id not in self._last_tables:
            return None
        round_, table = self._last_tables[player.id]
        if not (kind := outcome_kind(player, table)):
            return None
        return Attendance.Outcome(
            kind=kind,
            round=self._tournament.number_of(round_),
            number=table.number,
            match_id=next((m.match_id for m in reversed(table.matches) if m.match_id), ""),
            places=self._places_at(table, player) if kind == "played" and not table.members else (),
            ruled=any(match.corrected for match, _ in table.games()),
        )

    def _places_at(self, table: PairedTable, player: Player) -> list[int]:
        places = table_places(self._tournament, table)
        return [places.pop(table.entrants.index(player.id)), *places]

    def _call_of(self, player: Player) -> Attendance.Call | None:
        if not (match := self._calls.get(player.id)):
            return None
        return Attendance.Call(match_id=match.match_id, answered=match.called_at_ms is None)
