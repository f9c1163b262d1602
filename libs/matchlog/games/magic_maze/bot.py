"""The house bots. One object plays one seat, and knows only what that seat sees."""

from collections.abc import Callable
from random import Random

import msgspec

from matchlog.core.game import Bot, Sight
from matchlog.games.magic_maze.notation import (
    Action,
    Discard,
    Escalator,
    Explore,
    ExploreAt,
    Gesture,
    HeroAction,
    Move,
    Next,
    Nudge,
    Point,
    Say,
    Stare,
    Start,
    Vortex,
)
from matchlog.games.magic_maze.strategy import Strategy, cheapest_discard
from matchlog.games.magic_maze.terms import COLOURS, DIRECTIONS, GESTURES, POWERS
from matchlog.games.magic_maze.view import View

_CHATTER_SHARE = 0.05
_PATIENCE_MS = (4_000, 12_000)
"""How long nothing must happen before a planner prompts a seat. It varies, so bots take turns."""
_RESTLESS_MS = 3_000
"""How long a planner waits without a plan before it tries a random move."""


class RandomBot:
    """Takes any legal action, each as likely, and now and then chatters."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)

    def __call__(self, sight: Sight[View, Action]) -> Action:
        random, view = self._random, sight.view
        if view.channels and random.random() < _CHATTER_SHARE:
            other = (sight.seat + random.randrange(1, max(2, len(view.hands)))) % len(view.hands)
            chatter: dict[str, Action] = {
                "say": Say("This way!"),
                "point": Point(random.choice(view.tiles).at),
                "gesture": Gesture(random.choice(GESTURES)),
                "stare": Stare(other),
                "nudge": Nudge(other),
            }
            return chatter[random.choice(view.channels)]
        return _with_origin(random.choice(sight.legal), view)


class Planner:
    """Works out what the whole team should do next, and does its own part of that."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._strategy = Strategy()
        self._moves = -1
        self._still_since_ms = self._prompt_at_ms = 0

    def __call__(self, sight: Sight[View, Action]) -> Action | None:
        view = sight.view
        if view.phase == "waiting":
            return Start()
        if view.discards_due:
            return cheapest_discard(view, [a for a in sight.legal if isinstance(a, Discard)])
        if view.moves != self._moves:
            self._moves, self._still_since_ms = view.moves, sight.now_ms
            self._wait_again(sight)
        plan = self._strategy.plan(sight)
        if plan is None:
            restless = sight.now_ms - self._still_since_ms >= _RESTLESS_MS
            return self._any_move(sight) if restless else None
        if action := plan.first_of(sight.legal):
            return _with_origin(action, view)
        return Next() if view.pile else self._prompt(sight, plan.best)

    def _any_move(self, sight: Sight[View, Action]) -> Action | None:
        """A random move, for when no route is found. It often opens one."""
        moves = [action for action in sight.legal if isinstance(action, HeroAction | Next)]
        return _with_origin(self._random.choice(moves), sight.view) if moves else None

    def _prompt(self, sight: Sight[View, Action], awaited: Action) -> Action | None:
        view, power = sight.view, _power_for(awaited)
        holders = [seat for seat, hand in enumerate(view.hands) if power in hand]
        if sight.now_ms < self._prompt_at_ms or not holders or sight.seat in holders:
            return None
        self._wait_again(sight)
        if "nudge" in view.channels and view.pawn not in holders:
            return Nudge(self._random.choice(holders))
        return Stare(self._random.choice(holders))

    def _wait_again(self, sight: Sight[View, Action]) -> None:
        self._prompt_at_ms = sight.now_ms + self._random.randint(*_PATIENCE_MS)


def _with_origin(action: Action, view: View) -> Action:
    if not isinstance(action, HeroAction):
        return action
    return msgspec.structs.replace(action, origin=view.heroes[COLOURS.index(action.hero)].at)


def _power_for(action: Action) -> str | None:
    match action:
        case Move():
            return POWERS[DIRECTIONS.index(action.direction)]
        case Vortex():
            return "vortex"
        case Escalator():
            return "escalator"
        case Explore() | ExploreAt():
            return "explore"
    return None


BOTS: dict[str, Callable[[int], Bot[View, Action]]] = {"random": RandomBot, "planner": Planner}
