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
    print_sheet,
    print_standings,
    warn,
)
from matchlog_services.cli.tournaments.reading import export_format, load_roster, read_settings

_EXPORTS = {"csv": export.to_csv, "xlsx": export.to_xlsx, "json": export.to_json}


def run(arguments: Namespace) -> None:
    if offline := {"preview": _preview, "rehearse": _rehearse}.get(arguments.action):
        offline(arguments)
    else:
        asyncio.run(hosted.run(arguments))


def _preview(arguments: Namespace) -> None:
    roster = load_roster(arguments.roster, arguments.teams)
    strength, sign = ("seed", -1) if "seed" in roster.columns else ("rating", 1)
    players = [
        {
            "name": player.name,
            "id": player.external_id or None,
            "team": player.team or None,
            strength: sign * player.rating if player.HasField("rating") else None,
        }
        for player in roster.players
    ]
    if arguments.json:
        print_json({"players": players, "ignored": roster.ignored, "warnings": roster.warnings})
        return
    say(f"{arguments.roster} is {roster.source}. Players: {len(players)}.", "bold")
    keys = [key for key in players[0] if any(player[key] is not None for player in players)]
    rows = [[row, *map(p.get, keys)] for row, p in zip(roster.rows, players, strict=True)]
    print_sheet([["Row", *map(str.capitalize, keys)], *rows])
    if roster.ignored:
        say(f"Not read, and never stored: {', '.join(roster.ignored)}.")
    warn(roster.warnings)


def _rehearse(arguments: Namespace) -> None:
    settings = read_settings(arguments)
    write = arguments.out and _EXPORTS[export_format(arguments.out)]
    roster = load_roster(arguments.roster, teams=settings.format == DUPLICATE)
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
