"""`matchlog tournament …`: previews a roster, rehearses an event, or runs one on a server."""

import asyncio
from argparse import Namespace
from typing import Any

import msgspec

from matchlog.core.errors import InputError
from matchlog.tournament.rehearsal import rehearse
from matchlog.tournament.reports import export
from matchlog.tournament.reports.report import report
from matchlog.tournament.reports.schema import Report, RoundReport
from matchlog.tournament.rosters.roster import Roster
from matchlog.tournament.settings import DUPLICATE
from matchlog_services.cli.files import save
from matchlog_services.cli.terminal import print_json, say
from matchlog_services.cli.tournaments import hosted
from matchlog_services.cli.tournaments.printing import (
    print_round,
    print_standings,
    warn,
)
from matchlog_services.cli.tournaments.reading import export_format, read_settings
from matchlog_services.cli.tournaments.roster import load_roster, preview

_EXPORTS = {"csv": export.to_csv, "xlsx": export.to_xlsx, "json": export.to_json}


def run(arguments: Namespace) -> None:
    if offline := {"preview": preview, "rehearse": _rehearse}.get(arguments.action):
        offline(arguments)
    else:
        asyncio.run(hosted.run(arguments))


def _rehearse(arguments: Namespace) -> None:
    settings = read_settings(arguments)
    write = arguments.out and _EXPORTS[export_format(arguments.out)]
    roster = load_roster(arguments, teams=settings.format == DUPLICATE)
    if len(roster.players) < 2:
        raise InputError(f"{arguments.roster} holds one name, and an event needs at least 2")
    event = report(rehearse(settings, roster.players, arguments.seed))
    if write:
        save(arguments.out, write(event))
    if arguments.json:
        print_json(_event_json(event, roster))
        return
    say(f"{event.name}: {event.format}, {len(event.players)} players, played by bots", "bold")
    warn(roster.warnings + event.warnings)
    for round_ in event.rounds:
        print_round(event, round_)
    print_standings(event)


def _event_json(event: Report, roster: Roster) -> dict[str, Any]:
    names = {entrant.id: entrant.name for entrant in (*event.players, *event.teams)}
    members = {team.id: [names[id_] for id_ in team.members] for team in event.teams}
    return {
        "game": event.game,
        "format": event.format,
        "players": [player.name for player in event.players],
        "warnings": roster.warnings + event.warnings,
        "rounds": [_round_json(round_, names) for round_ in event.rounds],
        "standings": [
            {
                "rank": row.rank,
                "name": row.name,
                "id": row.id,
                "members": members.get(row.id),
                "group": row.group or None,
                "points": row.points,
                "figures": [msgspec.structs.asdict(figure) for figure in row.figures],
            }
            for row in event.standings
        ],
    }


def _round_json(round_: RoundReport, names: dict[str, str]) -> dict[str, Any]:
    tables = [
        {
            "players": [names[id_] for id_ in table.members or table.entrants],
            "places": table.places * (len(table.members) or 1),
            "ids": table.members or table.entrants,
            "team": names[table.entrants[0]] if table.members else None,
            "stage": table.title or None,
        }
        for table in round_.tables
    ]
    byes = [names[id_] for id_ in round_.byes]
    return {"tables": tables, "byes": byes, "warnings": round_.warnings}
