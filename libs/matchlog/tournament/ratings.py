"""Ratings as a fold over results. To correct one, fold again with the right result in its place."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from openskill.models import BradleyTerryFull

from matchlog.tournament.commands.scheduling import seated
from matchlog.tournament.state import Tournament

# Plackett-Luce, the library's usual model, misorders tied places.
_MODEL = BradleyTerryFull()


@dataclass(frozen=True, slots=True)
class Rating:
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    matches: int = 0

    @property
    def ordinal(self) -> float:
        """A skill that the player very likely has at least: the figure to rank by."""
        return self.mu - 3 * self.sigma


@dataclass(frozen=True, slots=True)
class RatedResult:
    """A competitive match between different people: no bot, and no fork."""

    match_id: str
    people: Sequence[str]
    places: Sequence[int]


def rate(results: Iterable[RatedResult]) -> dict[str, Rating]:
    """A match that comes again counts once: where it first came, with the places it last had."""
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


def rated_results(tournament: Tournament) -> list[RatedResult]:
    """The tournament's games that count, as corrected, in the order in which they ended."""
    found = []
    for _, table in tournament.tables.values():
        for match, result in () if tournament.duplicate or table.annulled else table.games():
            players = seated(tournament, table, match)
            if all(player.person_id and not player.bot for player in players):
                match_id = match.match_id or f"{tournament.id}/{match.key}"
                people = [player.person_id for player in players]
                found.append(
                    (match.result_index, RatedResult(match_id, people, list(result.places)))
                )
    return [result for _, result in sorted(found, key=lambda item: item[0])]
