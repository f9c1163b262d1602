"""Commands that give a match its result, or change it."""

from collections.abc import Sequence
from typing import Literal

from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.tournament.formats.knockout import dependent_tables, qualifiers
from matchlog.tournament.machine import apply, stamp
from matchlog.tournament.settings import SWISS, clean_reason
from matchlog.tournament.state import Round, Tournament
from matchlog.tournament.tables import PairedTable, ScheduledMatch
from matchlog.v1.log_pb2 import Result
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

Later = Literal["keep", "replay"]


class LaterPlayBegun(InputError):
    """The tables with the keys in `tables` depend on the result. Call again with `later`."""

    def __init__(self, tables: Sequence[str]) -> None:
        super().__init__(coded("tournament/later-play-begun", count=len(tables)))
        self.tables = list(tables)


def report_result(tournament: Tournament, key: str, result: Result) -> Entry | None:
    """A match's own result. None if it is counted already, was ruled on, or was called off."""
    _, table, match = tournament.match(key)
    if not match.live:
        return None
    return Entry(reported=Entry.Reported(match=key, result=_checked(table, match, result)))


def correct(
    tournament: Tournament, key: str, result: Result | None, reason: str, later: Later | None = None
) -> Entry:
    """Rules on a match, whether it is live, over or forfeited. No result means: play it again."""
    round_, table, match = tournament.match(key)
    if not (reason := clean_reason(reason)):
        raise InputError(coded("tournament/correction-reason"))
    if later not in (None, "keep", "replay"):
        raise InputError(coded("tournament/bad-later"))
    if table.annulled:
        raise InputError(coded("tournament/annulled"))
    if result is None and round_.deal_closed:
        raise InputError(coded("tournament/deal-closed"))
    checked = None if result is None else _checked(table, match, result)
    entry = Entry(reason=reason, corrected=Entry.Corrected(match=key, result=checked))
    entry.corrected.confirmed = result is not None and stands(tournament, key, result)
    if result is None or (table.done and not table.time_called):  # Another match may follow.
        entry.corrected.limit_ms = tournament.settings.round_limit_ms
    trial = tournament.copy()
    apply(trial, stamp(trial, entry, 0))
    if at_stake := [t.key for t in _dependent_tables(tournament, trial, round_, table)]:
        if later is None:
            raise LaterPlayBegun(at_stake)
        entry.corrected.later_kept = later == "keep"
        entry.corrected.annulled.extend(at_stake if later == "replay" else ())
    return entry


def stands(tournament: Tournament, key: str, result: Result) -> bool:
    """Whether a match has this result already, so that correcting it would change nothing."""
    _, table, match = tournament.match(key)
    if not match.result or match.cancelled or table.annulled:
        return False
    return _in_full(_checked(table, match, result)) == _in_full(match.result)


def _in_full(result: Result) -> tuple[object, ...]:
    scores = list(result.scores) if any(result.scores) else []
    return list(result.places), scores, result.won, list(result.rank)


def correcting_needs_standings(tournament: Tournament) -> bool:
    """After a cut, `correct` may have to work out again who qualified, which is slow."""
    return bool(tournament.seeds) and not tournament.knockout_only


def _checked(table: PairedTable, match: ScheduledMatch, result: Result) -> Result:
    if table.members:
        if not result.rank:
            raise InputError(coded("tournament/needs-rank"))
        return result
    seats, places = len(match.entrants), list(result.places)
    if len(places) != seats or not all(1 <= place <= seats for place in places):
        raise InputError(coded("tournament/bad-places", seats=seats))
    if len(result.scores) not in (0, seats):
        raise InputError(coded("tournament/bad-scores", seats=seats))
    places = [1 + sum(other < place for other in places) for place in places]
    return Result(places=places, scores=result.scores)


def _dependent_tables(
    before: Tournament, after: Tournament, round_: Round, table: PairedTable
) -> list[PairedTable]:
    """The later tables that might have been paired otherwise, had the result been right."""
    later = before.rounds[before.rounds.index(round_) + 1 :]
    _, changed = after.table(table.key)
    if table.node:
        return dependent_tables(before, after, table.key)
    same = changed.done and (changed.places(), changed.absent) == (table.places(), table.absent)
    if before.settings.format == SWISS and not same and later and not later[0].seeds:
        return [t for r in later for t in r.tables]
    if before.seeds and (not changed.done or qualifiers(before) != qualifiers(after)):
        return [t for r in later if r.seeds for t in r.tables]
    return []
