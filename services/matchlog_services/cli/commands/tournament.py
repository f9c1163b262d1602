"""`matchlog tournament …`: previews a roster, or rehearses a whole event."""

import json
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec
from rich import box
from rich.table import Table
from rich.text import Text

from matchlog.core.catalog import find_game
from matchlog.core.errors import InputError
from matchlog.core.text import printable, read_bytes
from matchlog.tournament import export
from matchlog.tournament.rehearsal import rehearse
from matchlog.tournament.report import report
from matchlog.tournament.roster import Roster, read_roster
from matchlog.tournament.settings import DUPLICATE, Settings, settle
from matchlog.tournament.shapes import Report, RoundReport
from matchlog.tournament.sheets import MAX_BYTES
from matchlog_services.cli.files import check_writable, save
from matchlog_services.cli.inputs import read_options
from matchlog_services.cli.terminal import console, print_json, say, section

_EXPORTS = {".csv": export.to_csv, ".xlsx": export.to_xlsx, ".json": export.to_json}


def run(arguments: Namespace) -> None:
    {"preview": _preview, "rehearse": _rehearse}[arguments.action](arguments)


def _preview(arguments: Namespace) -> None:
    roster = _load_roster(arguments.roster, arguments.teams)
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
    _print_sheet([["Row", *map(str.capitalize, keys)], *rows])
    if roster.ignored:
        say(f"Not read, and never stored: {', '.join(roster.ignored)}.")
    _warn(roster.warnings)


def _rehearse(arguments: Namespace) -> None:
    settings, write = _read_settings(arguments), _exporter(arguments.out)
    roster = _load_roster(arguments.roster, teams=settings.format == DUPLICATE)
    if len(roster.players) < 2:
        raise InputError(f"{arguments.roster} holds one name, and an event needs at least 2")
    event = report(rehearse(settings, roster.players, arguments.seed))
    if write:
        save(arguments.out, write(event))
    if arguments.json:
        print_json(_event_json(event, roster))
        return
    say(f"{event.name}: {event.format}, {len(event.players)} players, played by bots", "bold")
    _warn(roster.warnings + event.warnings)
    labels = {entrant.id: entrant.label for entrant in (*event.players, *event.teams)}
    for round_ in event.rounds:
        _print_round(event, round_, labels)
    section("Standings")
    _print_sheet(export.standings_sheet(event), leave_out="Knockout")


def _read_settings(arguments: Namespace) -> Settings:
    game = find_game(arguments.game)
    given = Settings(
        game=game.name,
        options_json=json.dumps(read_options(game, arguments.option), default=str),
        format=arguments.format,
        rounds=arguments.rounds,
        table_size=arguments.table_size,
        best_of=arguments.best_of,
        groups=arguments.groups,
        top_cut=arguments.top_cut,
        points_by_place=arguments.points,
        draw_points=arguments.draw_points,
        tie_breaks=arguments.tie_break,
        rank_by_size=arguments.rank_by_size,
    )
    return settle(given)


def _load_roster(path: Path, teams: bool) -> Roster:
    data = read_bytes(path, MAX_BYTES)
    try:
        return read_roster(data, teams)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _exporter(path: Path | None) -> Callable[[Report], bytes] | None:
    check_writable(path)
    if path and path.suffix.lower() not in _EXPORTS:
        raise InputError(f"cannot tell what to write to {path}: end it in .csv, .xlsx or .json")
    return _EXPORTS[path.suffix.lower()] if path else None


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
                "figures": msgspec.to_builtins(row.figures),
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


def _print_round(event: Report, round_: RoundReport, labels: dict[str, str]) -> None:
    section(f"{'Deal' if event.teams else 'Round'} {round_.number}")
    for table in round_.tables:
        finish = sorted(zip(table.places, table.entrants, strict=True), key=lambda seat: seat[0])
        line = "   ".join(f"{place}. {labels[entrant]}" for place, entrant in finish)
        if table.members:
            line += f", score {table.matches[-1].scores[0]}"
        elif len(table.matches) > 1:
            line += f"   ({'–'.join(f'{won:g}' for won in sorted(table.series, reverse=True))})"
        say(f"{table.title or f'Table {table.number}'}: {line}")
    if round_.byes:
        say(f"Bye: {', '.join(labels[entrant] for entrant in round_.byes)}", "dim")
    _warn(round_.warnings)


def _print_sheet(sheet: Sequence[Sequence[Any]], leave_out: str = "") -> None:
    shown = [index for index, title in enumerate(sheet[0]) if title != leave_out]
    header, *rows = ([row[index] for index in shown] for row in sheet)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for index, title in enumerate(header):
        words = any(isinstance(row[index], str) for row in rows)
        heading = title.replace("-", " ")  # So that it can wrap.
        table.add_column(heading, justify="left" if words else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    console.print(table)


def _cell(value: str | float | None) -> Text:
    return Text(
        printable(value)
        if isinstance(value, str)
        else ""
        if value is None
        else f"{round(value, 2):g}"
    )


def _warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}", "yellow")
