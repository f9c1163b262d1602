"""The house bots. Each sees only its Sight; the rules of thumb are in policy.pyx."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from matchlog.core.game import Bot, Sight
from matchlog.core.search import best_by_trial
from matchlog.games.mine_map.engine import Engine
from matchlog.games.mine_map.notation import Action, Buy, from_code
from matchlog.games.mine_map.position import MinePosition
from matchlog.games.mine_map.view import View

WIN_VALUE = 1.0
"""Playouts are valued in cards on the map; a complete map counts this much more."""


class Effort(NamedTuple):
    width: int
    """How many of the best-rated actions are tried, besides every purchase."""
    trials: int
    deals: int
    """Playouts in each trial."""
    turn_cost: float
    """Turns only break ties between teams, so each counts for a fraction of a card."""
    head_start: float
    """By how much another action must beat the best-rated one, so that luck alone seldom does."""


# Near the end, playouts are short and one action decides a card, so most effort is spent there.
# Earlier, turns weigh more, since the endgame search saves cards that greedy playouts would lose.
ENDGAME_DECK = 4
OPENING = Effort(width=3, trials=12, deals=4, turn_cost=0.2, head_start=0.2)
ENDGAME = Effort(width=16, trials=96, deals=8, turn_cost=0.01, head_start=0.002)


def random_bot(seed: int) -> Bot[View, Action]:
    random = Random(seed)
    return lambda sight: random.choice(sight.legal)


def greedy_bot(seed: int) -> Bot[View, Action]:
    return lambda sight: from_code(_ranked(_sampled(sight, seed))[0])


def search_bot(seed: int) -> Bot[View, Action]:
    random = Random(seed)

    def choose(sight: Sight[View, Action]) -> Action:
        engine = _sampled(sight, random.getrandbits(63))
        effort = ENDGAME if len(sight.view.deck) <= ENDGAME_DECK else OPENING
        ranked = _ranked(engine)
        purchases = [code for code in ranked[effort.width :] if isinstance(from_code(code), Buy)]

        def trial(codes: Sequence[int], deals_seed: int) -> list[float]:
            return [
                _value(engine, code, effort, deals_seed) + effort.head_start * (code == ranked[0])
                for code in codes
            ]

        candidates = ranked[: effort.width] + purchases
        return from_code(best_by_trial(candidates, trial, effort.trials, random))

    return choose


def _sampled(sight: Sight[View, Action], seed: int) -> Engine:
    position = sight.sample(seed)
    assert isinstance(position, MinePosition)
    return position.engine


def _ranked(engine: Engine) -> list[int]:
    ratings = dict(zip(engine.legal(), engine.ratings(), strict=True))
    return sorted(ratings, key=ratings.__getitem__, reverse=True)


def _value(engine: Engine, code: int, effort: Effort, seed: int) -> float:
    score, wins, turns = engine.try_action(code, effort.deals, seed)
    return (score + WIN_VALUE * wins - effort.turn_cost * turns) / effort.deals


LEVELS: dict[str, Callable[[int], Bot[View, Action]]] = {
    "random": random_bot,
    "greedy": greedy_bot,
    "search": search_bot,
}
