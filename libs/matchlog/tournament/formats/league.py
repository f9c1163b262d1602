"""Standings by points and tie-breaks, for a Swiss or a round robin. Sums are exact."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby

from matchlog.core.wording import CodedText, coded
from matchlog.tournament.formats.criteria import (
    Criterion,
    Term,
    format_number,
    total,
    total_without_lowest,
)
from matchlog.tournament.settings import SWISS, TIE_BREAKS, bye_points, points_for
from matchlog.tournament.state import DISQUALIFIED, Tournament
from matchlog.tournament.tables import PairedTable


@dataclass(slots=True)
class StandingsRow:
    id: str
    group: str = ""
    """Ranks are within a group: "Group A", "Teams of 3", or empty for the whole field."""
    rank: int = 0
    points: Fraction = Fraction(0)
    played: int = 0
    criteria: list[Criterion] = field(default_factory=list)
    """The points, then each tie-break. They decide the rank, in this order."""


@dataclass(frozen=True, slots=True)
class TableOutcome:
    """What one finished table gave one entrant."""

    round: int
    points: Fraction
    description: str
    rivals: dict[str, Fraction] = field(default_factory=dict)
    """The rivals who were present, each with 1 if they were beaten, a half if tied, else 0."""
    won: bool = False
    score: int = 0
    unopposed: bool = False
    """It paid points though there was no rival: a win by forfeit, or a bye in a Swiss."""
    bye: bool = False


_SHARES = (Fraction(0), Fraction(1, 2), Fraction(1))


def outcomes(tournament: Tournament) -> dict[str, list[TableOutcome]]:
    """For everyone who is ready to play or was ever paired, the top seed first."""
    found: dict[str, list[TableOutcome]] = {entrant: [] for entrant in tournament.ready()}
    for round_number, round_ in enumerate(tournament.league_rounds, 1):
        for table in round_.tables:
            for entrant in table.entrants:
                found.setdefault(entrant, [])
            if table.done:
                for entrant, outcome in _outcomes_at(tournament, table, round_number).items():
                    found[entrant].append(outcome)
    ratings = {id_: tournament.players[id_].rating for id_ in found}
    seeded = sorted(found, key=lambda e: (ratings[e] is None, -(ratings[e] or 0), int(e[1:])))
    return {entrant: found[entrant] for entrant in seeded}


def _outcomes_at(
    tournament: Tournament, table: PairedTable, round_: int
) -> dict[str, TableOutcome]:
    forfeit = TableOutcome(round_, Fraction(0), coded("tournament/forfeited"))
    found = dict.fromkeys(table.absent, forfeit)
    places, scores, present = table.places(), table.scores(), table.present
    for entrant in present:
        if table.bye:
            points, paid = bye_points(tournament.settings), tournament.settings.format == SWISS
            words = coded("tournament/bye")
            found[entrant] = TableOutcome(round_, points, words, unopposed=paid, bye=True)
            continue
        place = places[entrant]
        points = points_for(tournament.settings, place, list(places.values()))
        rivals = {
            rival: _SHARES[(place <= places[rival]) + (place < places[rival])]
            for rival in present
            if rival != entrant
        }
        won = bool(rivals) and all(share == 1 for share in rivals.values())
        if rivals:
            words = _describe_place(place, len(places), won)
        else:
            words = coded("tournament/won-by-forfeit")
        score = scores[entrant]
        found[entrant] = TableOutcome(round_, points, words, rivals, won, score, not rivals)
    return found


def _describe_place(place: int, seats: int, won: bool) -> CodedText:
    if seats != 2:
        return coded("tournament/place-of", place=place, count=seats)
    if won:
        return coded("tournament/won")
    return coded("tournament/drew") if place == 1 else coded("tournament/lost")


def league_standings(tournament: Tournament) -> list[StandingsRow]:
    """Group by group, best first. Entrants tied on every criterion share a rank, in seed order."""
    scorer = _Scorer(tournament)
    groups = tournament.league_rounds[-1].groups if tournament.league_rounds else []
    group_of = {e: _group_name(n) for n, g in enumerate(groups) for e in g if len(groups) > 1}
    rows = [
        StandingsRow(id_, group_of.get(id_, ""), 0, points.value, scorer.played(id_), [points])
        for id_, points in scorer.points.items()
    ]
    for name in filter(TIE_BREAKS.__contains__, tournament.settings.tie_breaks):
        for tie in _ties(tournament, rows):
            tied = {row.id for row in tie}
            for row in tie:
                row.criteria.append(scorer.tie_break(name, row.id, tied))
    return ranked(tournament, rows)


def _group_name(index: int) -> str:
    name = chr(ord("A") + index) if index < 26 else index + 1
    return coded("tournament/group", name=name)


def ranked(tournament: Tournament, rows: list[StandingsRow]) -> list[StandingsRow]:
    """Sorts rows by their criteria, with the disqualified last, and gives each its rank."""
    ahead: dict[str, int] = {}
    ties = _ties(tournament, rows)
    for tie in ties:
        for row in tie:
            row.rank = ahead.get(row.group, 0) + 1
        ahead[tie[0].group] = tie[0].rank + len(tie) - 1
    return [row for tie in ties for row in tie]


def _ties(tournament: Tournament, rows: list[StandingsRow]) -> list[list[StandingsRow]]:
    # Floats sort far faster, and equal fractions give equal floats.
    keys = {
        row.id: (
            not row.group,
            row.group,
            tournament.entrant(row.id).status == DISQUALIFIED,
            [-float(criterion.value) for criterion in row.criteria],
        )
        for row in rows
    }
    ordered = sorted(rows, key=lambda row: keys[row.id])
    return [list(tie) for _, tie in groupby(ordered, key=lambda row: keys[row.id])]


def _points_term(outcome: TableOutcome) -> Term:
    round_, how = outcome.round, outcome.description
    return outcome.points, coded("tournament/round-outcome", round=round_, how=how)


def _round_term(value: int, outcome: TableOutcome) -> Term:
    return Fraction(value), coded("tournament/round", round=outcome.round)


class _Scorer:
    def __init__(self, tournament: Tournament) -> None:
        self._labels, self._outcomes = tournament.labels(), outcomes(tournament)
        self.points = {
            id_: total("points", map(_points_term, own)) for id_, own in self._outcomes.items()
        }

    def played(self, id_: str) -> int:
        return sum(not outcome.bye for outcome in self._outcomes[id_])

    def tie_break(self, name: str, id_: str, tied: set[str]) -> Criterion:
        own = self._outcomes[id_]
        match name:
            case "buchholz":
                return total(name, self._opposition(id_, lambda share: 1))
            case "buchholz-cut":
                return total_without_lowest(name, self._opposition(id_, lambda share: 1))
            case "sonneborn-berger":
                return total(name, self._opposition(id_, lambda share: share))
            case "head-to-head":
                return self._head_to_head(name, id_, tied)
            case "wins":
                return total(name, (_round_term(1, o) for o in own if o.won))
            case _:
                return total(name, (_round_term(o.score, o) for o in own if o.rivals))

    def _opposition(self, id_: str, weight: Callable[[Fraction], Fraction | int]) -> list[Term]:
        """The mean of the rivals' weighted points at each table, so that its size is irrelevant."""
        terms: list[Term] = []
        for outcome in self._outcomes[id_]:
            if outcome.unopposed:
                own = coded("tournament/own-points", how=outcome.description)
                terms.append((self.points[id_].value, own))
            elif outcome.rivals:
                parts = [(r, weight(s), self.points[r].value) for r, s in outcome.rivals.items()]
                rivals = [
                    self._labels[rival]
                    + ("" if share == 1 else f" {format_number(points)} × {share}")
                    for rival, share, points in parts
                ]
                origin = rivals[0]
                if len(rivals) > 1:
                    origin = coded("tournament/mean", rivals=rivals)
                mean = sum((share * points for _, share, points in parts), Fraction(0)) / len(parts)
                terms.append((mean, origin))
        return terms

    def _head_to_head(self, name: str, id_: str, tied: set[str]) -> Criterion:
        if len(tied) == 1:
            return Criterion(name, Fraction(0), coded("tournament/not-tied"))
        for one in tied:
            met = {rival for outcome in self._outcomes[one] for rival in outcome.rivals}
            if len(met & tied) < len(tied) - 1:
                return Criterion(name, Fraction(0), coded("tournament/not-all-met"))
        shares = ((r, s) for o in self._outcomes[id_] for r, s in o.rivals.items() if r in tied)
        return total(name, ((share, self._labels[rival]) for rival, share in shares))
