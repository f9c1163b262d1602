"""The organizer's commands that take a tournament from round to round."""

from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.tournament.commands.registration import check_randomness
from matchlog.tournament.formats import pairing
from matchlog.tournament.machine import proposal_of
from matchlog.tournament.settings import HOUR_MS, clean_reason, clean_text
from matchlog.tournament.state import Tournament
from matchlog.tournament.tables import PairedTable
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

COUNTDOWN_MS = 10_000


def pair(tournament: Tournament) -> Entry:
    """Proposes the next round, in place of any earlier proposal."""
    if obstacle := pairing.obstacle(tournament):
        raise InputError(obstacle)
    return Entry(paired=pairing.next_round(tournament))


def swap(tournament: Tournament, first: str, second: str) -> Entry | None:
    """Two entrants change places in the proposal: tables, seats at one table, or a bye."""
    one, other = _proposed_table(tournament, first), _proposed_table(tournament, second)
    if one.node.partition(".")[0] != other.node.partition(".")[0]:
        raise InputError(coded("tournament/swap-bracket"))
    if any((first in group) != (second in group) for group in proposal_of(tournament).groups):
        raise InputError(coded("tournament/swap-groups"))
    return None if first == second else Entry(swapped=Entry.Swapped(first=first, second=second))


def _proposed_table(tournament: Tournament, entrant: str) -> PairedTable:
    for table in proposal_of(tournament).tables:
        if entrant in table.entrants:
            return table
    raise InputError(coded("tournament/not-proposed", name=quote(tournament.entrant(entrant).name)))


def start(
    tournament: Tournament, randomness: bytes = b"", countdown_ms: int | None = None
) -> Entry:
    """Starts the proposed round: at once or, where teams start together, after a countdown."""
    proposal_of(tournament)
    check_randomness(randomness)
    if tournament.paused_at_ms is not None:
        raise InputError(coded("tournament/paused"))
    if countdown_ms is None:
        together = tournament.duplicate and not tournament.settings.staggered
        countdown_ms = COUNTDOWN_MS if together else 0
    if not 0 <= countdown_ms <= HOUR_MS:
        raise InputError(coded("tournament/long-countdown"))
    return Entry(started=Entry.Started(randomness=randomness, countdown_ms=countdown_ms))


def no_show(tournament: Tournament, table_key: str, entrant: str, reason: str = "") -> Entry | None:
    """Forfeits one table. The entrant stays in the tournament until they are withdrawn."""
    _, table = tournament.table(table_key)
    if entrant not in table.entrants:
        raise InputError(
            coded("tournament/not-at-table", name=quote(tournament.entrant(entrant).name))
        )
    if entrant in table.absent:
        return None
    if table.done:
        raise InputError(coded("tournament/table-done"))
    forfeited = Entry.Forfeited(table=table_key, entrant=entrant)
    return Entry(reason=clean_reason(reason), forfeited=forfeited)


def pause(tournament: Tournament, paused: bool = True, reason: str = "") -> Entry | None:
    if paused == (tournament.paused_at_ms is not None):
        return None
    change = Entry.ClockChanged(paused=paused)
    return Entry(reason=clean_reason(reason), clock_changed=change)


def add_time(tournament: Tournament, added_ms: int, reason: str = "") -> Entry:
    if not 0 < added_ms <= HOUR_MS:
        raise InputError(coded("tournament/added-time"))
    if not any(r.ends_at_ms and not r.time_called and not r.done for r in tournament.rounds):
        raise InputError(coded("tournament/no-clock"))
    change = Entry.ClockChanged(paused=tournament.paused_at_ms is not None, added_ms=added_ms)
    return Entry(reason=clean_reason(reason), clock_changed=change)


def announce(text: str) -> Entry:
    if not (text := clean_text(text, coded("tournament/field-announcement"))):
        raise InputError(coded("tournament/empty-announcement"))
    return Entry(announced=Entry.Announced(text=text))
