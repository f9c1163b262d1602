"""A tournament's report as its staff may see it, or as the public may.

`hidden` is None for the staff. For the public it has the ids of the people whose names are hidden.
"""

import copy
from collections.abc import Callable, Set
from dataclasses import replace
from typing import TypeVar

from matchlog.log.redactions import HIDDEN_TEXT
from matchlog.tournament.reports.report import report
from matchlog.tournament.reports.schema import Report
from matchlog.tournament.state import Tournament
from matchlog.tournament.tables import PairedTable

FormT = TypeVar("FormT")


def written_report(
    tournament: Tournament, hidden: Set[str] | None, write: Callable[[Report], FormT]
) -> FormT:
    if hidden is None:
        return write(report(tournament))
    made = report(redacted(tournament, hidden), staff=False)
    for round_ in made.rounds:
        round_.warnings = []  # They were stored with names in them.
        for table in (*round_.tables, *round_.annulled):
            table.stand_ins = stand_in_names(tournament.tables[table.key][1], hidden)
    return write(made)


def stand_in_names(table: PairedTable, hidden: Set[str]) -> dict[str, str]:
    return {
        id_: HIDDEN_TEXT if person.person_id in hidden else person.name
        for id_, person in table.stand_ins().items()
    }


def redacted(tournament: Tournament, hidden: Set[str]) -> Tournament:
    """A copy to read, without the names that are hidden."""
    players = dict(tournament.players)
    for id_, player in players.items():
        if player.person_id in hidden:
            players[id_] = replace(player, name=f"Player {id_[1:]}")
    notices = list(tournament.notices)
    for index, entry in enumerate(notices):
        if entry.actor in hidden:
            notices[index] = copy.copy(entry)
            notices[index].actor_name = HIDDEN_TEXT
    return replace(tournament, players=players, notices=notices)
