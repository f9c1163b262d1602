"""A tournament as its staff see it, and as the public may."""

import copy
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import msgspec

from matchlog.log.redactions import HIDDEN_TEXT, Redactions
from matchlog.runtime.clock import wall_ms
from matchlog.tournament import Tournament
from matchlog.tournament.commands.scheduling import seated
from matchlog.tournament.reports.encoding import to_data, wording_json
from matchlog.tournament.reports.report import report
from matchlog.tournament.reports.schema import Report
from matchlog.v1.tournament_pb2 import LiveTable, TournamentView
from matchlog_services.matchmaking.tournaments.log import TournamentLog
from matchlog_services.matchmaking.tournaments.reconciler import Reconciler


@dataclass(frozen=True)
class _CachedReport:
    version: str
    report: Report

    @cached_property
    def encoded(self) -> TournamentView:
        english = msgspec.json.encode(to_data(self.report)).decode()
        return TournamentView(report_json=english, wording_json=wording_json(self.report))


class TournamentViews:
    """Works a report out once for each change, however many pages ask."""

    def __init__(self) -> None:
        self._reports = WeakKeyDictionary[TournamentLog, dict[bool, _CachedReport]]()

    def report(self, log: TournamentLog, redactions: Redactions, staff: bool) -> Report:
        return self._cached_report(
            log, log.live if staff else log.public()[0], redactions, staff
        ).report

    def view(
        self, reconciler: Reconciler, redactions: Redactions, staff: bool, known: str = ""
    ) -> TournamentView:
        tournament, now_ms = (reconciler.log.live, wall_ms()) if staff else reconciler.log.public()
        cached = self._cached_report(reconciler.log, tournament, redactions, staff)
        view = TournamentView(
            tournament_id=tournament.id,
            settings=tournament.settings,
            version=cached.version,
            now_ms=now_ms,
            staff=staff,
            commitment=tournament.commitment,
        )
        if known != cached.version:
            view.MergeFrom(cached.encoded)
        if staff:
            view.live_tables.extend(_live_tables(reconciler))
            view.questions.extend(reconciler.questions())
        else:
            del view.settings.arbiters[:]
        return view

    def _cached_report(
        self, log: TournamentLog, tournament: Tournament, redactions: Redactions, staff: bool
    ) -> _CachedReport:
        version = f"{tournament.length}.{'staff' if staff else redactions.revision}"
        reports = self._reports.setdefault(log, {})
        cached = reports.get(staff)
        if cached is None or cached.version != version:
            made = report(tournament) if staff else _public_report(tournament, redactions)
            cached = reports[staff] = _CachedReport(version, made)
        return cached


def redacted(tournament: Tournament, redactions: Redactions) -> Tournament:
    """A copy to read, without the names that are hidden or the organizer's own ids for players."""
    players = {id_: replace(player, external_id="") for id_, player in tournament.players.items()}
    for player in players.values():
        if player.person_id in redactions.person_ids:
            player.name = f"Player {player.id[1:]}"
    notices = list(tournament.notices)
    for index, entry in enumerate(notices):
        if entry.actor in redactions.person_ids:
            notices[index] = copy.copy(entry)
            notices[index].actor_name = HIDDEN_TEXT
    return replace(tournament, players=players, notices=notices)


def _public_report(tournament: Tournament, redactions: Redactions) -> Report:
    made = report(redacted(tournament, redactions), staff=False)
    for round_ in made.rounds:
        round_.warnings = []  # They were stored with names in them.
    return made


def _live_tables(reconciler: Reconciler) -> list[LiveTable]:
    tournament, found = reconciler.log.live, []
    for number, round_ in enumerate(tournament.rounds, 1):
        for table in round_.tables:
            match = table.live_match
            if match and (seen := reconciler.matches.watched.get(match.match_id)):
                players = [player.id for player in seated(tournament, table, match)]
                live = LiveTable(
                    match=match.key,
                    round=number,
                    table=table.number,
                    players=players,
                    info=seen.info,
                )
                live.info.options_json = ""
                found += [live] if seen.sequence else []
    return found
