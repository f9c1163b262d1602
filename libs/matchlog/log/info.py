"""Folds entries into a `MatchInfo`, the match's public facts, with no game loaded."""

from matchlog.log.identifiers import game_of
from matchlog.log.ruling_origin import origin_of
from matchlog.v1.log_pb2 import (
    ORDER_CAUSE_PLAY_AGAIN,
    RULING_ORIGIN_ARBITER,
    RULING_ORIGIN_TOURNAMENT_RESULT,
    RULING_ORIGIN_TOURNAMENT_VOID,
    Entry,
    Forked,
    Opened,
    Person,
)
from matchlog.v1.match_pb2 import (
    STAGE_OVER,
    STAGE_PLAYING,
    STAGE_WAITING,
    MatchInfo,
    SeatInfo,
    Voided,
)


def note_entry(info: MatchInfo, entry: Entry) -> None:
    """Brings the public facts up to date with one more entry."""
    match entry.WhichOneof("cause"):
        case "opened":
            info.rules_version = entry.opened.rules_version
            info.options_json = entry.opened.options_json
            info.broadcast_delay_ms = entry.opened.broadcast_delay_ms
            _begin(info, entry, entry.opened)
            info.tournament_id = entry.opened.tournament_id
            info.held = info.held_by_tournament = entry.opened.held
            info.shared_deal = info.deal_open = info.boards_hidden = entry.opened.shared_deal
        case "forked":
            _note_fork(info, entry)
        case "handed_over" if info.stage != STAGE_OVER:
            info.stage = STAGE_WAITING
            for seat in info.seats:
                seat.ClearField("person")
        case "joined":
            person = Person(person_id=entry.actor, name=entry.joined.name, bot=entry.joined.bot)
            info.seats[entry.joined.seat].person.CopyFrom(person)
            if is_full(info) and entry.position_hash:  # After a fork or a substitution.
                info.stage = STAGE_PLAYING
        case "dealt":
            info.stage = STAGE_PLAYING
        case "released":
            info.sealed = False
        case "called" if entry.called.seat not in info.calling_seats:
            info.calling_seats.append(entry.called.seat)
        case "ruling":
            _note_ruling(info, entry)
    if entry.HasField("result"):
        info.stage = STAGE_OVER
        info.held = info.held_by_tournament = False
        info.result.CopyFrom(entry.result)


def is_full(info: MatchInfo) -> bool:
    return all(seat.HasField("person") for seat in info.seats)


def is_running(info: MatchInfo) -> bool:
    """Whether match time passes. It does after the end, so that a late action has its stamp."""
    return info.stage != STAGE_WAITING and not info.held


def is_arbiter(info: MatchInfo, person_id: str) -> bool:
    return any(arbiter.person_id == person_id != "" for arbiter in info.arbiters)


def voided_of(info: MatchInfo) -> Voided | None:
    return Voided(cause=info.voided.cause) if info.HasField("voided") else None


def seat_names(info: MatchInfo) -> list[str]:
    """Who has each seat, or else whom it is kept for. Empty for a seat that is free."""
    people = map(seat_person, info.seats)
    return [marked_name(person.name, person) for person in people]


def seat_person(seat: SeatInfo) -> Person:
    if seat.HasField("person"):
        return seat.person
    return seat.plan.person if seat.plan.HasField("person") else Person(name=seat.plan.bot_name)


def marked_name(name: str, person: Person) -> str:
    return f"{name} [bot]" if person.bot else name


def _note_fork(info: MatchInfo, entry: Entry) -> None:
    forked = entry.forked
    _begin(info, entry, forked)
    info.parent_id, info.forked_at, info.private = forked.parent_id, entry.index - 1, forked.private
    info.broadcast_delay_ms, info.tournament_id = 0, ""
    info.held = info.held_by_tournament = False
    info.shared_deal = info.deal_open = info.boards_hidden = False
    info.ClearField("rerun_stop")
    if forked.HasField("rerun_stop"):
        info.rerun_stop.CopyFrom(forked.rerun_stop)
    if forked.rerun:
        info.stage = STAGE_PLAYING
        for number, seat in enumerate(info.seats):  # Not the players' names, which may be hidden.
            seat.person.CopyFrom(Person(person_id=entry.actor, name=f"Player {number}"))


def _note_ruling(info: MatchInfo, entry: Entry) -> None:
    ruling, origin = entry.ruling, origin_of(entry)
    # A tournament's other orders do not mean that anyone has heard the caller.
    is_correction = (
        origin == RULING_ORIGIN_TOURNAMENT_RESULT or ruling.cause == ORDER_CAUSE_PLAY_AGAIN
    )
    if origin == RULING_ORIGIN_ARBITER or is_correction:
        del info.calling_seats[:]
    if origin == RULING_ORIGIN_TOURNAMENT_VOID:
        info.voided.CopyFrom(Voided(cause=ruling.cause))
    elif origin == RULING_ORIGIN_TOURNAMENT_RESULT:
        info.ClearField("voided")
    match ruling.WhichOneof("kind"):
        case "hold" | "resume":
            info.held = ruling.HasField("hold")
            info.held_by_tournament = info.held and origin != RULING_ORIGIN_ARBITER
        case "substitute":
            info.seats[ruling.substitute.seat].CopyFrom(SeatInfo(plan=ruling.substitute.plan))
            info.stage = STAGE_WAITING
        case "show_boards":
            info.boards_hidden = False
        case "close_deal":
            info.boards_hidden = info.deal_open = False
        case "appoint":
            del info.arbiters[:]
            info.arbiters.extend(ruling.appoint.arbiters)


def _begin(info: MatchInfo, entry: Entry, start: Opened | Forked) -> None:
    info.match_id = start.match_id
    info.game = game_of(start.match_id)
    info.stage = STAGE_WAITING
    info.sealed = True
    info.created_ms, info.creator_id = entry.wall_time_ms, entry.actor
    info.commitment.CopyFrom(start.commitment)
    del info.seats[:], info.arbiters[:], info.calling_seats[:]
    info.seats.extend(SeatInfo(plan=plan) for plan in start.seats)
    info.arbiters.extend(start.arbiters)
