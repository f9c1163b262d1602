"""The work that a tournament needs from the server, and the commands that record it as done."""

import copy
from dataclasses import dataclass, field

from matchlog.tournament.state import ACTIVE, Player, Round, Tournament
from matchlog.tournament.tables import PairedTable, ScheduledMatch
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry


@dataclass(frozen=True, slots=True)
class Opening:
    """A match to create, with the tournament's game, options, rules version and delay."""

    key: str
    seats: tuple[Player, ...]
    starts_at_ms: int
    """It is not dealt before this wall time."""
    deal_seed: bytes = field(repr=False)
    """In a duplicate event, the secret seed that all tables share. Otherwise empty."""


@dataclass(slots=True)
class PendingWork:
    """All of it is safe to do twice."""

    to_open: list[Opening] = field(default_factory=list)
    """Record each with `opened` once its match exists."""


def pending(tournament: Tournament) -> PendingWork:
    work = PendingWork()
    live = [(round_, table, match) for round_, table, match in tournament.matches() if match.live]
    # A match that a ruling reopened waits until its players are free.
    busy = {entrant for _, _, match in live if match.match_id for entrant in match.entrants}
    for round_, table, match in live:
        if busy.isdisjoint(match.entrants):
            busy.update(match.entrants)
            seats = seated(tournament, table, match)
            work.to_open.append(Opening(match.key, seats, round_.starts_at_ms, round_.deal_seed))
    return work


def seated(tournament: Tournament, table: PairedTable, match: ScheduledMatch) -> tuple[Player, ...]:
    return tuple(tournament.players[id_] for id_ in table.seats(match))


def opened(tournament: Tournament, key: str, match_id: str) -> Entry | None:
    if tournament.match(key)[2].match_id:
        return None
    return Entry(progressed=Entry.Progressed(match=key, step=Entry.STEP_OPENED, match_id=match_id))


def begun(tournament: Tournament, key: str) -> Entry | None:
    if tournament.match(key)[2].begun:
        return None
    return Entry(progressed=Entry.Progressed(match=key, step=Entry.STEP_BEGUN))


def observe(tournament: Tournament, observed: Entry.Observed) -> Entry | None:
    """None if it holds no news, or comes from a reader that is behind the last one."""
    last = tournament.match(observed.match)[2].observed
    unchanged = copy.copy(last)
    unchanged.match, unchanged.entry = observed.match, observed.entry
    is_news = observed.entry >= last.entry and observed != unchanged
    return Entry(observed=observed) if is_news else None


def forfeit_deserted(tournament: Tournament, key: str) -> Entry | None:
    """For whoever left before a ruling reopened their table, and a team that has nobody left."""
    _, table, match = tournament.match(key)
    if not match.live:
        return None
    gone = [id_ for id_ in table.present if tournament.entrant(id_).status != ACTIVE]
    stayed = any(tournament.players[id_].status == ACTIVE for id_ in table.members)
    stood_in = any(one.person.person_id for one in match.observed.stand_ins)
    if table.members and not (stayed or stood_in):
        gone = table.present
    if not gone:
        return None
    return Entry(forfeited=Entry.Forfeited(table=table.key, entrant=gone[0], others=gone[1:]))


def closed(tournament: Tournament, key: str) -> Entry | None:
    if tournament.match(key)[2].closed:
        return None
    return Entry(progressed=Entry.Progressed(match=key, step=Entry.STEP_CLOSED))


def boards_public(tournament: Tournament, round_: Round) -> bool:
    """Whether spectators may see this round's boards, and not only each table's progress."""
    if not tournament.duplicate or round_.deal_closed:
        return True
    live = (match for table in round_.tables if (match := table.live_match))
    return tournament.settings.show_boards and all(match.begun for match in live)
