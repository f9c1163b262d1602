"""One game's ratings, kept equal to `ratings.rate` over its results in the order of their ends.

A correction, or a result whose delay has only now passed, belongs before some that are counted
already. Those are undone and counted again, which is far less work than starting from the first.
"""

from bisect import bisect_left
from dataclasses import dataclass

from matchlog.tournament.ratings import RatedResult, Rating, rate_one

POINTS_PER_MU = 40
_NEWCOMER_POINTS = 1000


def points_of(rating: Rating) -> int:
    return round(_NEWCOMER_POINTS + POINTS_PER_MU * rating.ordinal)


@dataclass(frozen=True, slots=True)
class _Step:
    ended: int
    result: RatedResult
    before: dict[str, Rating]


class Ladder:
    def __init__(self) -> None:
        self.ratings: dict[str, Rating] = {}
        self._steps: list[_Step] = []
        self._sequences: dict[str, list[int]] = {}
        self._ranks: dict[str, int] | None = None

    def count(self, result: RatedResult, sequence: int) -> None:
        """A match stands where its lowest sequence puts it, with the places of its highest.

        A result without people makes it count for nothing.
        """
        sequences = self._sequences.setdefault(result.match_id, [])
        sequences.append(sequence)
        ended = min(sequences)
        later = {step.result.match_id: (step.ended, step.result) for step in self._undo_from(ended)}
        newest = result if sequence == max(sequences) else later[result.match_id][1]
        later[result.match_id] = (ended, newest)
        for place, one in sorted(later.values(), key=lambda pair: pair[0]):
            before = {who: self.ratings[who] for who in one.people if who in self.ratings}
            self._steps.append(_Step(place, one, before))
            self.ratings |= rate_one(before, one) if one.people else {}
        self._ranks = None

    @property
    def ranks(self) -> dict[str, int]:
        """By person, the best first."""
        if self._ranks is None:
            points = {who: points_of(rating) for who, rating in self.ratings.items()}
            first_with: dict[int, int] = {}
            best_first = sorted(points, key=lambda who: (-points[who], who))
            self._ranks = {
                who: first_with.setdefault(points[who], rank)
                for rank, who in enumerate(best_first, 1)
            }
        return self._ranks

    def _undo_from(self, ended: int) -> list[_Step]:
        start = bisect_left(self._steps, ended, key=lambda step: step.ended)
        undone = self._steps[start:]
        del self._steps[start:]
        for step in reversed(undone):
            for who in step.result.people:
                del self.ratings[who]
            self.ratings |= step.before
        return undone
