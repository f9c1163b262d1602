"""The arena as text: the built-in one, and users' own."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from matchlog.core import InputError
from matchlog.core.text import quote, tidy

Space: TypeAlias = tuple[int, int]

START = "S"
PIT = "O"
WORKSHOP = "W"
VICTORY = "123456"
STARTS_A_SIDE = 4
MIN_SIZE = STARTS_A_SIDE + 2
MAX_SIZE = 16

SIDES = {
    2: ("south", "north"),
    3: ("south", "west", "north"),
    4: ("south", "west", "north", "east"),
}
"""Where each seat sits, by the number of players."""

STANDARD = """\
. . S S . S S . .
. . . . . . . . .
S . O . 1 . O . S
S . . 5 . . . . S
. . 4 . O . 2 . .
S . . . . 6 . . S
S . O . 3 . O . S
. . . . . . . . .
. . S S . S S . .
"""

_MARKS = frozenset(".SOWsow" + VICTORY)


@dataclass(frozen=True, slots=True)
class Board:
    rows: tuple[str, ...]
    """From north to south, one character a space."""
    starts: Mapping[str, tuple[Space, ...]]
    """Each side's start spaces, by y and then x."""
    victory_spaces: Mapping[int, Space]

    def __str__(self) -> str:
        return "".join(" ".join(row) + "\n" for row in self.rows)


@lru_cache(maxsize=64)
def parse_board(text: str) -> Board:
    """Reads a grid. Blank lines, and the spaces between cells, mean nothing."""
    lines = enumerate(tidy(text).split("\n"), 1)
    grid = _Grid({number: "".join(line.split()) for number, line in lines if line})
    return Board(grid.rows, grid.starts(), grid.victory_spaces())


class _Grid:
    """A rectangle of known marks, which remembers each row's line for the sake of errors."""

    def __init__(self, lines: Mapping[int, str]) -> None:
        if not lines:
            raise InputError("board: it is empty")
        self._lines = list(lines)
        self.rows = tuple(self._read_row(y, row) for y, row in enumerate(lines.values()))
        self._width, self._height = len(self.rows[0]), len(self.rows)
        for y, row in enumerate(self.rows):
            if len(row) != self._width:
                raise self._error(
                    (min(len(row), self._width), y),
                    f"this row has {len(row)} cells, but the first has {self._width}",
                )
        if min(self._width, self._height) < MIN_SIZE:
            raise InputError(
                f"board: it is {self._width}×{self._height}, but four start spaces on each edge"
                f" need at least {MIN_SIZE}×{MIN_SIZE}"
            )

    def starts(self) -> dict[str, tuple[Space, ...]]:
        found: dict[str, list[Space]] = {side: [] for side in SIDES[4]}
        for space in self._find(START):
            match self._edges(space):
                case [side]:
                    found[side].append(space)
                case []:
                    raise self._error(space, "a start space must lie on an edge")
                case _:
                    raise self._error(space, "a start space cannot be in a corner")
        for side, spaces in found.items():
            if len(spaces) < STARTS_A_SIDE:
                raise InputError(
                    f"board, {self._locate(side)}: the {side} edge needs at least"
                    f" {STARTS_A_SIDE} start spaces, but has {len(spaces)}"
                )
        return {side: tuple(spaces) for side, spaces in found.items()}

    def victory_spaces(self) -> dict[int, Space]:
        found = {int(mark): self._find(mark) for mark in VICTORY}
        for number, spaces in found.items():
            if len(spaces) > 1:
                raise self._error(
                    spaces[1], f"victory space {number} is already at {self._name(spaces[0])}"
                )
        for number, spaces in found.items():
            if not spaces:
                raise InputError(f"board: victory space {number} is missing; it needs 1 to 6")
        return {number: spaces[0] for number, spaces in found.items()}

    def _read_row(self, y: int, row: str) -> str:
        if y == MAX_SIZE:
            raise self._error((0, y), f"a board has at most {MAX_SIZE} rows")
        for x, mark in enumerate(row):
            if mark not in _MARKS:
                raise self._error(
                    (x, y), f"{quote(mark)} is no kind of space; use . S O W or 1 to 6"
                )
            if x == MAX_SIZE:
                raise self._error((x, y), f"a row has at most {MAX_SIZE} cells")
        return row.upper()

    def _find(self, wanted: str) -> list[Space]:
        return [
            (x, y)
            for y, row in enumerate(self.rows)
            for x, mark in enumerate(row)
            if mark == wanted
        ]

    def _edges(self, space: Space) -> list[str]:
        x, y = space
        gaps = {"south": self._height - 1 - y, "west": x, "north": y, "east": self._width - 1 - x}
        return [side for side, gap in gaps.items() if gap == 0]

    def _locate(self, side: str) -> str:
        first, last = self._lines[0], self._lines[-1]
        return {
            "north": f"line {first}",
            "south": f"line {last}",
            "west": f"lines {first} to {last}, cell 1",
            "east": f"lines {first} to {last}, cell {self._width}",
        }[side]

    def _name(self, space: Space) -> str:
        x, y = space
        return f"line {self._lines[y]}, cell {x + 1}"

    def _error(self, space: Space, reason: str) -> InputError:
        return InputError(f"board, {self._name(space)} (space {space[0]},{space[1]}): {reason}")
