"""The game's vocabulary. A name's place in its tuple is its number in the core and in effects."""

from typing import NamedTuple

COLOURS = ("yellow", "purple", "green", "orange")
CHARACTERS = dict(zip(COLOURS, ("barbarian", "mage", "elf", "dwarf"), strict=True))
SYMBOLS = dict(zip(COLOURS, ("sword", "potion", "bow", "axe"), strict=True))
GLYPHS = dict(zip(COLOURS, "†δ}Γ", strict=True))
"""Each symbol as one character that any terminal has."""

DIRECTIONS = ("N", "E", "S", "W")
POWERS = ("north", "east", "south", "west", "vortex", "explore", "escalator")
"""What an action tile can allow."""
HANDS = tuple(
    tuple(power for bit, power in enumerate(POWERS) if bits >> bit & 1)
    for bits in range(1 << len(POWERS))
)
"""Every set of powers, at the number whose bits stand for them."""

GESTURES = ("yes", "no", "wait", "hurry", "shrug")
START_TILES = ("1a", "1b")
DECK_TILES = tuple(str(number) for number in range(2, 25))
TILE_IDS = START_TILES + DECK_TILES
SECOND_START_TILE = "3"
MAX_PLAYERS = 9


class Spot(NamedTuple):
    """A cell's coordinates. `mall` is 1 in the second of two malls."""

    x: int
    y: int
    mall: int = 0

    def __str__(self) -> str:
        return ",".join(map(str, self.written()))

    def written(self) -> list[int]:
        return list(self if self.mall else self[:2])
