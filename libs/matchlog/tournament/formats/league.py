"""Standings by points and tie-breaks, for a Swiss or a round robin. Sums are exact."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import groupby

from matchlog.core.wording import CodedText, coded
from matchlog.tournament.settings import SWISS, TIE_BREAKS, bye_points, points_for
from matchlog.tournament.state import DISQUALIFIED, Tournament
from matchlog.tournament.tables import PairedTable


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    value: Fraction
    working: str


@dataclass(slots=True)
class Row:
    id: str
    group: str = ""
    """Ranks are within a group: "Group A", "Teams of 3", or empty for the whole field."""
    rank: int = 0
    points: Fraction = Fraction(0)
    played: int = 0
    figures: list[Figure] = field(default_factory=list)
    """The points, then each tie-break. They decide the rank, in this order."""


@dataclass(frozen=True, slots=True)
class Outing:
    """What one finished table gave one entrant."""

    round: int
    points: Fraction
    description: str
    rivals: dict[str, Fraction] = field(default_factory=dict)
    """Those really played, each with 1 if they were beaten, a half if tied, else 0."""
    won: bool = False
    score: int = 0
    unopposed: bool = False
    """It paid points though there was no rival: a win by forfeit, or a bye in a Swiss."""
    bye: bool = False


Term = tuple[Fraction, str]
"""One addend of a sum, and where it comes from."""

_SHARES = (Fraction(0), Fraction(1, 2), Fraction(1))


def number(value: Fraction) -> str:
    return f"{float(value):.2f}".rstrip("0").rstrip(".")


def total(name: str, terms: Iterable[Term]) -> Figure:
    """A sum, written out with the origin of each term."""
    terms = list(terms)
    value = sum((value for value, _ in terms), Fraction(0))
    written = [_write_term(*term) for term in terms]
    if not written:
        return Figure(name, value, coded("tournament/empty-sum", "nothing yet"))
    # A sum of only names and numbers reads the same in every language, so it needs no code.
    if not any(isinstance(term, CodedText) for term in written):
        return Figure(name, value, " + ".join(written))
    return Figure(name, value, coded("tournament/sum", "{terms: + }", terms=written))


def _write_term(value: Fraction, origin: str) -> str:
    if isinstance(origin, CodedText):
        return coded("tournament/term", "{value} ({origin})", value=number(value), origin=origin)
    return f"{number(value)} ({origin})"


def outings(tournament: Tournament) -> dict[str, list[Outing]]:
    """For everyone who is ready to play or was ever paired, the top seed first."""
    found: dict[str, list[Outing]] = {entrant: [] for entrant in tournament.ready()}
    for round_number, round_ in enumerate(tournament.league_rounds, 1):
        for table in round_.tables:
            for entrant in table.entrants:
                found.setdefault(entrant, [])
            if table.done:
                for entrant, outing in _outings_at(tournament, table, round_number).items():
                    found[entrant].append(outing)
    ratings = {id_: tournament.players[id_].rating for id_ in found}
    seeded = sorted(found, key=lambda e: (ratings[e] is None, -(ratings[e] or 0), int(e[1:])))
    return {entrant: found[entrant] for entrant in seeded}


def _outings_at(tournament: Tournament, table: PairedTable, round_: int) -> dict[str, Outing]:
    found = dict.fromkeys(
        table.absent, Outing(round_, Fraction(0), coded("tournament/forfeited", "forfeited"))
    )
    places, scores, present = table.places(), table.scores(), table.present
    for entrant in present:
        if table.bye:
            points, paid = bye_points(tournament.settings), tournament.settings.format == SWISS
            found[entrant] = Outing(
                round_, points, coded("tournament/bye", "bye"), unopposed=paid, bye=True
            )
            continue
        place = places[entrant]
        points = points_for(tournament.settings, place, list(places.values()))
        rivals = {
            rival: _SHARES[(place <= places[rival]) + (place < places[rival])]
            for rival in present
            if rival != entrant
        }
        won = bool(rivals) and all(share == 1 for share in rivals.values())
        words = (
            _describe_place(place, len(places), won)
            if rivals
            else coded("tournament/won-by-forfeit", "won by forfeit")
        )
        found[entrant] = Outing(round_, points, words, rivals, won, scores[entrant], not rivals)
    return found


def _describe_place(place: int, seats: int, won: bool) -> str:
    if seats != 2:
        return coded("tournament/place-of", "place {place} of {count}", place=place, count=seats)
    if won:
        return coded("tournament/won", "won")
    return coded("tournament/drew", "drew") if place == 1 else coded("tournament/lost", "lost")


def league_standings(tournament: Tournament) -> list[Row]:
    """Group by group, best first. Those whom nothing parts share a rank, in order of seeding."""
    scorer = _Scorer(tournament)
    groups = tournament.league_rounds[-1].groups if tournament.league_rounds else []
    group_of = {e: _group_name(n) for n, g in enumerate(groups) for e in g if len(groups) > 1}
    rows = [
        Row(id_, group_of.get(id_, ""), 0, figure.value, scorer.played(id_), [figure])
        for id_, figure in scorer.points.items()
    ]
    for name in filter(TIE_BREAKS.__contains__, tournament.settings.tie_breaks):
        for tie in _ties(tournament, rows):
            tied = {row.id for row in tie}
            for row in tie:
                row.figures.append(scorer.tie_break(name, row.id, tied))
    return ranked(tournament, rows)


def _group_name(index: int) -> str:
    return coded(
        "tournament/group", "Group {name}", name=chr(ord("A") + index) if index < 26 else index + 1
    )


def ranked(tournament: Tournament, rows: list[Row]) -> list[Row]:
    """Sorts rows by their figures, with the disqualified last, and gives each its rank."""
    ahead: dict[str, int] = {}
    ties = _ties(tournament, rows)
    for tie in ties:
        for row in tie:
            row.rank = ahead.get(row.group, 0) + 1
        ahead[tie[0].group] = tie[0].rank + len(tie) - 1
    return [row for tie in ties for row in tie]


def _ties(tournament: Tournament, rows: list[Row]) -> list[list[Row]]:
    # Floats sort far faster, and equal fractions give equal floats.
    keys = {
        row.id: (
            not row.group,
            row.group,
            tournament.entrant(row.id).status == DISQUALIFIED,
            [-float(figure.value) for figure in row.figures],
        )
        for row in rows
    }
    ordered = sorted(rows, key=lambda row: keys[row.id])
    return [list(tie) for _, tie in groupby(ordered, key=lambda row: keys[row.id])]


def _points_term(outing: Outing) -> Term:
    return outing.points, coded(
        "tournament/round-outcome",
        "round {round}: {outcome}",
        round=outing.round,
        outcome=outing.description,
    )


def _round_term(value: int, outing: Outing) -> Term:
    return Fraction(value), coded("tournament/round", "round {round}", round=outing.round)


class _Scorer:
    def __init__(self, tournament: Tournament) -> None:
        self._labels, self._outings = tournament.labels(), outings(tournament)
        self.points = {
            id_: total("points", map(_points_term, own)) for id_, own in self._outings.items()
        }

    def played(self, id_: str) -> int:
        return sum(not outing.bye for outing in self._outings[id_])

    def tie_break(self, name: str, id_: str, tied: set[str]) -> Figure:
        own = self._outings[id_]
        match name:
            case "buchholz":
                return total(name, self._opposition(id_, lambda share: 1))
            case "buchholz-cut":
                return self._buchholz_cut(name, id_)
            case "sonneborn-berger":
                return total(name, self._opposition(id_, lambda share: share))
            case "head-to-head":
                return self._head_to_head(name, id_, tied)
            case "wins":
                return total(name, (_round_term(1, o) for o in own if o.won))
            case _:
                return total(name, (_round_term(o.score, o) for o in own if o.rivals))

    def _opposition(self, id_: str, weight: Callable[[Fraction], Fraction | int]) -> list[Term]:
        """For each table the mean of the rivals' weighted points, so short tables count in full."""
        terms: list[Term] = []
        for outing in self._outings[id_]:
            if outing.unopposed:
                terms.append(
                    (
                        self.points[id_].value,
                        coded(
                            "tournament/own-points",
                            "{outcome}: own points",
                            outcome=outing.description,
                        ),
                    )
                )
            elif outing.rivals:
                parts = [(r, weight(s), self.points[r].value) for r, s in outing.rivals.items()]
                rivals = [
                    self._labels[rival] + ("" if share == 1 else f" {number(points)} × {share}")
                    for rival, share, points in parts
                ]
                origin = rivals[0]
                if len(rivals) > 1:
                    origin = coded("tournament/mean", "mean of {rivals}", rivals=rivals)
                mean = sum((share * points for _, share, points in parts), Fraction(0)) / len(parts)
                terms.append((mean, origin))
        return terms

    def _buchholz_cut(self, name: str, id_: str) -> Figure:
        terms = self._opposition(id_, lambda share: 1)
        if not terms:
            return total(name, terms)
        terms.remove(lowest := min(terms))
        rest = total(name, terms)
        return replace(
            rest,
            working=coded(
                "tournament/leaving-out",
                "{sum}, leaving out {term}",
                sum=rest.working,
                term=_write_term(*lowest),
            ),
        )

    def _head_to_head(self, name: str, id_: str, tied: set[str]) -> Figure:
        if len(tied) == 1:
            return Figure(name, Fraction(0), coded("tournament/not-tied", "not tied"))
        for one in tied:
            met = {rival for outing in self._outings[one] for rival in outing.rivals}
            if len(met & tied) < len(tied) - 1:
                return Figure(
                    name,
                    Fraction(0),
                    coded("tournament/not-all-met", "those who are tied have not all met"),
                )
        shares = ((r, s) for o in self._outings[id_] for r, s in o.rivals.items() if r in tied)
        return total(name, ((share, self._labels[rival]) for rival, share in shares))
