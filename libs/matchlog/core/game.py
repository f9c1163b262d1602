"""The interface between a game and everything that hosts it.

A game is pure. It reads no clock, network or file, and uses no float or set order; time arrives as
an argument and chance comes from the deal. Any change to a verdict, an effect, `Position.encode`
or the use of chance is a new rules version: a branch on `Table.rules_version`.
"""

from __future__ import annotations

import copy
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any, Generic, Self, TypeAlias, TypeVar

import msgspec

from matchlog.core.facts import Effect, Refusal, Result
from matchlog.core.phrases import Phrasebook
from matchlog.core.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

OptionsT = TypeVar("OptionsT", bound=msgspec.Struct)
ViewT = TypeVar("ViewT", bound=msgspec.Struct)
ActionT = TypeVar("ActionT")

DEAL_BYTES = 32


class Position(ABC, Generic[ViewT, ActionT]):
    """The whole state of a match, secrets included. Steps change it in place: `copy` first.

    After each step the game runs on by itself until a seat must decide. The host passes only seats
    that exist and times that never go back, and calls `expire` for every deadline at or before an
    action's time first.
    """

    @abstractmethod
    def act(self, seat: int, action: ActionT, now_ms: int) -> Sequence[Effect] | Refusal:
        """Plays an action and returns one effect or more; or refuses it and changes nothing."""

    @abstractmethod
    def legal(self, seat: int) -> Sequence[ActionT]:
        """What the seat could do now, in a fixed order, without chat. It depends on no secret."""

    @property
    @abstractmethod
    def result(self) -> Result | None:
        """None until the match is over."""

    @property
    def deadline_ms(self) -> int | None:
        """The match time at which `expire` is due. None without a clock, and after the end."""
        return None

    @property
    def percent_done(self) -> int:
        """How far a team has got, from 0 to 100: all that the public sees of a sealed deal."""
        return 100 if self.result else 0

    def expire(self) -> Sequence[Effect]:
        """Does what happens at `deadline_ms`. The next deadline, if any, is later."""
        raise NotImplementedError("a game with deadlines must say what happens at them")

    def shift_deadline(self, delta_ms: int) -> None:
        """Moves the running clock's deadline, as when an arbiter adds time."""
        raise NotImplementedError("a game with deadlines must be able to shift them")

    @abstractmethod
    def resign(self, seat: int, now_ms: int) -> Sequence[Effect] | Refusal:
        """A seat gives up. Only called before the end."""

    @abstractmethod
    def call_time(self, now_ms: int) -> Sequence[Effect]:
        """Ends the match and ranks the position as it stands. Only called before the end."""

    @abstractmethod
    def view(self, seat: int | None) -> ViewT:
        """What a seat, or with None a spectator, may see. Never made by deleting secrets."""

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """The whole position as JSON data, for `matchlog run --json`. Keys are only ever added."""

    def encode(self) -> bytes:
        """All that the future depends on, as the same bytes on every machine. It is hashed.

        Unless it is overridden it is `state`, whose keys can then only change with the rules.
        """
        return json.dumps(self.state(), sort_keys=True, separators=(",", ":")).encode()

    def copy(self) -> Self:
        """A position that shares nothing changeable with this one."""
        return copy.deepcopy(self)

    @abstractmethod
    def redeal(self, deal: bytes) -> None:
        """Deals afresh all that no seat has seen. No view changes."""


