"""What a seat or a spectator sees. All see the same, but for `seat` and `channels`."""

from functools import lru_cache

import msgspec

from matchlog.games.magic_maze.terms import Spot
from matchlog.games.magic_maze.tile_faces import (
    DOORS,
    LOCALS,
    OPENING,
    SIZE,
    WALL,
    Face,
    Local,
    index,
)

PHASES = ("waiting", "running", "won", "out-of-sand", "remodel-failed", "resigned", "time-called")
OPEN_DOOR = "?"


class Tile(msgspec.Struct, frozen=True):
    """A tile as it lies, already turned.

    A wall is one character: `#` solid, `o` orange, `.` none, `?` an open explore space's door.
    """

    id: str
    at: Spot
    """Its top left cell."""
    turn: int
    """Quarter turns, clockwise."""
    cells: str
    """Sixteen codes of two characters, as in a tile set, row by row."""
    level_walls: str
    """Five rows of four: the north side of each cell, then the south of the last row."""
    upright_walls: str
    """Four rows of five: the west side of each cell, then the east of the last column."""
    escalators: tuple[tuple[Spot, Spot], ...]
    used: tuple[Spot, ...]
    """Flipped timers, spent balls and destroyed cameras."""

    def codes(self) -> list[str]:
        return [self.cells[start : start + 2] for start in range(0, len(self.cells), 2)]


class Hero(msgspec.Struct, frozen=True):
    colour: str
    symbol: str
    at: Spot | None
    """None once it has left, unless it stays on its exit."""
    out: bool


class Deck(msgspec.Struct, frozen=True):
    """The deck, top first, as far as the players can know it."""

    top: tuple[str, ...]
    shuffled: tuple[str, ...]
    """The tiles whose order is hidden, by number."""
    bottom: tuple[str, ...]
    """Discarded tiles."""
    face_up: Tile | None
    """The top tile, unturned, if the scenario shows it."""

    @property
    def size(self) -> int:
        return len(self.top) + len(self.shuffled) + len(self.bottom)


class Pile(msgspec.Struct, frozen=True):
    discards: tuple[str, ...]
    """In the order turned; the last can be used."""
    left: int


class Sand(msgspec.Struct, frozen=True):
    full_ms: int
    started_ms: int | None
    deadline_ms: int | None
    """The match time at which it runs out. It keeps its last value after the end."""


class ScoreSheet(msgspec.Struct, frozen=True):
    scenario: int | None
    tiles: tuple[str, ...]
    """All that the match was played with, laid or not."""
    players: int
    won: bool
    flips: int
    time_ms: int
    heroes_out: int
    stolen: bool
    tiles_laid: int
    """Those in the mall at the end, start tiles aside."""


class View(msgspec.Struct, frozen=True):
    seat: int | None
    scenario: int | None
    """Its number; None for a user's own."""
    rules: tuple[str, ...]
    phase: str
    """One of PHASES."""
    tiles: tuple[Tile, ...]
    """In the order laid, start tiles first."""
    heroes: tuple[Hero, ...]
    deck: Deck
    hands: tuple[tuple[str, ...], ...]
    pile: Pile | None
    sand: Sand
    flips: int
    moves: int
    """How many moves, rides, vortexes and explorations the team has made."""
    stolen: bool
    timers_watched: bool
    """Whether cameras keep the heroes off the timer spaces."""
    ball_begun: bool
    """Whether the ball under the mage has laid one of its two tiles."""
    discards_due: int
    talk: bool
    """Whether a talk window is open."""
    channels: tuple[str, ...]
    """Which of say, point, gesture, stare and nudge this seat may use now."""
    pawn: int | None
    """The seat that has the "Do something!" pawn in front of it."""
    sheet: ScoreSheet | None
    """None until the end."""


@lru_cache(maxsize=4096)
def show_tile(face: Face, at: Spot, turn: int, doors: int, used: int) -> Tile:
    """`doors` has a bit for each joined side, then for each open one; `used`, for each cell."""
    face = face.turned(turn)

    def wall(cell: Local, side: int) -> str:
        if cell != DOORS[side]:
            return face.side(cell, side)
        return OPENING if doors >> side & 1 else OPEN_DOOR if doors >> 4 + side & 1 else WALL

    def spot(cell: Local) -> Spot:
        return Spot(at.x + cell[0], at.y + cell[1], at.mall)

    rows = [LOCALS[start : start + SIZE] for start in range(0, len(LOCALS), SIZE)]
    level = [wall(cell, 0) for cell in LOCALS] + [wall(cell, 2) for cell in rows[-1]]
    upright = ["".join(wall(cell, 3) for cell in row) + wall(row[-1], 1) for row in rows]
    return Tile(
        id=face.id,
        at=at,
        turn=turn,
        cells="".join(face.cells),
        level_walls="".join(level),
        upright_walls="".join(upright),
        escalators=tuple((spot(one), spot(other)) for one, other in face.escalators),
        used=tuple(spot(cell) for cell in LOCALS if used >> index(cell) & 1),
    )
