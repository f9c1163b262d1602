"""Checks a tournament's export with no server: its log, each match, and that the two agree."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from matchlog.core.catalog import find_game, open_table, parse_options
from matchlog.core.errors import InputError, UnsupportedError
from matchlog.core.text import quote
from matchlog.log.audit import audit_export, check_chain
from matchlog.log.deal import commitment_to
from matchlog.log.export import Export
from matchlog.log.history import History
from matchlog.log.record import BrokenLog
from matchlog.log.ruling_origin import ORGANIZER_ID
from matchlog.log.signing import BadSignature, verify
from matchlog.tournament.archive import Archive, attributed_to, counts_as, parse_archive
from matchlog.tournament.commands import registration
from matchlog.tournament.commands.scheduling import forfeit_deserted, seated
from matchlog.tournament.commands.timekeeping import forfeit_late
from matchlog.tournament.formats import pairing
from matchlog.tournament.machine import apply, decode
from matchlog.tournament.reports.report import report
from matchlog.tournament.reports.schema import Report
from matchlog.tournament.settings import ROUND_ROBIN, settle
from matchlog.tournament.state import Tournament
from matchlog.v1.log_pb2 import Commitment, Opened, Result
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from matchlog.v1.tournament_log_pb2 import TournamentTrailer


@dataclass(frozen=True, slots=True)
class AuditedTournament:
    """An export that has passed."""

    report: Report
    """Computed by the audit, since the file holds no standings."""
    entry_count: int
    matches: dict[str, Export]
    public_keys: list[bytes]
    """The tournament's key comes first. Matches opened after a key rotation have another."""


def audit_tournament(data: bytes) -> AuditedTournament:
    """Raises BrokenLog if the file fails, and UnsupportedError if it cannot be checked here."""
    archive = parse_archive(data)
    trailer = _signed_trailer(archive.log)
    auditor = _LogAuditor()
    for index, stored in enumerate(archive.log.entries):
        with _as_broken(index):
            auditor.check_and_apply(decode(stored, index), stored)
    tournament = auditor.tournament
    _check_commitment(tournament, trailer, archive.log.trailer.public_key)
    with _as_broken(None):
        _require(pairing.finished(tournament), "the log ends before the tournament does")
        standings = report(tournament, staff=False)
    matches = _signed_matches(archive, trailer, auditor.keys)
    for match_id, export in matches.items():
        with attributed_to(f"match {match_id}"):
            auditor.compare(match_id, audit_export(export).history)
    keys = dict.fromkeys(one.trailer.public_key for one in (archive.log, *archive.matches))
    return AuditedTournament(standings, tournament.length, matches, list(keys))


def _signed_trailer(log: Export) -> TournamentTrailer:
    try:
        trailer = verify(log.trailer, TournamentTrailer)
    except BadSignature:
        raise BrokenLog(None, "the tournament's trailer is wrongly signed") from None
    entries = (decode(data, index) for index, data in enumerate(log.entries))
    check_chain(log.entries, entries, trailer.log)
    return trailer


def _check_commitment(tournament: Tournament, trailer: TournamentTrailer, key: bytes) -> None:
    try:
        committed = verify(tournament.commitment, Commitment)
    except BadSignature as error:
        raise BrokenLog(0, str(error)) from None
    if committed != commitment_to(tournament.id, tournament.seed):
        raise BrokenLog(0, "the seed is not the one that the server committed to")
    _require(trailer.log.match_id == tournament.id, "the trailer was signed for another tournament")
    _require(
        key == tournament.commitment.public_key,
        "the trailer is signed by another key than the one that committed to the seed",
    )


def _signed_matches(
    archive: Archive, trailer: TournamentTrailer, opened: dict[str, str]
) -> dict[str, Export]:
    """The file holds the matches that the log opened, as the trailer has them, and no other."""
    exports = {export.trailer.body: export for export in archive.matches}
    signed = {end.match_id: end.SerializeToString() for end in trailer.matches}
    for match_id in opened:
        _require(match_id in signed, f"match {quote(match_id)} is missing")
        _require(
            signed[match_id] in exports,
            f"match {quote(match_id)} is missing, or is not the log of it that the server signed",
        )
    _require(len(archive.matches) == len(opened), "it holds a match twice, or one of no table")
    return {match_id: exports[signed[match_id]] for match_id in opened}


