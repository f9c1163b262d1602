"""One tile's face: its cells, walls and escalators, and the geometry that all tiles share."""

from collections.abc import Iterator
from typing import Self, TypeAlias

import msgspec

from matchlog.games.magic_maze.terms import COLOURS

Local: TypeAlias = tuple[int, int]
"""A cell's x and y within its tile."""

SIZE = 4
LOCALS = tuple((x, y) for y in range(SIZE) for x in range(SIZE))
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
DOORS = ((2, 0), (3, 2), (1, 3), (0, 1))
"""The door cell of each side: north, east, south, west."""
ENTRY_AT = (1, 3)
CENTRE = ((1, 1), (2, 1), (1, 2), (2, 2))

OPENING, WALL, GAP = ".", "#", "o"
SHOP, CORRIDOR, ENTRY = "##", "..", "^^"
_PLAIN = {
    SHOP: "shop",
    CORRIDOR: "corridor",
    ENTRY: "entry",
    "Ti": "timer",
    "Ba": "ball",
    "Ca": "camera",
}
_COLOURED = {"E": "explore", "V": "vortex", "I": "item", "X": "exit"}
CELLS: dict[str, tuple[str, str | None]] = {
    **{code: (feature, None) for code, feature in _PLAIN.items()},
    **{
        letter + colour[0]: (feature, colour)
        for letter, feature in _COLOURED.items()
        for colour in COLOURS
    },
}
"""For each code of a plan, its feature and its colour."""


class Face(msgspec.Struct, frozen=True):
    id: str
    cells: tuple[str, ...]
    """The codes of the 16 cells, row by row."""
    sides: tuple[str, ...]
    """For each cell, what is to its north, east, south and west: OPENING, WALL or GAP."""
    escalators: tuple[tuple[Local, Local], ...] = ()

    def code(self, cell: Local) -> str:
        return self.cells[index(cell)]

    def feature(self, cell: Local) -> str:
        return CELLS[self.code(cell)][0]

    def side(self, cell: Local, direction: int) -> str:
        return self.sides[index(cell)][direction]

    def beside(self, cell: Local, direction: int) -> Local | None:
        """The next cell in a direction, unless a solid wall or a shop is in the way."""
        beyond = (cell[0] + STEPS[direction][0], cell[1] + STEPS[direction][1])
        blocked = self.side(cell, direction) == WALL or SHOP in (self.code(cell), self.code(beyond))
        return None if blocked else beyond

    def far_end(self, cell: Local) -> Local | None:
        """Where the escalator from a cell leads, if it has one."""
        return next((b if a == cell else a for a, b in self.escalators if cell in (a, b)), None)

    def ways(self, cell: Local) -> Iterator[Local]:
        """The cells one opening, orange wall or escalator away."""
        ends = [*(self.beside(cell, direction) for direction in range(4)), self.far_end(cell)]
        return (end for end in ends if end is not None)

    def turned(self, quarters: int) -> Self:
        """The face after so many quarter turns clockwise."""
        if quarters == 0:
            return self
        sources = [index((y, SIZE - 1 - x)) for x, y in LOCALS]
        return type(self)(
            self.id,
            tuple(self.cells[source] for source in sources),
            tuple(self.sides[source][-1] + self.sides[source][:-1] for source in sources),
            tuple((_turned(one), _turned(other)) for one, other in self.escalators),
        ).turned(quarters - 1)


def index(cell: Local) -> int:
    return cell[1] * SIZE + cell[0]


def _turned(cell: Local) -> Local:
    return SIZE - 1 - cell[1], cell[0]
