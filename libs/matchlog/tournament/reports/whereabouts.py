"""Where each player is to play, or what became of their last table."""

from typing import Literal

from matchlog.tournament.state import ACTIVE, Player, Round, Tournament
from matchlog.tournament.tables import PairedTable, ScheduledMatch

OutcomeKind = Literal["played", "forfeited", "walkover", "void", "replaced"]


def open_tables(tournament: Tournament) -> dict[str, tuple[Round, PairedTable, ScheduledMatch]]:
    """For each player who has a seat to take, the earliest."""
    found: dict[str, tuple[Round, PairedTable, ScheduledMatch]] = {}
    for round_ in tournament.rounds:
        for table in round_.tables:
            if (match := table.live_match) and match.match_id:
                gone = table.absent | table.stand_ins().keys()
                for id_ in table.seats(match):
                    if id_ not in gone and tournament.players[id_].status == ACTIVE:
                        found.setdefault(id_, (round_, table, match))
    return found


def last_tables(tournament: Tournament) -> dict[str, tuple[Round, PairedTable]]:
    """For each player who has had one, the newest, which may be a bye or annulled."""
    return {
        id_: (round_, table)
        for round_, table in tournament.tables.values()
        for id_ in table.members or table.entrants
    }


def calls_made(tournament: Tournament) -> dict[str, ScheduledMatch]:
    """By player: where their call waits, or else where it was answered at their newest table."""
    newest, found = last_tables(tournament), dict[str, ScheduledMatch]()
    called = [(table, match) for _, table, match in tournament.matches() if match.callers]
    for table, match in sorted(called, key=lambda pair: pair[1].called_at_ms is not None):
        for id_ in (table.seats(match)[seat] for seat in match.callers):
            if match.called_at_ms is not None or newest[id_][1] is table:
                found[id_] = match
    return found


def outcome_kind(player: Player, table: PairedTable) -> OutcomeKind | None:
    """None for a bye, and while the player's part at the table is not over."""
    if table.bye:
        return None
    if table.annulled:
        return "void"
    if (table.entrants[0] if table.members else player.id) in table.absent:
        return "forfeited"
    if player.id in table.stand_ins():
        return "replaced"
    if table.done:
        return "played" if table.games() else "walkover"
    return None
