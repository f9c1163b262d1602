"""The search that the house bots share: sequential halving over sampled deals.

Every candidate is tried on the same deals, so luck cancels out of the comparison. After each round
the worse half is dropped, and the rest get its share of the trials. The budget counts trials, not
time, so that a seed gives the same choice on any machine.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

CandidateT = TypeVar("CandidateT")


def best_by_trial(
    candidates: Sequence[CandidateT],
    trial: Callable[[Sequence[CandidateT], int], Sequence[float]],
    budget: int,
    random: Random,
) -> CandidateT:
    """Returns the candidate with the best total; of equals, the earliest.

    `trial(candidates, seed)` samples one deal from the seed and scores each candidate on it.
    `budget` is about how many scores are asked for in all.
    """
    totals = [0.0] * len(candidates)
    alive = list(range(len(candidates)))
    rounds = (len(candidates) - 1).bit_length()
    for _ in range(rounds):
        remaining = [candidates[index] for index in alive]
        for _ in range(max(1, budget // (rounds * len(alive)))):
            for index, score in zip(alive, trial(remaining, random.getrandbits(63)), strict=True):
                totals[index] += score
        alive.sort(key=lambda index: (-totals[index], index))
        del alive[(len(alive) + 1) // 2 :]
    return candidates[alive[0]]
