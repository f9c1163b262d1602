"""One game's ratings, kept equal to `ratings.rate` over its results in the order of their ends.

A correction, or a result whose delay has only now passed, belongs before some that are counted
already. Those are undone and counted again, which is far less work than starting from the first.
Only the newest steps are kept for that.
"""

from bisect import bisect_left
from functools import cached_property

import msgspec

from matchlog.tournament.ratings import RatedResult, Rating, rate_one

POINTS_PER_MU = 40
KEPT_STEPS = 1000

_NEWCOMER_POINTS = 1000


def points_of(rating: Rating) -> int:
    return round(_NEWCOMER_POINTS + POINTS_PER_MU * rating.ordinal)


class _Step(msgspec.Struct, array_like=True):
    ended: int
    result: RatedResult
    before: dict[str, Rating]


class Ladder(msgspec.Struct, dict=True):
    ratings: dict[str, Rating] = {}
    _steps: list[_Step] = []
    _sequences: dict[str, list[int]] = {}
    _forgotten_to: int = 0

    def reaches(self, match_id: str, sequence: int, *, first: bool) -> bool:
        """False if the result may precede or correct a step that has been forgotten."""
        placed = first or match_id in self._sequences or not self._forgotten_to
        return placed and sequence > self._forgotten_to

    def count(self, result: RatedResult, sequence: int) -> None:
        """A match is ordered by its first result, and counted with the places of its latest.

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
        vars(self).pop("ranks", None)

    def forget(self, before: int) -> None:
        """Drops the steps that ended before a sequence, but always keeps the newest KEPT_STEPS."""
        count = min(self._place_of(before), max(0, len(self._steps) - KEPT_STEPS))
        for step in self._steps[:count]:
            self._forgotten_to = step.ended
            del self._sequences[step.result.match_id]
        del self._steps[:count]

    @cached_property
    def ranks(self) -> dict[str, int]:
        """By person, the best first."""
        points = {who: points_of(rating) for who, rating in self.ratings.items()}
        first_with: dict[int, int] = {}
        best_first = sorted(points, key=lambda who: (-points[who], who))
        return {
            who: first_with.setdefault(points[who], rank) for rank, who in enumerate(best_first, 1)
        }

    def _place_of(self, ended: int) -> int:
        return bisect_left(self._steps, ended, key=lambda step: step.ended)

    def _undo_from(self, ended: int) -> list[_Step]:
        start = self._place_of(ended)
        undone = self._steps[start:]
        del self._steps[start:]
        for step in reversed(undone):
            for who in step.result.people:
                del self.ratings[who]
            self.ratings |= step.before
        return undone
