"""Standings by points and tie-breaks, for a Swiss or a round robin. Sums are exact."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from matchlog.core.wording import coded
from matchlog.tournament.formats import opposition, version_1
from matchlog.tournament.formats.criteria import Criterion, Term, total, total_without
from matchlog.tournament.formats.outcomes import Kind, Outcome, outcomes
from matchlog.tournament.settings import ROUND_ROBIN, TIE_BREAKS
from matchlog.tournament.state import DISQUALIFIED, Tournament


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


def _round_term(value: int, outcome: Outcome) -> Term:
    return Fraction(value), coded("tournament/round", round=outcome.round)


class _Scorer:
    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._labels, self._outcomes = tournament.labels(), outcomes(tournament)
        self.points = {
            id_: total("points", ((outcome.points, outcome.origin) for outcome in own))
            for id_, own in self._outcomes.items()
        }

    def played(self, id_: str) -> int:
        """Their tables, forfeited ones too."""
        tables = (Kind.PLAYED, Kind.FORFEIT_WIN, Kind.FORFEIT_LOSS)
        return sum(outcome.kind in tables for outcome in self._outcomes[id_])

    def tie_break(self, name: str, id_: str, tied: set[str]) -> Criterion:
        own = self._outcomes[id_]
        match name:
            case "buchholz":
                return total(name, (meeting.buchholz() for meeting in self._meetings[id_]))
            case "buchholz-cut":
                return self._buchholz_cut(name, id_)
            case "sonneborn-berger":
                return total(name, (meeting.sonneborn_berger() for meeting in self._meetings[id_]))
            case "head-to-head":
                return self._head_to_head(name, id_, tied)
            case "wins":
                return total(name, (_round_term(1, o) for o in own if o.won))
            case _:
                return total(name, (_round_term(o.score, o) for o in own if o.played))

    @cached_property
    def _meetings(self) -> opposition.Meetings:
        if self._tournament.version == 1:
            return version_1.meetings(self._tournament, self._outcomes)
        if self._tournament.settings.format == ROUND_ROBIN:
            return opposition.round_robin_meetings(self._tournament, self._outcomes)
        return opposition.swiss_meetings(self._tournament, self._outcomes)

    def _buchholz_cut(self, name: str, id_: str) -> Criterion:
        """A round that they chose not to play is cut before any other (FIDE C.07, 16.5)."""
        meetings = self._meetings[id_]
        terms = [meeting.buchholz() for meeting in meetings]
        voluntary = [meeting.buchholz() for meeting in meetings if meeting.voluntary]
        return total_without(name, terms, min(voluntary or terms)) if terms else total(name, terms)

    def _head_to_head(self, name: str, id_: str, tied: set[str]) -> Criterion:
        if len(tied) == 1:
            return Criterion(name, Fraction(0), coded("tournament/not-tied"))
        for one in tied:
            if len({rival for rival, _ in self._games(one)} & tied) < len(tied) - 1:
                return Criterion(name, Fraction(0), coded("tournament/not-all-met"))
        games = self._games(id_)
        return total(name, ((share, self._labels[r]) for r, share in games if r in tied))

    def _games(self, id_: str) -> list[tuple[str, Fraction]]:
        """Each rival and the share taken from them. In a round robin a forfeit is their game."""
        tournament = self._tournament
        forfeits_count = tournament.settings.format == ROUND_ROBIN and tournament.version > 1
        counted = (o for o in self._outcomes[id_] if o.played or forfeits_count)
        return [game for outcome in counted for game in outcome.rivals.items()]
