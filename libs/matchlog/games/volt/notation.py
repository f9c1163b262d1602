"""Volt's actions, and how they are written. An action that can be built is well formed."""

import re
from collections.abc import Callable
from typing import TypeAlias

import msgspec

from matchlog.core import NotationError
from matchlog.core.text import MAX_NUMBER, parse_number, quote, unknown
from matchlog.games.volt.catalogue import coded

KINDS = ("move", "fire")
DIRECTIONS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
VALUES = range(1, 7)
PANEL_NAMES = ("I", "II", "III")
DICE_OF_A_KIND = 2

EXAMPLES = {
    "place 3,8": "put your robot on a free start space of your side, at x,y",
    "program move N 3, fire NE 2, -": "lock your three panels; - leaves one empty",
    "program move N 3, fire NE 2, move E 1 take 2": "lock them and take starting number 2",
    "draft move N 3, -, -": "store panels without locking; they run if your time runs out",
}


_DIE_VALUE = coded("volt/die-value")
_TAKEN_NUMBER = coded("volt/taken-number")


class Die(msgspec.Struct, frozen=True):
    kind: str
    """`move` or `fire`."""
    direction: str
    """A compass point, such as `NE`."""
    value: int

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise NotationError(unknown(coded("volt/die"), self.kind, KINDS))
        if self.direction not in DIRECTIONS:
            raise NotationError(unknown(coded("volt/direction"), self.direction, DIRECTIONS))
        if self.value not in VALUES:
            raise NotationError(f"a die's value must be from 1 to 6, not {self.value}")

    def __str__(self) -> str:
        return f"{self.kind} {self.direction} {self.value}"


Panels: TypeAlias = tuple[tuple[Die, ...], ...]
"""The dice on each of the three panels."""

EMPTY_PANELS: Panels = ((), (), ())

DICE_BY_CODE = {
    value << 4 | kind << 3 | direction: Die(KINDS[kind], DIRECTIONS[direction], value)
    for value in VALUES
    for kind in range(len(KINDS))
    for direction in range(len(DIRECTIONS))
}
"""Every die, by the number that stands for it in effects and in the compiled core."""


class Place(msgspec.Struct, frozen=True):
    """Puts the robot on a start space."""

    x: int
    y: int

    def __post_init__(self) -> None:
        if not (0 <= self.x <= MAX_NUMBER and 0 <= self.y <= MAX_NUMBER):
            raise NotationError(f"x and y must be from 0 to {MAX_NUMBER}")

    def __str__(self) -> str:
        return f"place {self.x},{self.y}"


class Draft(msgspec.Struct, frozen=True):
    """Stores the panels without locking them."""

    panels: Panels

    def __post_init__(self) -> None:
        _check(self.panels)

    def __str__(self) -> str:
        return f"draft {write_panels(self.panels)}"


class Program(msgspec.Struct, frozen=True):
    """Locks the panels, and takes a starting number."""

    panels: Panels
    take: int | None = None
    """None for the lowest free number."""

    def __post_init__(self) -> None:
        _check(self.panels)
        if self.take is not None and not 1 <= self.take <= MAX_NUMBER:
            raise NotationError(coded("volt/no-such-number", number=self.take))

    def __str__(self) -> str:
        take = "" if self.take is None else f" take {self.take}"
        return f"program {write_panels(self.panels)}{take}"


Action: TypeAlias = Place | Draft | Program


def write_panels(panels: Panels) -> str:
    return ", ".join(" + ".join(map(str, dice)) or "-" for dice in panels)


def random_panels(below: Callable[[int], int]) -> Panels:
    """Three of a player's four dice, with no fault. `below(n)` draws from 0 to n - 1."""
    kinds = [KINDS[below(len(KINDS))]] * len(PANEL_NAMES)
    kinds[below(len(kinds))] = "fire" if "move" in kinds else "move"
    ways = {"move": DIRECTIONS[::2], "fire": DIRECTIONS}
    return tuple(
        (Die(kind, ways[kind][below(len(ways[kind]))], VALUES[below(len(VALUES))]),)
        for kind in kinds
    )


def parse(text: str) -> Action:
    verb, _, rest = " ".join(text.lower().split()).partition(" ")
    if verb == "place":
        return _parse_place(rest)
    if verb not in ("program", "draft"):
        raise NotationError(unknown(coded("volt/action"), verb, ("place", "program", "draft")))
    panels, *take = re.split(r"\btake\b", rest, maxsplit=1)
    if verb == "program":
        number = parse_number(take[0], _TAKEN_NUMBER) if take else None
        return Program(_parse_panels(panels), number)
    if take:
        raise NotationError(coded("volt/draft-with-number"))
    return Draft(_parse_panels(panels))


def _parse_place(text: str) -> Place:
    if text.count(",") != 1:
        raise NotationError(coded("volt/space-form"))
    x, y = text.split(",")
    return Place(parse_number(x, "x"), parse_number(y, "y"))


def _parse_panels(text: str) -> Panels:
    panels = text.split(",") if text.strip() else []
    _check_count(len(panels))
    return tuple(
        () if panel.strip() == "-" else tuple(map(_parse_die, panel.split("+"))) for panel in panels
    )


def _parse_die(text: str) -> Die:
    match text.split():
        case [kind, direction, value]:
            number = parse_number(value, _DIE_VALUE, VALUES[0], VALUES[-1])
            return Die(kind, direction.upper(), number)
    raise NotationError(coded("volt/not-a-die", text=quote(text.strip())))


def _check(panels: Panels) -> None:
    _check_count(len(panels))
    kinds = [die.kind for dice in panels for die in dice]
    for kind in KINDS:
        if (count := kinds.count(kind)) > DICE_OF_A_KIND:
            raise NotationError(coded("volt/too-many-dice", kind=kind, count=count))


def _check_count(count: int) -> None:
    if count != len(PANEL_NAMES):
        raise NotationError(coded("volt/panel-count", count=count))
