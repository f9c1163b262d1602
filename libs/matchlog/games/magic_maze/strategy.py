"""Chooses the team's next steps from a view and the time, and from nothing else.

Planners share no memory, so they agree only because each reaches the same choice. They take the
most urgent kind of objective that has a route, and the cheapest of that kind. A step along its
route makes it cheaper still, so the choice holds until the objective is reached.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matchlog.core.game import Sight, deal_from_seed
from matchlog.games.magic_maze.config import match_config
from matchlog.games.magic_maze.dealing import place_heroes, rebuild
from matchlog.games.magic_maze.engine import Engine
from matchlog.games.magic_maze.notation import Action, Discard, Steal, from_numbers
from matchlog.games.magic_maze.objectives import Objective, Objectives
from matchlog.games.magic_maze.routes import UNREACHABLE, Router
from matchlog.games.magic_maze.tile_faces import CELLS
from matchlog.games.magic_maze.view import View

_TEAM_PACE_MS, _PILE_PACE_MS = 1000, 3000
_PACE_WEIGHT = 10
"""The weight, in actions, of the assumed pace when it is averaged with the team's real one."""
_SPARE_ACTIONS = 14
"""The safety margin, in actions, with which a hero sets off for a timer."""
_CROWDING_FACTOR = 1.15
"""How much longer than alone the heroes take when they get in each other's way."""
_WORTH = {"item": 4, "exit": 4, "timer": 3, "vortex": 1, "camera": -2}


@dataclass(frozen=True, slots=True)
class Plan:
    """The team's best step, and the objectives that may go on beside it."""

    best: Action
    router: Router
    main: Objective | None = None
    cost: int = 0
    others: Sequence[Objective] = ()

    def first_of(self, legal: Sequence[Action]) -> Action | None:
        """The most useful of these actions, or None if all the useful ones are other seats'."""
        if self.best in legal:
            return self.best
        return next(self._side_steps(legal), None)

    def _side_steps(self, legal: Sequence[Action]) -> Iterator[Action]:
        """Steps of other heroes whose way is clear, and that do not lengthen the main route."""
        for objective in self.others:
            route = self.router.route(
                objective.distances, self.router.distance(objective.distances)
            )
            if route is None or self.main is None:
                continue
            _, listed, target = route
            action = from_numbers(listed) if listed else objective.finish
            if action is None or action not in legal:
                continue
            after = (objective.distances.hero, target) if target else None
            if self.router.route(self.main.distances, self.cost, after):
                yield action


class Strategy:
    def __init__(self) -> None:
        self._router = Router()
        self._layout: object = None
        self._engine: Engine
        self._objectives: Objectives

    def plan(self, sight: Sight[View, Action]) -> Plan | None:
        """None if no objective has a route."""
        view = sight.view
        self._refresh(sight)
        if Steal() in sight.legal and self._objectives.heist:
            return Plan(Steal(), self._router)
        for objectives, together in self._priorities(view, sight.now_ms):
            plan = self._cheapest(objectives, together)
            if plan := plan or self._cheapest(self._replacements(view, objectives), together=False):
                return plan
        return None

    def _refresh(self, sight: Sight[View, Action]) -> None:
        view = sight.view
        layout = (view.tiles, view.stolen, [hero.out for hero in view.heroes], view.deck.face_up)
        if layout != self._layout:
            config = match_config(sight.table.options, sight.table.players)
            self._engine = rebuild(config, view, deal_from_seed(0))
            self._router.load(self._engine)
            self._layout, self._objectives = layout, Objectives(self._router, view)
        place_heroes(self._engine, view)

    def _priorities(self, view: View, now_ms: int) -> Iterator[tuple[Sequence[Objective], bool]]:
        """Kinds of objective, most urgent first, and whether heroes may pursue them at once."""
        objectives = self._objectives
        work_left = self._work_left(view)
        if objectives.timers and view.sand.deadline_ms is not None:
            pace_ms, left_ms = _pace_ms(view, now_ms), view.sand.deadline_ms - now_ms
            if work_left is None or work_left * _CROWDING_FACTOR * pace_ms >= left_ms:
                if view.timers_watched:
                    yield objectives.cameras, False
                elif self._sand_is_low(view, left_ms, pace_ms):
                    yield objectives.timers, False
        if view.stolen or work_left is not None:
            last_stage = objectives.exits if view.stolen else objectives.items
            if "no-groups" in view.rules:
                yield objectives.harmless(last_stage), False
                yield objectives.regrouping, False
            else:
                yield last_stage, True
        yield objectives.exploring, True

    def _sand_is_low(self, view: View, left_ms: int, pace_ms: int) -> bool:
        nearest = min(self._distances(self._objectives.timers))
        worth_it = left_ms - nearest * pace_ms < view.sand.full_ms // 2
        return worth_it and nearest * pace_ms < left_ms <= (nearest + _SPARE_ACTIONS) * pace_ms

    def _work_left(self, view: View) -> int | None:
        """How many actions a win takes, or None while the mall lacks something for it."""
        objectives = self._objectives
        if view.stolen:
            distances, then = self._distances(objectives.exits), 0
        elif objectives.heist:
            distances, then = self._distances(objectives.items), 1 + objectives.heist.getaway
        else:
            return None
        return None if UNREACHABLE in distances else sum(distances) + then

    def _replacements(self, view: View, objectives: Sequence[Objective]) -> Sequence[Objective]:
        """A hero alone in its mall may not cross to its objective until another takes its place."""
        if "two-malls" not in view.rules or view.stolen:
            return ()
        malls = [hero.at.mall for hero in view.heroes if hero.at]
        for objective, distance in zip(objectives, self._distances(objectives), strict=True):
            mall = malls[objective.distances.hero]
            if 0 < distance < UNREACHABLE and malls.count(mall) == 1:
                return [
                    way
                    for way in self._objectives.crossings[mall]
                    if malls[way.distances.hero] != mall
                ]
        return ()

    def _distances(self, objectives: Sequence[Objective]) -> list[int]:
        return [self._router.distance(objective.distances) for objective in objectives]

    def _cheapest(self, objectives: Sequence[Objective], together: bool) -> Plan | None:
        ranked = sorted(
            objectives, key=lambda objective: self._router.distance(objective.distances)
        )
        found, limit = None, UNREACHABLE - 1
        for objective in ranked:
            route = self._router.route(objective.distances, limit)
            if route and (action := from_numbers(route[1]) if route[1] else objective.finish):
                found, limit = (action, objective, route[0]), route[0] - 1
        if found is None:
            return None
        action, main, cost = found
        others = [objective for objective in ranked if objective is not main] if together else []
        return Plan(action, self._router, main, cost, others)


def cheapest_discard(view: View, discards: Sequence[Discard]) -> Discard | None:
    """The tile that the team will miss least."""
    worth = {
        tile.id: sum(_WORTH.get(CELLS[code][0], 0) for code in tile.codes()) for tile in view.tiles
    }
    return min(discards, key=lambda discard: worth[discard.tile], default=None)


def _pace_ms(view: View, now_ms: int) -> int:
    """How long the team has been taking for each action."""
    expected_ms = _PILE_PACE_MS if view.pile else _TEAM_PACE_MS
    played_ms = now_ms - (view.sand.started_ms or 0)
    return (played_ms + _PACE_WEIGHT * expected_ms) // (view.moves + _PACE_WEIGHT)
