"""What a match of Volt can be played with, and a script's [setup]."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from matchlog.core import InputError
from matchlog.core.schema import convert
from matchlog.games.volt.board import PIT, STANDARD, Board, parse_board

MAX_POINTS = 1000
MAX_ROUNDS = 10_000
MAX_SECONDS = 1_000_000
TOKENS_OF_A_NUMBER = 3
MAX_TOKENS_LAID = 3
FATAL_DAMAGE = 3


class Options(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    board: Annotated[str | None, Meta(description="Your own arena, as a grid of text.")] = None
    points_to_win: Annotated[
        int, Meta(ge=1, le=MAX_POINTS, description="The first to have this many points wins.")
    ] = 3
    max_rounds: Annotated[
        int, Meta(ge=1, le=MAX_ROUNDS, description="After this round, points decide the places.")
    ] = 50
    program_seconds: Annotated[
        int, Meta(ge=0, le=MAX_SECONDS, description="Time to lock a program; 0 for no clock.")
    ] = 60
    place_seconds: Annotated[
        int, Meta(ge=0, le=MAX_SECONDS, description="Time to place a robot; 0 for no clock.")
    ] = 20


def board_of(options: Options) -> Board:
    return parse_board(STANDARD if options.board is None else options.board)


_Token = Annotated[int, Meta(ge=1, le=6)]


class SeatSetup(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    number: Annotated[int, Meta(ge=1, le=4)] | None = None
    at: tuple[int, int] | None = None
    damage: Annotated[int, Meta(ge=0, le=FATAL_DAMAGE)] = 0
    points: Annotated[int, Meta(ge=0, le=MAX_POINTS)] = 0


class Setup(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The position before round 1 is prepared."""

    supply: tuple[_Token, ...] = ()
    """The top of the supply, from the top down."""
    tokens: tuple[_Token, ...] = ()
    seats: tuple[SeatSetup, ...] = ()


def read_setup(data: Mapping[str, Any], options: Options, players: int) -> Setup:
    """Checks that the position is possible, and gives it an entry for every seat."""
    setup = convert(data, Setup, "setup key")
    for token, count in Counter(setup.supply + setup.tokens).items():
        if count > TOKENS_OF_A_NUMBER:
            raise InputError(f"setup: there are three tokens numbered {token}, not {count}")
    if len(setup.tokens) > MAX_TOKENS_LAID:
        raise InputError(
            f"setup key tokens: the arena holds three at most, not {len(setup.tokens)}"
        )
    if len(setup.seats) > players:
        raise InputError(f"setup key seats: {len(setup.seats)} seats for {players} players")
    for index, seat in enumerate(setup.seats):
        if problem := _seat_problem(seat, setup.seats[:index], options, players):
            raise InputError(f"setup key seats[{index}]: {problem}")
    unlisted = (SeatSetup(),) * (players - len(setup.seats))
    return msgspec.structs.replace(setup, seats=setup.seats + unlisted)


def _seat_problem(
    seat: SeatSetup, earlier: tuple[SeatSetup, ...], options: Options, players: int
) -> str | None:
    if seat.number is not None:
        if seat.number > players:
            return f"the starting numbers are 1 to {players}, not {seat.number}"
        if any(other.number == seat.number for other in earlier):
            return f"another seat has starting number {seat.number}"
    if seat.points >= options.points_to_win:
        return f"with points = {seat.points} it would already have won"
    if seat.at is None:
        return None
    x, y = seat.at
    rows = board_of(options).rows
    if not (0 <= x < len(rows[0]) and 0 <= y < len(rows)):
        return f"`at` is off the board, which runs from 0,0 to {len(rows[0]) - 1},{len(rows) - 1}"
    if rows[y][x] == PIT:
        return f"{x},{y} is a pit"
    if any(other.at == seat.at for other in earlier):
        return f"another robot stands on {x},{y}"
    if seat.damage == FATAL_DAMAGE:
        return f"a robot with {FATAL_DAMAGE} damage is destroyed, so it has no `at`"
    return None
