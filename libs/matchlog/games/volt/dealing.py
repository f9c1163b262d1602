"""Every use of chance. Each purpose has a stream of its own, whose number must never change."""

from collections import Counter
from collections.abc import Iterable

from matchlog.core import Chance
from matchlog.games.volt.board import SIDES, VICTORY
from matchlog.games.volt.engine import Engine
from matchlog.games.volt.notation import random_panels
from matchlog.games.volt.options import TOKENS_OF_A_NUMBER, Options, Setup, board_of
from matchlog.games.volt.view import SeatView, View

_SUPPLY, _STARTING_NUMBERS, _HIDDEN_PROGRAMS = range(3)
_ALL_TOKENS = tuple(int(mark) for mark in VICTORY for _ in range(TOKENS_OF_A_NUMBER))


def set_up(options: Options, setup: Setup, deal: bytes) -> Engine:
    """The position before round 1 is prepared."""
    board, players = board_of(options), len(setup.seats)
    given = [seat.number for seat in setup.seats if seat.number]
    numbers = iter(Chance(deal, _STARTING_NUMBERS).shuffled(_without(range(1, players + 1), given)))
    unseen = _without(_ALL_TOKENS, setup.tokens)
    supply = [*setup.supply, *Chance(deal, _SUPPLY).shuffled(_without(unseen, setup.supply))]
    seats = tuple(
        SeatView(
            side=side,
            at=seat.at,
            damage=seat.damage,
            points=seat.points,
            number=seat.number or next(numbers),
        )
        for side, seat in zip(SIDES[players], setup.seats, strict=True)
    )
    view = View(
        board=board.rows,
        points_to_win=options.points_to_win,
        max_rounds=options.max_rounds,
        round=0,
        phase="program",
        tokens=setup.tokens,
        unseen_tokens=unseen,
        supply_size=len(supply),
        seats=seats,
    )
    return Engine(board, options, view, supply)


def sample(options: Options, view: View, deal: bytes) -> Engine:
    """A position that gives the view. A rival who has locked gets a random program."""
    engine = Engine(board_of(options), options, view, fresh_supply(view, deal))
    for seat, shown in enumerate(view.seats):
        if seat == view.seat and view.program is not None:
            engine.set_program(seat, view.program)
        elif shown.locked:
            engine.set_program(seat, random_panels(Chance(deal, _HIDDEN_PROGRAMS, seat).below))
    return engine


def fresh_supply(view: View, deal: bytes) -> list[int]:
    return Chance(deal, _SUPPLY).shuffled(view.unseen_tokens)[: view.supply_size]


def _without(numbers: Iterable[int], taken: Iterable[int]) -> tuple[int, ...]:
    return tuple((Counter(numbers) - Counter(taken)).elements())
