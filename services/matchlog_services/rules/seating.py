"""Who may sit where."""

from collections.abc import Sequence

from grpc import StatusCode

from matchlog.core.bots import house_level
from matchlog.core.errors import InputError, check_seat_number
from matchlog.core.game import AnyGame
from matchlog.core.wording import coded
from matchlog.log.identifiers import clean_name
from matchlog.log.info import is_arbiter
from matchlog.runtime.errors import ServiceError, denied
from matchlog.v1.internal_pb2 import SeatRequest
from matchlog.v1.log_pb2 import SeatPlan
from matchlog.v1.match_pb2 import STAGE_OVER, MatchInfo

MAX_PACE_MS = 60_000


def settle_plans(game: AnyGame, plans: Sequence[SeatPlan], players: int) -> list[SeatPlan]:
    """Checks the plans, and spells out their defaults. None at all leaves every seat open."""
    if plans and len(plans) != players:
        raise InputError(coded("wrong-seat-count", seats=players, given=len(plans)))
    return [settle_plan(game, plan) for plan in plans or [SeatPlan()] * players]


def settle_plan(game: AnyGame, plan: SeatPlan) -> SeatPlan:
    if not plan.bot:
        return SeatPlan(person=plan.person if plan.HasField("person") else None)
    if plan.bot_pace_ms > MAX_PACE_MS:
        raise InputError(coded("bot-pace-too-slow", most=MAX_PACE_MS, pace=plan.bot_pace_ms))
    pace_ms = plan.bot_pace_ms if plan.HasField("bot_pace_ms") else game.bot_pace_ms
    name = plan.bot_name and clean_name(plan.bot_name)
    return SeatPlan(bot=house_level(game, plan.bot), bot_pace_ms=pace_ms, bot_name=name)


def choose_seat(info: MatchInfo, request: SeatRequest) -> int:
    """A seat that the person holds already, or may take now."""
    _admit(info, request)
    wanted = range(len(info.seats))
    if request.HasField("seat"):
        check_seat_number(request.seat, len(info.seats))
        wanted = range(request.seat, request.seat + 1)
    seats = {number: info.seats[number] for number in wanted}
    for number, seat in seats.items():
        if seat.person.person_id == request.person.person_id:
            return number
    for number, seat in seats.items():
        for_them = seat.plan.person.person_id in ("", request.person.person_id)
        fits = for_them and bool(seat.plan.bot) == request.house_bot
        if fits and not seat.HasField("person") and info.stage != STAGE_OVER:
            return number

    if info.stage == STAGE_OVER:
        cause = coded("no-seat-match-over")
    elif not request.HasField("seat"):
        cause = coded("no-seat-free")
    elif (seat := seats[request.seat]).HasField("person"):
        cause = coded("seat-taken", seat=request.seat, name=seat.person.name)
    else:
        kept_for = (
            coded("noun-house-bot")
            if seat.plan.bot
            else seat.plan.person.name or coded("noun-person")
        )
        cause = coded("seat-reserved", seat=request.seat, name=kept_for)
    raise ServiceError(StatusCode.FAILED_PRECONDITION, cause)


def _admit(info: MatchInfo, request: SeatRequest) -> None:
    if info.imported:
        raise ServiceError(StatusCode.FAILED_PRECONDITION, coded("import-unchangeable"))
    arbiter = is_arbiter(info, request.person.person_id)
    if info.private and not arbiter and not request.house_bot:
        raise denied(coded("private-fork-unplayable"))
    if arbiter and not info.private:
        raise denied(coded("arbiter-cannot-sit"))
