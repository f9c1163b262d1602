"""Which bot sits where."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from matchlog.core.bots import DEFAULT_LEVEL, house_level
from matchlog.core.errors import InputError
from matchlog.core.game import AnyGame
from matchlog.core.text import parse_number


@dataclass(frozen=True, slots=True)
class Lineup:
    pinned: Mapping[int, str]
    """Bots that keep one seat."""
    rotating: Sequence[str]
    """Bots that have one seat each, and move on by a seat with every deal."""
    filler: str
    """The bot of every other seat."""

    @classmethod
    def read(cls, game: AnyGame, settings: Sequence[str]) -> Self:
        """Reads each `BOT`, `SEAT=BOT` or `all=BOT`. By default, a house bot fills the table."""
        pinned, rotating, filler = {}, [], None
        for setting in settings:
            seat, equals, name = (part.strip() for part in setting.rpartition("="))
            bot = name if is_own(name) else house_level(game, name)
            if not equals:
                rotating.append(bot)
            elif seat.lower() == "all":
                filler = bot
            else:
                pinned[parse_number(seat, "a bot's seat", 0, game.players[-1] - 1)] = bot
        levels = [house_level(game, DEFAULT_LEVEL), *(bot for bot in rotating if not is_own(bot))]
        return cls(pinned, rotating, filler or levels[-1])

    def seated(self, players: int, deal_number: int) -> tuple[str, ...]:
        free = [seat for seat in range(players) if seat not in self.pinned]
        if (last := max(self.pinned, default=0)) >= players:
            raise InputError(f"there is no seat {last} at a table of {players}")
        if len(self.rotating) > len(free):
            bots = len(self.rotating) + len(self.pinned)
            raise InputError(f"{bots} bots do not fit at a table of {players}")
        seats = dict(self.pinned)
        for place, bot in enumerate(self.rotating):
            seats[free[(place + deal_number) % len(free)]] = bot
        return tuple(seats.get(seat, self.filler) for seat in range(players))


def is_own(bot: str) -> bool:
    """Whether a name is a user's `module:name`, rather than a house level."""
    return ":" in bot
