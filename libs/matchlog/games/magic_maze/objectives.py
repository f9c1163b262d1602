"""What the heroes could usefully do in one layout of the mall, wherever they stand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product

from matchlog.games.magic_maze.codes import Feature
from matchlog.games.magic_maze.notation import Action, Explore, ExploreAt
from matchlog.games.magic_maze.routes import UNREACHABLE, DistanceMap, Router
from matchlog.games.magic_maze.terms import COLOURS, Spot
from matchlog.games.magic_maze.tile_faces import CELLS, CENTRE, SIZE
from matchlog.games.magic_maze.view import View

HEROES = tuple(range(len(COLOURS)))
YELLOW, PURPLE = COLOURS.index("yellow"), COLOURS.index("purple")
_SWAPS = [order for order in permutations(HEROES) if all(order[hero] != hero for hero in HEROES)]
"""The ways to give every hero another's colour."""


@dataclass(frozen=True, slots=True, eq=False)
class Objective:
    """Somewhere for one hero to go, and what to do there, if arriving is not enough."""

    distances: DistanceMap
    goals: Sequence[Spot]
    finish: Action | None = None


@dataclass(frozen=True, slots=True)
class Heist:
    """For each hero, the item that it steals and the exits that it runs to."""

    items: Sequence[Spot]
    exits: Sequence[Sequence[Spot]]
    getaway: int
    """How many actions take all four from their items to their exits."""


