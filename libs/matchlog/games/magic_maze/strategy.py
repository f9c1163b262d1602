"""Chooses the team's next steps from a view and the time, and from nothing else.

Planners share no memory, so they agree only because each reaches the same choice. The most urgent
kind of errand that has a route wins, and of that kind the cheapest; a step along its route makes it
cheaper still, so the choice holds until the errand is done.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matchlog.core.game import Sight, deal_from_seed
from matchlog.games.magic_maze.bridge import open_box
from matchlog.games.magic_maze.dealing import place_heroes, rebuild
from matchlog.games.magic_maze.engine import Engine
from matchlog.games.magic_maze.errands import Errand, Errands
from matchlog.games.magic_maze.faces import CELLS
from matchlog.games.magic_maze.notation import Action, Discard, Steal, from_numbers
from matchlog.games.magic_maze.routes import UNREACHABLE, Router
from matchlog.games.magic_maze.view import View

_TEAM_PACE_MS, _PILE_PACE_MS = 1000, 3000
_PACE_WEIGHT = 10
"""How many actions the pace above counts for, beside those that the team has really made."""
_SPARE_ACTIONS = 14
"""How long before it is too late a hero sets off for a timer."""
_JOSTLING = 1.15
"""How much longer than alone the heroes take when they get in each other's way."""
_WORTH = {"item": 4, "exit": 4, "timer": 3, "vortex": 1, "camera": -2}


@dataclass(frozen=True, slots=True)
class Plan:
    """The team's best step, and the errands that may go on beside it."""

    best: Action
    router: Router
    lead: Errand | None = None
    cost: int = 0
    others: Sequence[Errand] = ()

    def first_of(self, legal: Sequence[Action]) -> Action | None:
        """The most useful of these actions, or None if all the useful ones are other seats'."""
        if self.best in legal:
            return self.best
        return next(self._side_steps(legal), None)

    def _side_steps(self, legal: Sequence[Action]) -> Iterator[Action]:
        """Steps of other heroes whose way is clear, and that make the lead's no longer."""
        for errand in self.others:
            route = self.router.route(errand.field, self.router.distance(errand.field))
            if route is None or self.lead is None:
                continue
            _, listed, target = route
            action = from_numbers(listed) if listed else errand.finish
            if action is None or action not in legal:
                continue
            after = (errand.field.hero, target) if target else None
            if self.router.route(self.lead.field, self.cost, after):
                yield action


class Strategy:
    def __init__(self) -> None:
        self._router = Router()
        self._layout: object = None
        self._engine: Engine
        self._errands: Errands

    def plan(self, sight: Sight[View, Action]) -> Plan | None:
        """None if no errand has a route."""
        view = sight.view
        self._look(sight)
        if Steal() in sight.legal and self._errands.heist:
            return Plan(Steal(), self._router)
        for errands, together in self._priorities(view, sight.now_ms):
            plan = self._cheapest(errands, together)
            if plan := plan or self._cheapest(self._reliefs(view, errands), together=False):
                return plan
        return None

    def _look(self, sight: Sight[View, Action]) -> None:
        view = sight.view
        layout = (view.tiles, view.stolen, [hero.out for hero in view.heroes], view.deck.face_up)
        if layout != self._layout:
            box = open_box(sight.table.options, sight.table.players)
            self._engine = rebuild(box, view, deal_from_seed(0))
            self._router.load(self._engine)
            self._layout, self._errands = layout, Errands(self._router, view)
        place_heroes(self._engine, view)

    def _priorities(self, view: View, now_ms: int) -> Iterator[tuple[Sequence[Errand], bool]]:
        """Kinds of errand, most urgent first, and whether several heroes may work on it at once."""
        errands = self._errands
        work_left = self._work_left(view)
        if errands.timers and view.sand.deadline_ms is not None:
            pace_ms, left_ms = _pace_ms(view, now_ms), view.sand.deadline_ms - now_ms
            if work_left is None or work_left * _JOSTLING * pace_ms >= left_ms:
                if view.timers_watched:
                    yield errands.cameras, False
                elif self._sand_is_low(view, left_ms, pace_ms):
                    yield errands.timers, False
        if view.stolen or work_left is not None:
            finale = errands.exits if view.stolen else errands.items
            if "no-groups" in view.rules:
                yield errands.harmless(finale), False
                yield errands.regrouping, False
            else:
                yield finale, True
        yield errands.exploring, True

    def _sand_is_low(self, view: View, left_ms: int, pace_ms: int) -> bool:
        nearest = min(self._distances(self._errands.timers))
        worth_it = left_ms - nearest * pace_ms < view.sand.full_ms // 2
        return worth_it and nearest * pace_ms < left_ms <= (nearest + _SPARE_ACTIONS) * pace_ms

    def _work_left(self, view: View) -> int | None:
        """How many actions a win takes, or None while the mall lacks something for it."""
        errands = self._errands
        if view.stolen:
            distances, then = self._distances(errands.exits), 0
        elif errands.heist:
            distances, then = self._distances(errands.items), 1 + errands.heist.getaway
        else:
            return None
        return None if UNREACHABLE in distances else sum(distances) + then

    def _reliefs(self, view: View, errands: Sequence[Errand]) -> Sequence[Errand]:
        """A hero alone in its mall may not cross to its errand until another takes its place."""
        if "two-malls" not in view.rules or view.stolen:
            return ()
        malls = [hero.at.mall for hero in view.heroes if hero.at]
        for errand, distance in zip(errands, self._distances(errands), strict=True):
            mall = malls[errand.field.hero]
            if 0 < distance < UNREACHABLE and malls.count(mall) == 1:
                return [
                    way for way in self._errands.crossings[mall] if malls[way.field.hero] != mall
                ]
        return ()

    def _distances(self, errands: Sequence[Errand]) -> list[int]:
        return [self._router.distance(errand.field) for errand in errands]

    def _cheapest(self, errands: Sequence[Errand], together: bool) -> Plan | None:
        ranked = sorted(errands, key=lambda errand: self._router.distance(errand.field))
        found, limit = None, UNREACHABLE - 1
        for errand in ranked:
            route = self._router.route(errand.field, limit)
            if route and (action := from_numbers(route[1]) if route[1] else errand.finish):
                found, limit = (action, errand, route[0]), route[0] - 1
        if found is None:
            return None
        action, lead, cost = found
        others = [errand for errand in ranked if errand is not lead] if together else []
        return Plan(action, self._router, lead, cost, others)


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
