"""Plays rounds whose pairings and results a test writes out."""

import re

from matchlog.tournament.commands import directing, results
from matchlog.v1.log_pb2 import Result
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry


def forfeit(event, table, *entrants):
    for entrant in entrants:
        event.do(directing.no_show, table.key, entrant)


def play(event, *rounds):
    """Each round is its tables, such as "1>2 3=4 5>(6) 7 8h".

    There 1 beats 2, 3 and 4 draw, 6 forfeits, 7 has a bye, and 8 a bye that they asked for. Whoever
    is not named misses the round.
    """
    for written in map(str.split, rounds):
        pairings = [Entry.Pairing(entrants=_players(one), requested="h" in one) for one in written]
        everyone = Entry.Group(entrants=event.state.players)
        groups = [everyone] if event.state.settings.format == "round-robin" else []
        event.append(Entry(paired=Entry.Paired(tables=pairings, groups=groups)))
        event.do(directing.start)
        for table, one in zip(event.state.rounds[-1].tables, written, strict=True):
            forfeit(event, table, *(f"p{number}" for number in re.findall(r"\((\d+)", one)))
            if match := table.live_match:
                tiers = enumerate(one.split(">"), 1)
                places = {player: place for place, tier in tiers for player in _players(tier)}
                result = Result(places=[places[player] for player in match.entrants])
                event.do(results.report_result, match.key, result)
    return event


def _players(written):
    return [f"p{number}" for number in re.findall(r"\d+", written)]


def figures(event, name):
    """One figure of everyone's, by their id."""
    rows = event.report.standings
    return {row.id: figure for row in rows for figure in row.figures if figure.name == name}


def values(event, name):
    """One figure's values, in the order in which the entrants were entered."""
    found = figures(event, name)
    return [found[id_].value for id_ in event.state.teams or event.state.players]
