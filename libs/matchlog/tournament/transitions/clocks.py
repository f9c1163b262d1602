"""Entries that stop, lengthen and end the time of rounds and tables.

Each table has a clock of its own. It keeps step with its round's until an arbiter pauses it.
"""

from matchlog.tournament.state import Tournament
from matchlog.tournament.tables import PairedTable, ScheduledMatch
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry


def clock_changed(tournament: Tournament, entry: Entry) -> None:
    now_ms, change = entry.wall_time_ms, entry.clock_changed
    if change.table:
        _lengthen(tournament.table(change.table)[1], change.added_ms)
        return
    tournament.paused_at_ms = now_ms if change.paused else None
    for round_ in tournament.rounds:
        if not round_.time_called:
            round_.clock = round_.clock.running(now_ms)
            if change.paused:
                round_.clock = round_.clock.stopped(now_ms)
            if round_.limit_ms is not None:
                round_.limit_ms += change.added_ms
        for table in round_.tables:
            follow_pauses(tournament, table, now_ms)
            _lengthen(table, change.added_ms)


def outage(tournament: Tournament, entry: Entry) -> None:
    span = entry.outage.from_ms, entry.outage.until_ms
    tournament.last_outage_ms = entry.outage.until_ms
    for round_ in tournament.rounds:
        if not (round_.done or round_.time_called):
            round_.clock = round_.clock.without(*span)
        for table in round_.tables:
            table.clock = table.clock.without(*span)


def time_called(tournament: Tournament, entry: Entry) -> None:
    exempt = set(entry.time_called.exempt)
    for round_ in tournament.rounds:
        if round_.index == entry.time_called.round:
            round_.time_called = True
            for table in round_.tables:
                table.time_called |= table.key not in exempt
                table.play_on()


def follow_pauses(tournament: Tournament, table: PairedTable, now_ms: int) -> None:
    """A table's clock stands while all tables are paused, or one of its matches is."""
    pauses = [tournament.paused_at_ms, *(match.held_since_ms for match in table.matches)]
    since_ms = min((one for one in pauses if one is not None), default=None)
    if since_ms is None:
        table.clock = table.clock.running(now_ms)
    else:
        table.clock = table.clock.stopped(min(since_ms, now_ms))


def start_seating(table: PairedTable, match: ScheduledMatch, no_show_ms: int, now_ms: int) -> None:
    """Nobody can sit down before a match is opened, so their time counts from then."""
    match.opened_after_ms = max(0, table.clock.reading(now_ms))
    if no_show_ms:
        match.seating_limit_ms = match.opened_after_ms + no_show_ms
    start_replay_limit(table, now_ms)


def start_replay_limit(table: PairedTable, now_ms: int) -> None:
    if table.replay_limit_ms:
        table.limit_ms = max(0, table.clock.reading(now_ms)) + table.replay_limit_ms
        table.replay_limit_ms = 0


def _lengthen(table: PairedTable, added_ms: int) -> None:
    if table.limit_ms is not None and not table.time_called:
        table.limit_ms += added_ms
    if (match := table.live_match) and match.seating_limit_ms is not None:
        match.seating_limit_ms += added_ms
