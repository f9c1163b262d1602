"""Whom an entrant counts as having met in each round, for Buchholz and Sonneborn-Berger.

The articles are those of FIDE's Play-Off and Tie-Break Regulations (C.07) of 1 March 2026.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from matchlog.core.wording import CodedText, coded
from matchlog.tournament.formats.criteria import Term, format_number
from matchlog.tournament.formats.outcomes import (
    DRAW,
    LOSS,
    WIN,
    Kind,
    Outcome,
    Outcomes,
    draw_points,
    share,
)
from matchlog.tournament.state import Tournament

_ABSENCES = (Kind.REQUESTED_BYE, Kind.MISSED)
"""To FIDE both are requested byes, of half a point and of none."""
_VOLUNTARY = (*_ABSENCES, Kind.FORFEIT_LOSS)
_DUMMY_SHARES = {
    Kind.FORFEIT_WIN: WIN,
    Kind.REQUESTED_BYE: DRAW,
    Kind.FORFEIT_LOSS: LOSS,
    Kind.MISSED: LOSS,
}


class Opponent(NamedTuple):
    """A rival, or the dummy that stands for an unplayed round."""

    points: Fraction
    label: str
    share: Fraction
    """What the entrant took from them."""


class Meeting(NamedTuple):
    """One round. It counts by the mean of its opponents, so that a table's size is irrelevant."""

    opponents: list[Opponent]
    voluntary: bool = False
    """The round was unplayed by the entrant's own choice."""

    def buchholz(self) -> Term:
        return _mean_term([(points, label) for points, label, _ in self.opponents])

    def sonneborn_berger(self) -> Term:
        return _mean_term([(one.points * one.share, _weighted(one)) for one in self.opponents])


Meetings = dict[str, list[Meeting]]


def points_of(outcomes: Outcomes) -> dict[str, Fraction]:
    return {id_: sum((o.points for o in own), Fraction(0)) for id_, own in outcomes.items()}


def meeting_with(outcome: Outcome, points: dict[str, Fraction], labels: dict[str, str]) -> Meeting:
    return Meeting([Opponent(points[r], labels[r], taken) for r, taken in outcome.rivals.items()])


def round_robin_meetings(tournament: Tournament, outcomes: Outcomes) -> Meetings:
    """A forfeit counts as the game that was scheduled (15.2), and a bye as nothing."""
    points, labels = points_of(outcomes), tournament.labels()
    return {
        id_: [meeting_with(outcome, points, labels) for outcome in own if outcome.rivals]
        for id_, own in outcomes.items()
    }


def swiss_meetings(tournament: Tournament, outcomes: Outcomes) -> Meetings:
    """Every round counts: by the rivals' adjusted points, or as a game with a dummy (16)."""
    swiss = _Swiss(tournament, outcomes)
    return {id_: [swiss.meeting(id_, outcome) for outcome in own] for id_, own in outcomes.items()}


class _Swiss:
    def __init__(self, tournament: Tournament, outcomes: Outcomes) -> None:
        self._rounds, self._draw = len(tournament.league_rounds), draw_points(tournament.settings)
        self._points, self._labels = points_of(outcomes), tournament.labels()
        self._adjusted, self._adjusted_labels = dict(self._points), dict(self._labels)
        for id_, own in outcomes.items():
            if added := self._adjustment(own):
                self._adjusted[id_] += added
                self._adjusted_labels[id_] = coded(
                    "tournament/adjusted",
                    name=self._labels[id_],
                    points=format_number(self._points[id_]),
                    added=format_number(added),
                )

    def _adjustment(self, own: list[Outcome]) -> Fraction:
        """To rivals, the absences from which an entrant never came back count as draws (16.3)."""
        added = Fraction(0)
        for round_, outcome in zip(range(self._rounds, 0, -1), reversed(own), strict=False):
            still_playing = outcome.round != round_
            if still_playing or outcome.kind not in _VOLUNTARY:
                break
            if outcome.kind in _ABSENCES:
                added += self._draw - outcome.points
        return added

    def meeting(self, id_: str, outcome: Outcome) -> Meeting:
        if outcome.played:
            return meeting_with(outcome, self._adjusted, self._adjusted_labels)
        return Meeting([self._dummy(id_, outcome)], outcome.kind in _VOLUNTARY)

    def _dummy(self, id_: str, outcome: Outcome) -> Opponent:
        """It has the entrant's own points, up to a cap (16.4)."""
        taken = _DUMMY_SHARES.get(outcome.kind, share(outcome.points, self._draw))
        if rivals := outcome.rivals:
            cap = _mean(self._adjusted[rival] for rival in rivals)
            source = _mean_label([self._adjusted_labels[rival] for rival in rivals])
            label = coded("tournament/capped-by-rival", how=outcome.origin, rival=source)
        else:
            cap = self._draw * self._rounds
            label = coded("tournament/capped-by-draws", how=outcome.origin)
        if cap < self._points[id_]:
            return Opponent(cap, label, taken)
        return Opponent(self._points[id_], coded("tournament/dummy", how=outcome.origin), taken)


def _weighted(opponent: Opponent) -> str:
    if opponent.share == WIN:
        return opponent.label
    product = f"{format_number(opponent.points)} × {opponent.share}"
    if isinstance(opponent.label, CodedText):
        return coded("tournament/weighted", rival=opponent.label, product=product)
    return f"{opponent.label} {product}"


def _mean_term(terms: list[Term]) -> Term:
    if len(terms) == 1:
        return terms[0]
    return _mean(value for value, _ in terms), _mean_label([label for _, label in terms])


def _mean(values: Iterable[Fraction]) -> Fraction:
    values = list(values)
    return sum(values, Fraction(0)) / len(values)


def _mean_label(labels: list[str]) -> str:
    return labels[0] if len(labels) == 1 else coded("tournament/mean", rivals=labels)
