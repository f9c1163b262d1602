"""What a step returns: effects, a refusal, a result. They are codes and numbers, never words."""

from collections.abc import Collection, Mapping
from typing import Any

import msgspec


class Effect(msgspec.Struct, frozen=True):
    """One thing that happened. The game's phrasebook names its values and gives it words."""

    code: str
    values: tuple[int, ...] = ()
    text: str = ""
    """A player's own words, or a name out of a user's file."""
    private_to: int | None = None
    """The only seat that may see it; None when everyone may."""

    def visible_to(self, seat: int | None) -> bool:
        return self.private_to is None or self.private_to == seat


class Refusal(msgspec.Struct, frozen=True):
    """Why an action is not allowed. Only its sender sees it, so it holds no secret of others."""

    code: str
    values: tuple[int, ...] = ()


class Declarations(msgspec.Struct, frozen=True):
    """The stored form of a compiled game's effects and refusals.

    Each table maps a code to the names of its values, separated by spaces. A step's report is cut
    to that many values. A code is the name of a member of the game's enum, as `lower-case`.
    """

    effects: Mapping[str, str]
    refusals: Mapping[str, str]
    private: Collection[str] = ()
    """The effects that only the seat in their first value may see."""


class Result(msgspec.Struct, frozen=True):
    """How a match ended."""

    places: tuple[int, ...]
    """Each seat's place, 1 for the best. A shared place skips the next; a team shares the first."""
    scores: tuple[int, ...]
    """Each seat's points; in a co-operative game, the team's score for every seat."""
    sheet: dict[str, Any]
    """The game's own score sheet, as JSON data."""
    won: bool | None = None
    """Whether the team won; None in a competitive game."""
    rank: tuple[int, ...] = ()
    """Compares teams that played the same deal: the greater did better. Co-operative games only."""
