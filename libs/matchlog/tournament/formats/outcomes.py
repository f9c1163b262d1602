"""What each round of a Swiss or a round robin gave each entrant."""

from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction

from matchlog.core.wording import CodedText, coded
from matchlog.tournament.settings import SWISS, Settings, bye_points, points_for
from matchlog.tournament.state import Tournament
from matchlog.tournament.tables import PairedTable

LOSS, DRAW, WIN = _SHARES = Fraction(0), Fraction(1, 2), Fraction(1)
"""An entrant's share of a meeting with one rival, whatever points the event pays for it."""


class Kind(Enum):
    PLAYED = auto()
    FORFEIT_WIN = auto()
    FORFEIT_LOSS = auto()
    BYE = auto()
    REQUESTED_BYE = auto()
    MISSED = auto()
    """A Swiss round in which they were not paired, since they had left or had not come yet."""


@dataclass(frozen=True, slots=True)
class Outcome:
    round: int
    kind: Kind
    points: Fraction
    description: str
    rivals: dict[str, Fraction] = field(default_factory=dict)
    """The entrant's share against each rival who played or, after a forfeit, who should have."""
    score: int = 0

    @property
    def played(self) -> bool:
        return self.kind is Kind.PLAYED

    @property
    def won(self) -> bool:
        return self.played and all(share == WIN for share in self.rivals.values())

    @property
    def origin(self) -> CodedText:
        return coded("tournament/round-outcome", round=self.round, how=self.description)


Outcomes = dict[str, list[Outcome]]


def draw_points(settings: Settings) -> Fraction:
    """What each gets at a full table where all tie."""
    return points_for(settings, 1, [1] * settings.table_size)


def outcomes(tournament: Tournament) -> Outcomes:
    """For everyone who is ready to play or was ever paired, the top seed first.

    Each list is in the order of the rounds, and leaves out a table that is still playing.
    """
    settings, rounds = tournament.settings, tournament.league_rounds
    paired = [{entrant for table in r.tables for entrant in table.entrants} for r in rounds]
    ratings = {e: tournament.players[e].rating for e in set(tournament.ready()).union(*paired)}
    seeded = sorted(ratings, key=lambda e: (ratings[e] is None, -(ratings[e] or 0), int(e[1:])))
    found: Outcomes = {entrant: [] for entrant in seeded}
    for number, (round_, in_round) in enumerate(zip(rounds, paired, strict=True), 1):
        for table in round_.tables:
            if table.done:
                for entrant, outcome in _outcomes_at(settings, table, number).items():
                    found[entrant].append(outcome)
        if settings.format == SWISS and tournament.version > 1:
            missed = Outcome(number, Kind.MISSED, Fraction(0), coded("tournament/missed"))
            for entrant in found.keys() - in_round:
                found[entrant].append(missed)
    return found


def who_played(table: PairedTable) -> list[str]:
    """Those who have met at a table: nobody if one alone came, or if they had no time to play."""
    unplayed = len(table.present) < 2 or (table.done and not table.games())
    return [] if unplayed else table.present


def _outcomes_at(settings: Settings, table: PairedTable, round_: int) -> dict[str, Outcome]:
    places, scores, players = table.places(), table.scores(), who_played(table)

    def outcome(entrant: str) -> Outcome:
        others = [other for other in table.entrants if other != entrant]
        if entrant in table.absent:
            words, rivals = coded("tournament/forfeited"), dict.fromkeys(others, LOSS)
            return Outcome(round_, Kind.FORFEIT_LOSS, Fraction(0), words, rivals)
        if table.requested:
            words = coded("tournament/requested-bye")
            return Outcome(round_, Kind.REQUESTED_BYE, draw_points(settings), words)
        if table.bye:
            return Outcome(round_, Kind.BYE, bye_points(settings), coded("tournament/bye"))
        place = places[entrant]
        points = points_for(settings, place, list(places.values()))
        if not players:
            rivals = {other: WIN for other in others if other in table.absent}
            words = coded("tournament/won-by-forfeit")
            return Outcome(round_, Kind.FORFEIT_WIN, points, words, rivals)
        rivals = {rival: share(places[rival], place) for rival in others if rival in players}
        words = _describe_place(place, list(places.values()))
        return Outcome(round_, Kind.PLAYED, points, words, rivals, scores[entrant])

    return {entrant: outcome(entrant) for entrant in table.entrants}


def share(value: Fraction | int, level: Fraction | int) -> Fraction:
    """A win if the value is above the level, a draw if it is equal, and otherwise a loss."""
    return _SHARES[(value >= level) + (value > level)]


def _describe_place(place: int, places: list[int]) -> CodedText:
    if len(places) != 2:
        return coded("tournament/place-of", place=place, count=len(places))
    if places == [1, 1]:
        return coded("tournament/drew")
    return coded("tournament/won") if place == 1 else coded("tournament/lost")
