"""The rulings that bring a match into line with its tournament. Nothing here does I/O.

Each has a request id that follows from the two logs, so it is made once, however often it is sent.
"""

from collections.abc import Iterator

from matchlog.core.catalog import find_game
from matchlog.log.rulings import MAX_REASON_CHARS, ORGANIZER_ID
from matchlog.tournament import Tournament
from matchlog.tournament.commands.scheduling import boards_public, seated
from matchlog.tournament.state import Player
from matchlog.tournament.tables import PairedTable, ScheduledMatch
from matchlog.v1 import log_pb2
from matchlog.v1.internal_pb2 import OrderRequest
from matchlog.v1.log_pb2 import (
    RULING_ORIGIN_TOURNAMENT,
    RULING_ORIGIN_TOURNAMENT_RESULT,
    RULING_ORIGIN_TOURNAMENT_VOID,
    Nothing,
    Person,
    Result,
    Ruling,
    SeatPlan,
    Substitution,
)
from matchlog.v1.match_pb2 import STAGE_OVER
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from matchlog_services.matchmaking.tournaments.match_watcher import WatchedMatch

_Order = tuple[str, Ruling]


def verdict(tournament: Tournament, key: str, seen: WatchedMatch) -> OrderRequest | None:
    """Tells a match that it does not count, or of a correction, unless it has been told."""
    return _first_unmade(seen, _verdicts(tournament, key, seen))


def next_order(
    tournament: Tournament, key: str, seen: WatchedMatch, now_ms: int
) -> OrderRequest | None:
    return _first_unmade(seen, _orders(tournament, key, seen, now_ms))


def last_correction(tournament: Tournament, key: str) -> Entry | None:
    return next((e for e in reversed(tournament.notices) if e.corrected.match == key), None)


def correction_id(key: str, ruled: log_pb2.Entry) -> str:
    """The request id that records an arbiter's result. A client's id cannot contain a slash."""
    return f"desk/{key}/{ruled.index}"


def seat_plan(tournament: Tournament, player: Player) -> SeatPlan:
    if player.house_bot:
        return _house_bot(tournament, player.house_bot, player.name)
    return SeatPlan(person=Person(person_id=player.person_id, name=player.name, bot=player.bot))


def _house_bot(tournament: Tournament, level: str, name: str = "") -> SeatPlan:
    settings = tournament.settings
    pace_ms = settings.bot_pace_ms if settings.HasField("bot_pace_ms") else None
    return SeatPlan(bot=level, bot_pace_ms=pace_ms, bot_name=name)


def _first_unmade(seen: WatchedMatch, orders: Iterator[_Order]) -> OrderRequest | None:
    for name, ruling in orders:
        if (request_id := f"tournament:{name}") not in seen.orders:
            ruling.origin = ruling.origin or RULING_ORIGIN_TOURNAMENT
            return OrderRequest(match_id=seen.info.match_id, request_id=request_id, ruling=ruling)
    return None


def _verdicts(tournament: Tournament, key: str, seen: WatchedMatch) -> Iterator[_Order]:
    _, table, match = tournament.match(key)
    correction = last_correction(tournament, key)
    index, seats = correction.index if correction else 0, len(seen.info.seats)
    from_the_match = (correction_id(key, ruled) for ruled in seen.arbiter_results)
    if table.annulled or match.cancelled:
        ruling = Ruling(reason=_why_void(table, match, correction), note=Nothing())
        ruling.origin = RULING_ORIGIN_TOURNAMENT_VOID
        if seen.info.stage != STAGE_OVER:
            ruling.result.CopyFrom(_walkover(table, match))
        yield f"void:{'annulled' if table.annulled else index}", ruling
    elif correction and correction.request_id not in from_the_match:
        ruled = correction.corrected.result
        result = Result(places=ruled.places, scores=ruled.scores or [0] * seats, rank=ruled.rank)
        if table.members:
            result.won = ruled.won
        origin = RULING_ORIGIN_TOURNAMENT_RESULT
        yield f"result:{index}", Ruling(reason=_reason_of(correction), result=result, origin=origin)


def _why_void(table: PairedTable, match: ScheduledMatch, correction: Entry | None) -> str:
    if table.annulled:
        return "Annulled, after the correction of an earlier result."
    if correction and not correction.corrected.HasField("result"):
        return _reason_of(correction, "To be played again: ")
    return "Forfeited." if table.absent.intersection(match.entrants) else "Called off."


def _reason_of(correction: Entry, preface: str = "") -> str:
    """Orders are made in the organizer's name, so the reason names any arbiter behind one."""
    by = "" if correction.actor == ORGANIZER_ID else f"({correction.actor_name}) "
    return f"{by}{preface}{correction.reason}"[:MAX_REASON_CHARS]


def _walkover(table: PairedTable, match: ScheduledMatch) -> Result:
    if seats := len(table.members):
        return Result(places=[1] * seats, scores=[0] * seats, won=False)
    last = 1 + sum(entrant not in table.absent for entrant in match.entrants)
    places = [last if entrant in table.absent else 1 for entrant in match.entrants]
    return Result(places=places, scores=[0] * len(places))


def _orders(tournament: Tournament, key: str, seen: WatchedMatch, now_ms: int) -> Iterator[_Order]:
    round_, table, match = tournament.match(key)
    info, paused_at_ms = seen.info, tournament.paused_at_ms
    if info.deal_open and round_.deal_closed:
        yield "close", Ruling(reason="Every team is done.", close_deal=Nothing())
    elif info.boards_hidden and boards_public(tournament, round_):
        yield "show", Ruling(reason="Every team has begun.", show_boards=Nothing())
    if info.stage == STAGE_OVER:
        return
    if round_.time_called and seen.dealt:
        yield "time", Ruling(reason="The round's time is up.", call_time=Nothing())
    if paused_at_ms is not None:
        if not info.held:
            ruling = Ruling(reason="All tables are paused.", hold=Nothing())
            yield f"hold:{paused_at_ms}", ruling
    elif seen.held_at is not None and now_ms >= round_.starts_at_ms:
        reason = "Play goes on." if seen.held_at else "The round begins."
        yield f"resume:{seen.held_at}", Ruling(reason=reason, resume=Nothing())
    yield from _substitutions(tournament, table, match, seen)


def _substitutions(
    tournament: Tournament, table: PairedTable, match: ScheduledMatch, seen: WatchedMatch
) -> Iterator[_Order]:
    """A forfeited seat goes openly to a bot, since the server never acts in a person's name."""
    for seat, player in enumerate(seated(tournament, table, match)):
        kept_for = seen.info.seats[seat].plan.person.person_id
        if kept_for and player.id in table.absent:
            plan = _house_bot(tournament, find_game(tournament.settings.game).bot_levels[0])
            reason = "This seat has forfeited, and the others play on."
        elif kept_for not in ("", player.person_id) and seat not in seen.reseated:
            plan, reason = seat_plan(tournament, player), "The organizer has changed who plays."
        else:
            continue
        ruling = Ruling(reason=reason, substitute=Substitution(seat=seat, plan=plan))
        yield f"seat:{seen.substitutions}", ruling
