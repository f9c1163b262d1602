"""The organizer's commands that take a tournament from round to round."""

from collections.abc import Sequence

from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.tournament.commands.registration import check_randomness
from matchlog.tournament.commands.timekeeping import forfeits_at_ms
from matchlog.tournament.formats import pairing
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
    if (one.requested or other.requested) and first != second:
        raise InputError(coded("tournament/swap-requested-bye"))
    if one.node.partition(".")[0] != other.node.partition(".")[0]:
        raise InputError(coded("tournament/swap-bracket"))
    if any((first in group) != (second in group) for group in tournament.proposed().groups):
        raise InputError(coded("tournament/swap-groups"))
    return None if first == second else Entry(swapped=Entry.Swapped(first=first, second=second))


def _proposed_table(tournament: Tournament, entrant: str) -> PairedTable:
    for table in tournament.proposed().tables:
        if entrant in table.entrants:
            return table
    raise InputError(coded("tournament/not-proposed", name=quote(tournament.entrant(entrant).name)))


def start(
    tournament: Tournament, randomness: bytes = b"", countdown_ms: int | None = None
) -> Entry:
    """Starts the proposed round: at once or, where teams start together, after a countdown."""
    tournament.proposed()
    check_randomness(randomness)
    if tournament.paused_at_ms is not None:
        raise InputError(coded("tournament/paused"))
    if countdown_ms is None:
        together = tournament.duplicate and not tournament.settings.staggered
        countdown_ms = COUNTDOWN_MS if together else 0
    if not 0 <= countdown_ms <= HOUR_MS:
        raise InputError(coded("tournament/long-countdown"))
    return Entry(started=Entry.Started(randomness=randomness, countdown_ms=countdown_ms))


def no_show(
    tournament: Tournament,
    table_key: str,
    entrant: str,
    reason: str = "",
    others: Sequence[str] = (),
) -> Entry | None:
    """Forfeits one table. The entrants stay in the tournament until they are withdrawn.

    One who has won the table only by a rival's forfeit can still forfeit it too.
    """
    round_, table = tournament.table(table_key)
    for id_ in (entrant, *others):
        if id_ not in table.entrants or table.bye:
            name = quote(tournament.entrant(id_).name)
            raise InputError(coded("tournament/not-at-table", name=name))
    if not (absent := [id_ for id_ in table.present if id_ in (entrant, *others)]):
        return None
    if table.annulled:
        raise InputError(coded("tournament/annulled"))
    if table.done and table.games():
        raise InputError(coded("tournament/table-done"))
    later = tournament.rounds[tournament.number_of(round_) :] if table.node else ()
    if any(set(one.entrants) & set(table.entrants) for r in later for one in r.tables):
        raise InputError(coded("tournament/went-on"))
    forfeited = Entry.Forfeited(table=table_key, entrant=absent[0], others=absent[1:])
    return Entry(reason=clean_reason(reason), forfeited=forfeited)


def pause(tournament: Tournament, paused: bool = True, reason: str = "") -> Entry | None:
    if paused == (tournament.paused_at_ms is not None):
        return None
    change = Entry.ClockChanged(paused=paused)
    return Entry(reason=clean_reason(reason), clock_changed=change)


def add_time(tournament: Tournament, added_ms: int, reason: str = "", table_key: str = "") -> Entry:
    """Gives the time to every table that has a clock running, or to one."""
    if not 0 < added_ms <= HOUR_MS:
        raise InputError(coded("tournament/added-time"))
    if table_key and not _has_time_left(tournament.table(table_key)[1]):
        raise InputError(coded("tournament/no-table-clock"))
    if not any(_has_time_left(table) for _, table in tournament.tables.values()):
        raise InputError(coded("tournament/no-clock"))
    paused = tournament.paused_at_ms is not None
    change = Entry.ClockChanged(paused=paused, added_ms=added_ms, table=table_key)
    return Entry(reason=clean_reason(reason), clock_changed=change)


def _has_time_left(table: PairedTable) -> bool:
    has_limit = table.limit_ms is not None or forfeits_at_ms(table) is not None
    return has_limit and not (table.time_called or table.done)


def announce(text: str) -> Entry:
    if not (text := clean_text(text, coded("tournament/field-announcement"))):
        raise InputError(coded("tournament/empty-announcement"))
    return Entry(announced=Entry.Announced(text=text))


def retract(tournament: Tournament, indexes: Sequence[int] = ()) -> Entry | None:
    """Takes down these announcements, or all of them."""
    shown = [entry.index for entry in tournament.notices if entry.HasField("announced")]
    chosen = [index for index in shown if index in indexes or not indexes]
    return Entry(retracted=Entry.Retracted(announcements=chosen)) if chosen else None