class _LogAuditor:
    """Checks a tournament's log entry by entry, and then compares each match's log with it."""

    def __init__(self) -> None:
        self.tournament = Tournament()
        self.keys: dict[str, str] = {}
        """Each match's key, by its id."""
        self._staff = {ORGANIZER_ID}
        self._people: defaultdict[str, set[str]] = defaultdict(set)
        """Who played as each player before another took over."""
        self._reported: dict[str, Result] = {}

    def check_and_apply(self, entry: Entry, stored: bytes) -> None:
        """Applies an entry, unless it is one that no honest server would have appended."""
        tournament = self.tournament
        match entry.WhichOneof("cause"):
            case "configured":
                registration.configure(tournament, entry.configured)
            case "registered":
                entering = len(entry.registered.players)
                registration.check_player_count(len(tournament.players) + entering)
            case "linked":
                player = tournament.player(entry.linked.player)
                self._people[player.id].add(player.person_id)
            case "paired":
                self._check_pairings(entry.paired)
            case "progressed" if entry.progressed.match_id:
                self._record_opening(entry.progressed)
            case "reported":
                played = tournament.match(entry.reported.match)[2]
                _require(bool(played.match_id), "it reports a match that was never opened")
                _require(played.live, "it reports a match that was decided or called off")
                self._reported[played.key] = entry.reported.result
            case "removed":
                registration.remove(tournament, entry.removed.player)
            case "forfeited" if not entry.actor:
                _require(self._is_due(entry), "the server forfeits someone who had time left")
            case "corrected" | "forfeited":
                _require(entry.actor in self._staff, "its actor is no arbiter")
            case "started":
                _require(not tournament.revealed, "it deals from a seed that had been given away")
        apply(tournament, stored)
        if entry.HasField("created"):
            settle(tournament.settings)
        self._staff.update(arbiter.person_id for arbiter in tournament.settings.arbiters)

    def _is_due(self, entry: Entry) -> bool:
        """Whether a forfeit that no person asked for follows from the clock or from the teams."""
        tournament, forfeit = self.tournament, entry.forfeited
        if not (match := tournament.table(forfeit.table)[1].live_match):
            return False
        late = {forfeit.entrant, *forfeit.others}
        return Entry(forfeited=forfeit) in (
            forfeit_late(tournament, match.key, late, entry.wall_time_ms),
            forfeit_deserted(tournament, match.key),
        )

    def _check_pairings(self, paired: Entry.Paired) -> None:
        """Checks that they are valid but not that they are optimal, as the method may change."""
        tournament = self.tournament
        entrants = [entrant for table in paired.tables for entrant in table.entrants]
        known = tournament.teams if tournament.duplicate else tournament.players
        _require(all(entrant in known for entrant in entrants), "it pairs one who never entered")
        _require(len(set(entrants)) == len(entrants), "it pairs someone twice")
        grouped = tournament.settings.format == ROUND_ROBIN and not paired.seeds
        _require(bool(paired.groups) == grouped, "its groups do not fit the format")

    def _record_opening(self, step: Entry.Progressed) -> None:
        _require(not self.tournament.match(step.match)[2].match_id, "that match is open already")
        _require(step.match_id not in self.keys, "it counts one match for two tables")
        self.keys[step.match_id] = step.match

    def compare(self, match_id: str, history: History) -> None:
        """Raises BrokenLog unless this log is the match that the tournament says it is."""
        key, settings, head = self.keys[match_id], self.tournament.settings, history.head
        opened = history.records[0].entry.opened
        _require(head.info.tournament_id == self.tournament.id, "it is not this tournament's")
        self._compare_seats(key, opened)
        game, options = find_game(settings.game), parse_options(settings.options_json)
        with _as_broken(None):
            agreed = open_table(game, len(opened.seats), options, settings.rules_version)
        _require(head.table == agreed, "its game, rules or options are not the tournament's")
        dealt = opened.seed if opened.shared_deal else b""
        _require(
            dealt == self.tournament.match(key)[0].deal_seed,
            "its deal does not follow from the seed that the tournament committed to",
        )
        self._compare_results(key, history)

    def _compare_seats(self, key: str, opened: Opened) -> None:
        _, table, match = self.tournament.match(key)
        players = seated(self.tournament, table, match)
        _require(len(players) == len(opened.seats), "it has not as many seats as its table")
        for seat, (player, plan) in enumerate(zip(players, opened.seats, strict=True)):
            people = {player.person_id, *self._people[player.id]}
            _require(
                plan.bot == player.house_bot and plan.person.person_id in people,
                f"seat {seat} was not kept for {quote(player.name)}",
            )

    def _compare_results(self, key: str, history: History) -> None:
        _, table, match = self.tournament.match(key)
        ends = [record.entry for record in history.records if record.entry.HasField("result")]
        _require(bool(ends), "it never ended")
        if reported := self._reported.get(key):
            own = not ends[0].ruling.HasField("result") and counts_as(reported, ends[0].result)
            _require(own, "it did not end as the tournament's log reports")
        if match.result and not table.annulled:
            _require(
                counts_as(match.result, ends[-1].result),
                "the result that stands in it is not the one that the tournament counts",
            )


@contextmanager
def _as_broken(index: int | None) -> Iterator[None]:
    """Turns errors into BrokenLog. A forged entry can break the state machine in many ways."""
    try:
        yield
    except UnsupportedError:
        raise
    except BrokenLog as error:
        raise BrokenLog(index, error.problem) from None
    except InputError as error:
        raise BrokenLog(index, str(error)) from None
    except (LookupError, ValueError, ArithmeticError):
        raise BrokenLog(index, "its tables and players do not fit together") from None


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise BrokenLog(None, problem)
