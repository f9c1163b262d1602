"""What a seat or a spectator sees of a match."""

from typing import Literal, TypeAlias, get_args

import msgspec

from matchlog.games.volt.board import Space
from matchlog.games.volt.notation import EMPTY_PANELS, Panels

Phase: TypeAlias = Literal["place", "program", "over"]
PHASES: tuple[Phase, ...] = get_args(Phase)


class SeatView(msgspec.Struct, frozen=True, kw_only=True):
    """All that is public about one seat and its robot."""

    side: str
    """The edge that it sits at: south, west, north or east."""
    at: Space | None
    """None outside the arena."""
    damage: int
    points: int
    number: int | None
    """Its starting number. None from the start of programming until it locks."""
    previous_number: int | None = None
    """The number that it last handed back, which orders the seats at a time-out."""
    locked: bool = False
    resigned: int = 0
    """0 while it plays on; 1 for the first seat to resign, 2 for the second, and so on."""
    last_program: Panels = EMPTY_PANELS
    """What was last revealed, after the error check."""


class View(msgspec.Struct, frozen=True, kw_only=True):
    seat: int | None = None
    """Whose view this is; None for a spectator's."""
    board: tuple[str, ...]
    """`board[y][x]` is one of `.SOW123456`."""
    points_to_win: int
    max_rounds: int
    round: int
    phase: Phase
    placing_seat: int | None = None
    deadline_ms: int | None = None
    tokens: tuple[int, ...]
    """The numbers of the tokens in the arena, ascending."""
    unseen_tokens: tuple[int, ...]
    """Those that were never face up, ascending: the supply, and the points for destroying."""
    supply_size: int
    seats: tuple[SeatView, ...]
    program: Panels | None = None
    """The viewer's own draft or locked program, as it was sent; None for a spectator."""
    places: tuple[int, ...] | None = None
    """None until the match is over."""
