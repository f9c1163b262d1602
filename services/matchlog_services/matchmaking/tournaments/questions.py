"""Counts the results that are ruled at a match, and keeps what only the organizer can decide."""

from dataclasses import dataclass

from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.core.wording import as_json, coded
from matchlog.log.ruling_origin import ORGANIZER_ID
from matchlog.tournament import Tournament
from matchlog.v1 import log_pb2
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from matchlog.v1.tournament_pb2 import DeskQuestion
from matchlog_services.matchmaking.tournaments.log import Author, TournamentLog
from matchlog_services.matchmaking.tournaments.match_watcher import MatchWatcher
from matchlog_services.matchmaking.tournaments.orders import correction_id, last_correction


@dataclass(frozen=True, slots=True)
class _Conflict:
    """An arbiter's result that the tournament cannot take without the organizer's decision."""

    ruled: log_pb2.Entry
    correction: Entry | None
    """The match's last correction when this arose. A later one settles it."""
    problem: str


class Questions:
    def __init__(self, log: TournamentLog, matches: MatchWatcher) -> None:
        self.lost: set[str] = set()
        """The matches that a disk has lost. A live one waits for a result or a replay."""
        self._log = log
        self._matches = matches
        self._conflicts: dict[str, _Conflict] = {}

    def open(self) -> list[DeskQuestion]:
        tournament, found = self._log.live, []
        for key, conflict in self._conflicts.items():
            _, table, match = tournament.match(key)
            if (
                conflict.ruled is self._matches.watched[match.match_id].pending_result
                and conflict.correction is last_correction(tournament, key)
                and not table.annulled
            ):
                found.append(_question(key, conflict.problem, conflict.ruled.ruling))
        lost = (key for key in sorted(self.lost) if tournament.match(key)[2].live)
        return found + [_question(key, coded("table-lost")) for key in lost]

    async def count_ruling(self, key: str, ruled: log_pb2.Entry) -> bool:
        """Takes in a result, or leaves the organizer a question. Returns whether it was new."""
        author = Author(ruled.actor, ruled.ruling.name, correction_id(key, ruled))
        conflict = self._conflicts.get(key)
        if self._log.has_answered(author) or (conflict and conflict.ruled is ruled):
            return False
        correction = last_correction(self._log.live, key)

        async def correct(tournament: Tournament) -> Entry | None:
            if last_correction(tournament, key) is not correction:
                return None  # The organizer has corrected it meanwhile, which takes precedence.
            staff = ORGANIZER_ID, *(one.person_id for one in tournament.settings.arbiters)
            if ruled.actor not in staff:  # A released match keeps the arbiters that it had.
                raise InputError(coded("ruled-by-former-arbiter", name=quote(ruled.ruling.name)))
            return await self._log.correction(ruled.actor, key, ruled.result, ruled.ruling.reason)

        try:
            await self._log.commit(correct, author)
        except InputError as error:
            self._conflicts[key] = _Conflict(ruled, correction, str(error))
        return True


def _question(key: str, problem: str, ruling: log_pb2.Ruling | None = None) -> DeskQuestion:
    return DeskQuestion(match=key, ruling=ruling, problem=problem, wording_json=as_json(problem))