class Game(ABC, Generic[OptionsT, ViewT, ActionT]):
    """One game's rules, notation, words and bots. `str(action)` is an action's notation."""

    name: str
    """Lower-case letters, digits and hyphens, as in its entry point."""
    title: str
    players: range
    default_players: int = 2
    cooperative: bool = False
    rules_version: int = 1
    """The newest. Every version from 1 up stays playable."""

    options_type: type[OptionsT]
    """Every field has a default."""
    file_options: tuple[str, ...] = ()
    """Options whose text a user may give as a file's name. The game only ever gets the text."""
    view_type: type[ViewT]
    phrasebook: Phrasebook
    notation: Mapping[str, str]
    """An example of each kind of action, and what it does: the terminal's help."""

    bot_levels: tuple[str, ...] = ("random",)
    """Weakest first, starting with "random". The last is the default."""
    bot_pace_ms: int = 500
    """How long a house bot waits before each action, unless its seat says otherwise."""

    def settle(self, options: OptionsT, players: int) -> OptionsT:
        """Checks options beyond their types, raising InputError, and spells out every default.

        What it returns is stored in the log, so it holds the board or tiles themselves, and
        settling it again changes nothing.
        """
        return options

    @abstractmethod
    def start(
        self, table: Table[OptionsT], deal: bytes, setup: Mapping[str, Any]
    ) -> tuple[Position[ViewT, ActionT], Sequence[Effect]]:
        """Sets a match up at match time 0. `setup` is a script's, or empty; InputError if bad."""

    @abstractmethod
    def sample(self, table: Table[OptionsT], view: ViewT, deal: bytes) -> Position[ViewT, ActionT]:
        """A playable position that gives this view, with all that it hides taken from `deal`."""

    @abstractmethod
    def parse(self, text: str) -> ActionT:
        """Reads an action in any letter case and spacing, or raises NotationError."""

    def is_chatter(self, action: ActionT) -> bool:
        """Whether a seat can repeat this without end, as drafts and chat: hosts limit its rate."""
        return False

    def starts_the_clock(self, action: ActionT) -> bool:
        """Whether this says that the whole table is ready. House bots let people say so first."""
        return False

    def reveals(self, effect: Effect) -> bool:
        """Whether this makes public all that each seat's view held, as when programs are shown.

        Casters behind a broadcast delay then get those views as they were.
        """
        return False

    def explain(self, view: ViewT, action: ActionT) -> str:
        """Words for a legal action, where its notation does not say enough."""
        return ""

    def draw(self, view: ViewT, names: Sequence[str]) -> RenderableType:
        """The view for a terminal 80 columns wide. Names are users' text, never markup."""
        from rich.text import Text  # Services never draw, and so never load rich.

        fields = msgspec.to_builtins(view).items()
        lines = (f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in fields)
        return Text("\n".join(map(printable, lines)))

    def bot(self, level: str, seed: int) -> Bot[ViewT, ActionT]:
        """A house bot for one seat of one match. The same seed and sights give the same play."""
        random = Random(seed)
        return lambda sight: random.choice(sight.legal)


AnyGame: TypeAlias = Game[Any, Any, Any]
AnyPosition: TypeAlias = Position[Any, Any]


@dataclass(frozen=True, slots=True)
class Table(Generic[OptionsT]):
    """All that is agreed, and public, before the deal. `open_table` makes a checked one."""

    game: Game[OptionsT, Any, Any]
    players: int
    options: OptionsT
    rules_version: int


@dataclass(frozen=True, slots=True)
class Sight(Generic[ViewT, ActionT]):
    """All that a bot is told: what its seat can see now."""

    table: Table[Any]
    seat: int
    view: ViewT
    legal: Sequence[ActionT]
    now_ms: int

    def sample(self, seed: int) -> Position[ViewT, ActionT]:
        """A playable position that agrees with the view; the seed decides what the view hides."""
        return self.table.game.sample(self.table, self.view, deal_from_seed(seed))


Bot: TypeAlias = Callable[[Sight[ViewT, ActionT]], ActionT | None]
"""Chooses an action, or None to wait. It is asked only while its seat has a legal action."""


def deal_from_seed(seed: int) -> bytes:
    """The deal that a number stands for: 7 is the 64 hex digits 00…07."""
    return (seed % (1 << 8 * DEAL_BYTES)).to_bytes(DEAL_BYTES, "big")
