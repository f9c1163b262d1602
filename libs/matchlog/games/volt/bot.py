"""Volt's house bots. They keep nothing between decisions but their generator.

They look ahead only in positions sampled from the view. tactics.pyx defines plans and guesses.
"""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import TypeAlias

from matchlog.core import Bot, Sight
from matchlog.core.game import deal_from_seed
from matchlog.core.search import best_by_trial
from matchlog.core.text import check_known
from matchlog.games.volt import dealing
from matchlog.games.volt.engine import Engine
from matchlog.games.volt.notation import Action, Draft, Place, Program, random_panels
from matchlog.games.volt.tactics import best_reply, panels_of, score_plans
from matchlog.games.volt.view import View

_Sight: TypeAlias = Sight[View, Action]
_Pools: TypeAlias = list[list[int]]
"""For each seat, plans that it might choose."""

_STAND_STILL = 0
_NOBODY_ACTS = [(_STAND_STILL,) * 4]

# The effort of a search. The counts of plans are divided by the number of players.
_NAIVE_PLANS = 32
_WARY_PLANS = 16
_CANDIDATES = 24
_GUESSES_FOR_A_WARY_PLAN = 3
_GUESSES_FOR_A_CANDIDATE = 6
_GUESSES_FOR_A_TRIAL = 24
_PROGRAM_TRIALS = 1200
_PLACEMENT_TRIALS = 48


def _play_at_random(random: Random, sight: _Sight) -> Action:
    """Now and then it drafts, picks its number or crowds a panel, so that tests meet them all."""
    if sight.view.phase == "place":
        return random.choice(sight.legal)
    first, second, third = panels = random_panels(random.randrange)
    if random.random() < 0.05:
        panels = (first + second, (), third)
    if random.random() < 0.15:
        return Draft(panels)
    held = [seat.number for seat in sight.view.seats]
    free = [number for number in range(1, len(held) + 1) if number not in held]
    return Program(panels, random.choice([None, *free]))


def _play_greedily(random: Random, sight: _Sight) -> Action:
    """Does what would be best if no other robot moved or fired."""
    world = _sample(sight, random)
    if sight.view.phase == "program":
        return Program(panels_of(_naive_plan(world, sight.seat, random)))

    def outlook(place: Place) -> int:
        placed = _after_placing(world, sight.seat, place, random)
        plan = _naive_plan(placed, sight.seat, random)
        return score_plans(placed, sight.seat, [plan], _NOBODY_ACTS)[0]

    return max(_placements(sight), key=outlook)


def _play_by_search(random: Random, sight: _Sight) -> Action:
    if sight.view.phase == "place":
        trial = partial(_try_placements, sight)
        return best_by_trial(_placements(sight), trial, _PLACEMENT_TRIALS, random)
    return _search_programs(sight, random)


def _search_programs(sight: _Sight, random: Random) -> Program:
    """Expects each rival to be naive, or wary of naive play, and finds the best answer to both."""
    world, me = _sample(sight, random), sight.seat
    players = len(sight.view.seats)
    naive = _naive_pools(world, sight.view, _NAIVE_PLANS // players, random)

    def replies(seat: int, pools: _Pools, count: int, guesses: int) -> list[int]:
        return [
            best_reply(world, seat, _guesses(pools, guesses, random), random.getrandbits(64))
            for _ in range(count // players)
        ]

    expected = [list(pool) for pool in naive]
    for seat, shown in enumerate(sight.view.seats):
        if seat != me and not shown.resigned:
            expected[seat] += replies(seat, naive, _WARY_PLANS, _GUESSES_FOR_A_WARY_PLAN)
    candidates = replies(me, expected, _CANDIDATES, _GUESSES_FOR_A_CANDIDATE) + naive[me]

    def trial(plans: Sequence[int], seed: int) -> list[int]:
        rng = Random(seed)
        guesses = _guesses(expected, _GUESSES_FOR_A_TRIAL, rng)
        return score_plans(_sample(sight, rng), me, plans, guesses)

    distinct = list(dict.fromkeys(candidates))
    return Program(panels_of(best_by_trial(distinct, trial, _PROGRAM_TRIALS, random)))


def _try_placements(sight: _Sight, places: Sequence[Place], seed: int) -> list[int]:
    """Scores each space: plans against one guess at the rivals' plans, and tests on another."""
    world, me = _sample(sight, Random(seed)), sight.seat
    scores = []
    for place in places:
        rng = Random(seed)
        placed = _after_placing(world, me, place, rng)
        foreseen, actual = zip(*_naive_pools(placed, sight.view, 2, rng), strict=True)
        plan = best_reply(placed, me, [foreseen], seed)
        scores += score_plans(placed, me, [plan], [actual, *_NOBODY_ACTS])
    return scores


def _sample(sight: _Sight, random: Random) -> Engine:
    return dealing.sample(sight.table.options, sight.view, deal_from_seed(random.getrandbits(64)))


def _placements(sight: _Sight) -> list[Place]:
    return [action for action in sight.legal if isinstance(action, Place)]


def _after_placing(world: Engine, seat: int, place: Place, random: Random) -> Engine:
    """A copy that is ready for programs: the robots that enter later do so at random."""
    placed = world.copy()
    placed.place(seat, place.x, place.y, 0)
    while (rival := placed.view(None).placing_seat) is not None:
        placed.place(rival, *random.choice(placed.free_starts(rival)), 0)
    return placed


def _naive_plan(world: Engine, seat: int, random: Random) -> int:
    return best_reply(world, seat, _NOBODY_ACTS, random.getrandbits(64))


def _naive_pools(world: Engine, view: View, size: int, random: Random) -> _Pools:
    return [
        [_STAND_STILL if shown.resigned else _naive_plan(world, seat, random) for _ in range(size)]
        for seat, shown in enumerate(view.seats)
    ]


def _guesses(pools: _Pools, count: int, random: Random) -> list[tuple[int, ...]]:
    return list(zip(*(random.choices(pool, k=count) for pool in pools), strict=True))


LEVELS: dict[str, Callable[[Random, _Sight], Action]] = {
    "random": _play_at_random,
    "greedy": _play_greedily,
    "search": _play_by_search,
}


def make_bot(level: str, seed: int) -> Bot[View, Action]:
    check_known("bot level", level, LEVELS)
    return partial(LEVELS[level], Random(seed))
