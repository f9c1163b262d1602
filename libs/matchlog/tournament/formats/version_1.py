"""The arithmetic that events of version 1 keep. Their standings and brackets must never change.

The rest is left out for them where `version` is tested: Neuberg's formula, missed rounds, forfeits
in head-to-head, and empty places in a bracket.
"""

from collections.abc import Iterator

from matchlog.core.wording import coded
from matchlog.tournament.formats.opposition import (
    Meeting,
    Meetings,
    Opponent,
    meeting_with,
    points_of,
)
from matchlog.tournament.formats.outcomes import WIN, Kind, Outcomes
from matchlog.tournament.settings import SWISS
from matchlog.tournament.state import Tournament


def meetings(tournament: Tournament, outcomes: Outcomes) -> Meetings:
    """A win by forfeit or a Swiss bye adds one's own points, and other unplayed rounds nothing."""
    points, labels = points_of(outcomes), tournament.labels()
    swiss = tournament.settings.format == SWISS

    def of(id_: str) -> Iterator[Meeting]:
        for outcome in outcomes[id_]:
            if outcome.played:
                yield meeting_with(outcome, points, labels)
            elif outcome.kind is Kind.FORFEIT_WIN or (outcome.kind is Kind.BYE and swiss):
                label = coded("tournament/own-points", how=outcome.description)
                yield Meeting([Opponent(points[id_], label, WIN)])

    return {id_: list(of(id_)) for id_ in outcomes}


def drop_order(level: int, tables: int) -> list[int]:
    """Every other round's losers enter the losers' bracket in reverse order."""
    return list(range(tables))[:: 1 if level % 2 else -1]
