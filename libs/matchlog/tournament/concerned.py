"""Whose own page an entry can change. In a round, nearly every entry is one table's affair."""

from collections.abc import Sequence

from matchlog.tournament.state import Tournament
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry


def concerned_players(after: Tournament, entry: Entry) -> Sequence[str] | None:
    """Their ids, or None if it may be anyone. `after` has the entry applied."""
    match entry.WhichOneof("cause"):
        case "paired" | "swapped":
            return ()
        case "checked_in":
            return None if after.rounds else entry.checked_in.players
        case "excused":
            return [entry.excused.player]
        case "progressed" if entry.progressed.step == Entry.STEP_CLOSED:
            return ()
        case "observed":
            table = after.match(entry.observed.match)[1]
            return table.members or table.entrants
        case "progressed":
            round_, table, _ = after.match(entry.progressed.match)
        case "reported":
            round_, table, _ = after.match(entry.reported.match)
        case "forfeited":
            round_, table = after.table(entry.forfeited.table)
        case _:
            return None
    if round_.done:  # A round's last result may end the tournament.
        return None
    return table.members if after.duplicate else table.entrants
