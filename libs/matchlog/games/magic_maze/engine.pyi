from collections.abc import Iterable, Sequence
from typing import Self, TypeAlias

from matchlog.core.facts import Effect, Refusal
from matchlog.games.magic_maze.config import Progress
from matchlog.games.magic_maze.terms import Spot

_Listed: TypeAlias = tuple[int, int, int, int, Spot | None]
"""An action's verb, hero, direction, number and target."""
_Laid: TypeAlias = tuple[int, int, int, int, int, int, int]
"""A tile's number, x, y, mall, turn, door bits (four joined, then four open) and used cells."""

class Engine:
    def __init__(
        self, faces: bytes, rules: int, hands: Sequence[int], sand_ms: int, deal: bytes
    ) -> None: ...
    def lay(self, tile: int, corner: Spot, turn: int, used: Iterable[Spot], start: bool) -> None:
        """Lays a tile. Start tiles come first."""

    def place(self, spots: Sequence[Spot | None], out: int) -> None:
        """Puts the heroes down. `out` has a bit for each that has left."""

    def stack(
        self,
        top: Sequence[int],
        hidden: Sequence[int],
        bottom: Sequence[int],
        pile: Sequence[int],
        turned: int,
    ) -> None:
        """Sets the deck, of which the players know `top` and `bottom`, and the solo pile."""

    def resume(self, progress: Progress) -> None: ...
    def report_setup(self) -> list[Effect]:
        """Ends the set-up, and tells what it was."""

    def act(
        self,
        seat: int,
        now_ms: int,
        verb: int,
        hero: int = 0,
        direction: int = 0,
        number: int = 0,
        target: Spot | None = None,
        origin: Spot | None = None,
    ) -> list[Effect] | Refusal: ...
    def legal(self, seat: int) -> list[_Listed]: ...
    def expire(self) -> list[Effect]: ...
    def shift_deadline(self, delta_ms: int) -> None: ...
    def stop(self, seat: int | None, now_ms: int) -> list[Effect]:
        """A seat resigns or, with None, time is called."""

    def redeal(self, deal: bytes) -> None: ...
    def playouts(self, count: int, seed: int, now_ms: int = 0) -> int:
        """Plays copies to their end at random, without the GIL. Returns the actions taken."""

    def copy(self) -> Self: ...
    def encode(self) -> bytes: ...
    @property
    def phase(self) -> int: ...
    @property
    def deadline_ms(self) -> int: ...
    @property
    def out(self) -> int: ...
    @property
    def timers_watched(self) -> bool: ...
    def progress(self) -> tuple[int, bool, bool, bool, bool, int, int, int, int, int, int, int]:
        """The fields of `Progress`."""

    def tiles(self) -> tuple[_Laid, ...]: ...
    def heroes(self) -> list[Spot | None]: ...
    def hands(self) -> bytes: ...
    def deck(self) -> tuple[bytes, bytes, bytes]:
        """The known top, the hidden middle and the known bottom."""

    def pile(self) -> tuple[bytes, int]:
        """The solo pile, top first, and how many of it are discards."""

    def channels(self, seat: int) -> tuple[bool, bool, bool, bool]:
        """Whether a seat may say; point and gesture; stare; nudge."""
