"""Ratings as a fold over results. To correct one, fold again with the right result in its place."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from openskill.models import BradleyTerryFull

# Plackett-Luce, the library's usual model, misorders tied places.
_MODEL = BradleyTerryFull()


@dataclass(frozen=True, slots=True)
class Rating:
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    matches: int = 0

    @property
    def ordinal(self) -> float:
        """A conservative estimate of the player's skill, by which players are ranked."""
        return self.mu - 3 * self.sigma


@dataclass(frozen=True, slots=True)
class RatedResult:
    """A competitive match between different people: no bot, and no fork."""

    match_id: str
    people: Sequence[str]
    places: Sequence[int]


def rate(results: Iterable[RatedResult]) -> dict[str, Rating]:
    """A repeated match counts once, in its first position and with its latest places."""
    ratings: dict[str, Rating] = {}
    for result in {result.match_id: result for result in results}.values():
        ratings |= rate_one(ratings, result)
    return ratings


def rate_one(ratings: Mapping[str, Rating], result: RatedResult) -> dict[str, Rating]:
    """The new ratings of those who played."""
    before = [ratings.get(person, Rating()) for person in result.people]
    teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in before]
    after = _MODEL.rate(teams, ranks=list(result.places))
    return {
        person: Rating(new.mu, new.sigma, old.matches + 1)
        for person, old, (new,) in zip(result.people, before, after, strict=True)
    }