class Objectives:
    """A cache, valid until a tile, a used cell, the theft or the heroes who are out change."""

    def __init__(self, router: Router, view: View) -> None:
        self._router = router
        self._view = view
        self._inside = [hero for hero in HEROES if not view.heroes[hero].out]
        self._detours: dict[tuple[Objective, tuple[Objective, ...]], Objective] = {}

    @cached_property
    def timers(self) -> list[Objective]:
        spots = self._router.find(Feature.TIMER)
        return [self._go(hero, spots) for hero in self._inside if spots]

    @cached_property
    def cameras(self) -> list[Objective]:
        spots = self._router.find(Feature.CAMERA)
        return [self._go(YELLOW, spots)] if YELLOW in self._inside else []

    @cached_property
    def exploring(self) -> list[Objective]:
        """Doors to open; nearer the start is better, as a compact mall is quicker to leave."""
        if not self._view.deck.size:
            return []
        malls = self._malls_for_next_tile()
        objectives: list[Objective] = []
        all_doors: dict[Spot, int] = {}
        for hero in self._inside:
            found = self._router.find(Feature.EXPLORE, hero)
            if doors := {door: _remoteness(door) for door in found if door.mall in malls}:
                distances = self._router.distance_map(hero, doors)
                objectives.append(Objective(distances, list(doors), Explore(COLOURS[hero])))
                all_doors |= doors
        balls = self._router.find(Feature.BALL) if "mage" in self._view.rules else []
        if balls and all_doors and PURPLE in self._inside:
            nearest = min(all_doors, key=all_doors.__getitem__)
            objectives = [
                objective for objective in objectives if objective.distances.hero != PURPLE
            ]
            objectives.append(self._go(PURPLE, balls, ExploreAt(nearest)))
        return objectives

    @cached_property
    def heist(self) -> Heist | None:
        """The quickest getaway, or None until every hero has an item with an exit to walk to."""
        items = [self._router.find(Feature.ITEM, colour) for colour in HEROES]
        exits = [self._router.find(Feature.EXIT, colour) for colour in HEROES]
        if not all(items) or not any(exits):
            return None
        rules = self._view.rules
        if "decoys" not in rules and "own-exits" not in rules:
            exits = [[spot for spots in exits for spot in spots]] * len(HEROES)
        orders = _SWAPS if "decoys" in rules else [HEROES]
        getaways = {}
        for hero, way_out in {(hero, order[hero]) for order in orders for hero in HEROES}:
            distances = self._router.distance_map(
                hero, dict.fromkeys(exits[way_out], 0), on_foot=True
            )
            for loot in {order[hero] for order in orders}:
                runs = [(self._router.distance(distances, spot), spot) for spot in items[loot]]
                getaways[hero, loot, way_out] = min(runs)
        heists = []
        for loots, ways_out in product(orders, repeat=2):
            costs, spots = zip(*(getaways[h, loots[h], ways_out[h]] for h in HEROES), strict=True)
            if UNREACHABLE not in costs:
                heists.append(Heist(spots, [exits[way] for way in ways_out], sum(costs)))
        return min(heists, key=lambda heist: heist.getaway, default=None)

    @cached_property
    def items(self) -> list[Objective]:
        spots = self.heist.items if self.heist else ()
        return [self._go(hero, [spot]) for hero, spot in enumerate(spots)]

    @cached_property
    def exits(self) -> list[Objective]:
        return [self._go(hero, self._exits_for(hero)) for hero in self._inside]

    @cached_property
    def regrouping(self) -> list[Objective]:
        """The way back to the start, where heroes may meet and nobody is in the way."""
        return [self._go(hero, [Spot(*CENTRE[hero])]) for hero in self._inside]

    @cached_property
    def crossings(self) -> list[list[Objective]]:
        """For each of two malls, the objectives that take a hero into it."""
        vortexes = [self._router.find(Feature.VORTEX, hero) for hero in HEROES]
        return [
            [self._go(hero, [s for s in vortexes[hero] if s.mall == mall]) for hero in self._inside]
            for mall in (0, 1)
        ]

    def harmless(self, objectives: Sequence[Objective]) -> list[Objective]:
        """For the rule `no-groups`: the objectives whose end shuts no other hero out."""
        done = [
            objective for objective in objectives if self._router.distance(objective.distances) == 0
        ]
        undone = [objective for objective in objectives if objective not in done]

        def shuts_out(objective: Objective, other: Objective) -> bool:
            detour = self._avoiding(other, (objective, *done))
            return self._router.distance(detour.distances) == UNREACHABLE

        return [
            self._avoiding(objective, tuple(done))
            for objective in undone
            if not any(shuts_out(objective, other) for other in undone if other is not objective)
        ]

    def _avoiding(self, objective: Objective, settled: tuple[Objective, ...]) -> Objective:
        """The same objective, keeping off the tiles where others end."""
        if (objective, settled) not in self._detours:
            closed = [spot for other in settled for spot in other.goals]
            goals = dict.fromkeys(objective.goals, 0)
            distances = self._router.distance_map(objective.distances.hero, goals, shunned=closed)
            self._detours[objective, settled] = Objective(distances, objective.goals)
        return self._detours[objective, settled]

    def _go(self, hero: int, goals: Sequence[Spot], finish: Action | None = None) -> Objective:
        return Objective(self._router.distance_map(hero, dict.fromkeys(goals, 0)), goals, finish)

    def _exits_for(self, hero: int) -> Sequence[Spot]:
        """People may not have kept to the plan, so this asks which exits are still free."""
        rules, taken = self._view.rules, {other.at for other in self._view.heroes if other.out}
        if "decoys" not in rules:
            return self._router.find(Feature.EXIT, hero if "own-exits" in rules else None)
        free = [
            [spot for spot in self._router.find(Feature.EXIT, colour) if spot not in taken]
            for colour in HEROES
        ]
        if self.heist and not any(taken.intersection(self.heist.exits[h]) for h in self._inside):
            return self.heist.exits[hero]
        order = max(_SWAPS, key=lambda order: sum(bool(free[order[h]]) for h in self._inside))
        return free[order[hero]]

    def _malls_for_next_tile(self) -> set[int]:
        """With two malls, each item needs its exit beside it, and one pair must be apart."""
        view = self._view
        if "two-malls" not in view.rules or view.deck.face_up is None:
            return {0}
        malls = {
            colour: tile.at.mall for tile in view.tiles for colour in _heist_colours(tile.codes())
        }
        for colour in _heist_colours(view.deck.face_up.codes()):
            if colour in malls:
                return {malls[colour]}
            if len(malls) == len(HEROES) - 1 and len(taken := set(malls.values())) == 1:
                return {0, 1} - taken
        return {0, 1}


def _heist_colours(codes: Iterable[str]) -> list[str | None]:
    return [CELLS[code][1] for code in codes if CELLS[code][0] in ("item", "exit")]


def _remoteness(door: Spot) -> int:
    """About how many tiles lie between a door and the start."""
    return (abs(door.x - CENTRE[0][0]) + abs(door.y - CENTRE[0][1])) // SIZE
