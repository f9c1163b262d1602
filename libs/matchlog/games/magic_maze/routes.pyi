from collections.abc import Iterable, Mapping

from matchlog.games.magic_maze.engine import Engine, _Listed
from matchlog.games.magic_maze.terms import Spot

UNREACHABLE: int

class DistanceMap:
    @property
    def hero(self) -> int: ...

class Router:
    def load(self, engine: Engine) -> None:
        """Looks at this engine from now on, wherever its heroes are placed."""

    def find(self, feature: int, colour: int | None = None) -> list[Spot]:
        """The unused cells with a feature; of explore spaces, the open ones."""

    def distance_map(
        self,
        hero: int,
        goals: Mapping[Spot, int],
        on_foot: bool = False,
        shunned: Iterable[Spot] = (),
    ) -> DistanceMap:
        """Distances to goals, each with a penalty, avoiding the tiles of the `shunned` cells."""

    def distance(self, guide: DistanceMap, spot: Spot | None = None) -> int:
        """From a cell, or from where the guide's hero stands."""

    def route(
        self, guide: DistanceMap, limit: int = ..., after: tuple[int, Spot] | None = None
    ) -> tuple[int, _Listed | None, Spot | None] | None:
        """A shortest route's cost, its first action and where that leads; None past `limit`.

        `after` supposes that a hero has gone to a cell first.
        """
