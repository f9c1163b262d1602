"""The house bots. Each sees only its Sight; the rules of thumb are in policy.pyx."""

from collections.abc import Callable, Sequence
from random import Random

from matchlog.core.game import Bot, Sight
from matchlog.core.search import best_by_trial
from matchlog.games.mine_map.engine import Engine
from matchlog.games.mine_map.notation import Action, from_code
from matchlog.games.mine_map.position import MinePosition
from matchlog.games.mine_map.view import View

# The value of a playout, in cards on the map.
WIN_VALUE = 1.0
TURN_COST = 0.004

DEALS_A_TRIAL = 4
LATE_DECK = 3
EARLY = (3, 12)
LATE = (12, 160)
HEAD_START = 0.05


def random_bot(seed: int) -> Bot[View, Action]:
    random = Random(seed)
    return lambda sight: random.choice(sight.legal)


def greedy_bot(seed: int) -> Bot[View, Action]:
    return lambda sight: from_code(_ranked(_sampled(sight, seed))[0])


def search_bot(seed: int) -> Bot[View, Action]:
    random = Random(seed)

    def choose(sight: Sight[View, Action]) -> Action:
        engine = _sampled(sight, random.getrandbits(63))
        width, budget = LATE if len(sight.view.deck) <= LATE_DECK else EARLY
        candidates = _ranked(engine)[:width]

        def trial(actions: Sequence[int], deals_seed: int) -> list[float]:
            return [
                _value(engine, action, deals_seed) + HEAD_START * (action == candidates[0])
                for action in actions
            ]

        return from_code(best_by_trial(candidates, trial, budget, random))

    return choose


def _sampled(sight: Sight[View, Action], seed: int) -> Engine:
    position = sight.sample(seed)
    assert isinstance(position, MinePosition)
    return position.engine


def _ranked(engine: Engine) -> list[int]:
    ratings = dict(zip(engine.legal(), engine.ratings(), strict=True))
    return sorted(ratings, key=ratings.__getitem__, reverse=True)


def _value(engine: Engine, action: int, deals_seed: int) -> float:
    score, wins, turns = engine.try_action(action, DEALS_A_TRIAL, deals_seed)
    return (score + WIN_VALUE * wins - TURN_COST * turns) / DEALS_A_TRIAL


LEVELS: dict[str, Callable[[int], Bot[View, Action]]] = {
    "random": random_bot,
    "greedy": greedy_bot,
    "search": search_bot,
}
