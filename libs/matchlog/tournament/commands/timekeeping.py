"""What the server does by the clock: it calls time, forfeits no-shows, and records outages."""

from collections.abc import Iterator, Set
from functools import partial

from matchlog.tournament.state import Round, Tournament
from matchlog.tournament.tables import PairedTable
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

SITTING_DOWN_MS = 60_000
"""What players are given for a seat that they could not take sooner, even if time is up."""


def forfeits_at_ms(table: PairedTable) -> int | None:
    """When whoever has not sat down forfeits. None if that cannot happen now."""
    match = table.live_match
    if not match or match.begun or not match.match_id:
        return None
    limits = [match.seating_limit_ms]
    if table.limit_ms is not None and not table.games():  # Time ends a series without a forfeit.
        least_ms = match.opened_after_ms + min(SITTING_DOWN_MS, table.limit_ms)
        limits.append(max(table.limit_ms, least_ms))
    return table.clock.time_of(min((one for one in limits if one is not None), default=None))


def times_up(tournament: Tournament) -> Iterator[int]:
    """Each time at which `call_time` is due, unless a clock stops first."""
    for round_ in tournament.rounds:
        times = _time_up_at_ms(round_), *map(_time_up_at_ms, round_.tables)
        yield from (at_ms for at_ms in times if at_ms is not None)


def has_time_limits(tournament: Tournament) -> bool:
    """Whether any table in play has a limit, even if its clock stands."""
    return any(
        table.limit_ms is not None or forfeits_at_ms(table) for table in _in_play(tournament)
    )


def unsettled_since_ms(tournament: Tournament) -> int:
    """No outage that ended before this can still be owed to a table in play."""
    running_since_ms = min((t.clock.running_since_ms for t in _in_play(tournament)), default=0)
    return max(running_since_ms, tournament.last_outage_ms)


def is_time_up(timed: Round | PairedTable, now_ms: int) -> bool:
    """Whether its time has run out, and has not been called yet."""
    at_ms = _time_up_at_ms(timed)
    return at_ms is not None and at_ms <= now_ms


def call_time(tournament: Tournament, now_ms: int) -> Entry | None:
    is_due = partial(is_time_up, now_ms=now_ms)
    for round_ in tournament.rounds:
        if is_due(round_) or any(map(is_due, round_.tables)):
            exempt = [t.key for t in round_.tables if not (t.done or t.time_called or is_due(t))]
            return Entry(time_called=Entry.TimeCalled(round=round_.index, exempt=exempt))
    return None


def forfeit_late(tournament: Tournament, key: str, late: Set[str], now_ms: int) -> Entry | None:
    """`late` are the entrants who had not sat down by `forfeits_at_ms`."""
    _, table, match = tournament.match(key)
    at_ms = forfeits_at_ms(table) if match.live and table.clock.stopped_at_ms is None else None
    absent = [entrant for entrant in table.present if entrant in late]
    if not absent or at_ms is None or now_ms < at_ms:
        return None
    too_late = table.ends_at_ms is not None and table.ends_at_ms <= at_ms
    forfeited = Entry.Forfeited(
        table=table.key, entrant=absent[0], others=absent[1:], ends_table=too_late
    )
    return Entry(forfeited=forfeited)


def record_outage(tournament: Tournament, from_ms: int, until_ms: int) -> Entry | None:
    """None if it is recorded already, or cost no table in play any time."""
    from_ms = max(from_ms, tournament.last_outage_ms)
    if any(table.clock.counted(from_ms, until_ms) for table in _in_play(tournament)):
        return Entry(outage=Entry.Outage(from_ms=from_ms, until_ms=until_ms))
    return None


def _in_play(tournament: Tournament) -> Iterator[PairedTable]:
    return (table for round_ in tournament.rounds for table in round_.tables if not table.done)


def _time_up_at_ms(timed: Round | PairedTable) -> int | None:
    if timed.time_called or timed.clock.stopped_at_ms is not None or timed.done:
        return None
    return timed.ends_at_ms
