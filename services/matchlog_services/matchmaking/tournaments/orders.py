"""The rulings that bring a match into line with its tournament. Nothing here does I/O.

Each has a request id that follows from the two logs, so it is made once, however often it is sent.
"""

from collections.abc import Iterator

from matchlog.core.catalog import find_game
from matchlog.log.order_causes import cause_words
from matchlog.log.ruling_origin import ORGANIZER_ID
from matchlog.log.rulings import MAX_REASON_CHARS
from matchlog.tournament import Tournament
from matchlog.tournament.commands.scheduling import boards_public, seated
from matchlog.tournament.state import ACTIVE, Player
from matchlog.tournament.tables import PairedTable, ScheduledMatch
from matchlog.v1 import log_pb2 as pb
from matchlog.v1.internal_pb2 import OrderRequest
from matchlog.v1.log_pb2 import Nothing, Person, Result, Ruling, SeatPlan, Substitution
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
    if not tournament.match(key)[2].corrected:  # Nearly always, and the notices may be many.
        return None
    return next((e for e in reversed(tournament.notices) if e.corrected.match == key), None)


def correction_id(key: str, ruled: pb.Entry) -> str:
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
            ruling.origin = ruling.origin or pb.RULING_ORIGIN_TOURNAMENT
            ruling.reason = ruling.reason or cause_words(ruling.cause)
            return OrderRequest(match_id=seen.info.match_id, request_id=request_id, ruling=ruling)
    return None


def _verdicts(tournament: Tournament, key: str, seen: WatchedMatch) -> Iterator[_Order]:
    _, table, match = tournament.match(key)
    correction = last_correction(tournament, key)
    index, seats = correction.index if correction else 0, len(seen.info.seats)
    if table.annulled or match.cancelled:
        ruling = _voiding(table, match, correction)
        if seen.info.stage != STAGE_OVER:
            ruling.result.CopyFrom(_walkover(table, match))
        yield f"void:{'annulled' if table.annulled else index}", ruling
    elif correction and not _knows_of(correction, key, seen):
        ruled = correction.corrected.result
        result = Result(places=ruled.places, scores=ruled.scores or [0] * seats, rank=ruled.rank)
        if table.members:
            result.won = ruled.won
        origin = pb.RULING_ORIGIN_TOURNAMENT_RESULT
        yield f"result:{index}", Ruling(reason=_reason_of(correction), result=result, origin=origin)


def _knows_of(correction: Entry, key: str, seen: WatchedMatch) -> bool:
    """A result ruled at the match needs no order, unless the match still takes itself for void."""
    from_the_match = (correction_id(key, ruled) for ruled in seen.arbiter_results)
    return correction.request_id in from_the_match and not seen.info.HasField("voided")


def _voiding(table: PairedTable, match: ScheduledMatch, correction: Entry | None) -> Ruling:
    ruling = Ruling(note=Nothing(), origin=pb.RULING_ORIGIN_TOURNAMENT_VOID)
    if table.annulled:
        ruling.cause = pb.ORDER_CAUSE_ANNULLED
    elif correction and not correction.corrected.HasField("result"):
        ruling.cause, ruling.reason = pb.ORDER_CAUSE_PLAY_AGAIN, _reason_of(correction)
    elif table.absent.intersection(match.entrants):
        ruling.cause = pb.ORDER_CAUSE_FORFEITED
    else:
        ruling.cause = pb.ORDER_CAUSE_CALLED_OFF
    return ruling


def _reason_of(correction: Entry) -> str:
    """Orders are made in the organizer's name, so the reason names any arbiter behind one."""
    by = "" if correction.actor == ORGANIZER_ID else f"({correction.actor_name}) "
    return f"{by}{correction.reason}"[:MAX_REASON_CHARS]


def _walkover(table: PairedTable, match: ScheduledMatch) -> Result:
    if seats := len(table.members):
        return Result(places=[1] * seats, scores=[0] * seats, won=False)
    last = 1 + sum(entrant not in table.absent for entrant in match.entrants)
    places = [last if entrant in table.absent else 1 for entrant in match.entrants]
    return Result(places=places, scores=[0] * len(places))


def _orders(tournament: Tournament, key: str, seen: WatchedMatch, now_ms: int) -> Iterator[_Order]:
    round_, table, match = tournament.match(key)
    info = seen.info
    if info.deal_open and round_.deal_closed:
        yield "close", Ruling(cause=pb.ORDER_CAUSE_EVERY_TEAM_DONE, close_deal=Nothing())
    elif info.boards_hidden and boards_public(tournament, round_):
        yield "show", Ruling(cause=pb.ORDER_CAUSE_EVERY_TEAM_BEGUN, show_boards=Nothing())
    if info.sealed or info.calling_seats:
        yield from _appointments(tournament, seen)
    if info.stage == STAGE_OVER:
        return
    if table.time_called and match.begun:
        yield "time", Ruling(cause=pb.ORDER_CAUSE_TIME_UP, call_time=Nothing())
    yield from _pauses(tournament, seen, counting_down=now_ms < round_.starts_at_ms)
    yield from _substitutions(tournament, table, match, seen)


def _appointments(tournament: Tournament, seen: WatchedMatch) -> Iterator[_Order]:
    """The tournament's arbiters are each match's too, but for any who has stood in there."""
    players = seen.players | {seat.plan.person.person_id for seat in seen.info.seats}
    arbiters = [one for one in tournament.settings.arbiters if one.person_id not in players]
    if {one.person_id for one in arbiters} != {one.person_id for one in seen.info.arbiters}:
        appointment = pb.Appointment(arbiters=arbiters)
        ruling = Ruling(cause=pb.ORDER_CAUSE_ARBITERS_CHANGED, appoint=appointment)
        yield f"appoint:{seen.appointments}", ruling


def _pauses(tournament: Tournament, seen: WatchedMatch, counting_down: bool) -> Iterator[_Order]:
    """An arbiter's own pause is left alone. If it ends during Pause all, the match is held anew."""
    if tournament.paused_at_ms is not None:
        if not seen.info.held:
            yield f"hold:{seen.last_pause}", Ruling(cause=pb.ORDER_CAUSE_ALL_PAUSED, hold=Nothing())
    elif seen.info.held_by_tournament and not counting_down:
        cause = pb.ORDER_CAUSE_ALL_RESUMED if seen.last_pause else pb.ORDER_CAUSE_ROUND_BEGINS
        yield f"resume:{seen.last_pause}", Ruling(cause=cause, resume=Nothing())


def _substitutions(
    tournament: Tournament, table: PairedTable, match: ScheduledMatch, seen: WatchedMatch
) -> Iterator[_Order]:
    """A seat that is left goes openly to a bot, since the server never acts in a person's name."""
    weakest_bot = _house_bot(tournament, find_game(tournament.settings.game).bot_levels[0])
    for seat, player in enumerate(seated(tournament, table, match)):
        kept_for = seen.info.seats[seat].plan.person.person_id
        is_own = bool(kept_for) and seat not in seen.reseated
        if kept_for and player.id in table.absent:
            plan, cause = weakest_bot, pb.ORDER_CAUSE_SEAT_FORFEITED
        elif is_own and table.members and player.status != ACTIVE:
            plan, cause = weakest_bot, pb.ORDER_CAUSE_MEMBER_WITHDREW
        elif is_own and kept_for != player.person_id:
            plan, cause = seat_plan(tournament, player), pb.ORDER_CAUSE_PLAYER_CHANGED
        else:
            continue
        ruling = Ruling(cause=cause, substitute=Substitution(seat=seat, plan=plan))
        yield f"seat:{seen.substitutions}", ruling
