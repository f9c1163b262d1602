"""Reads a roster as its flags say, shows how it was read, and enters its players."""

from argparse import Namespace

from matchlog.client import Client
from matchlog.core.errors import InputError
from matchlog.core.text import quote, read_bytes
from matchlog.tournament.commands.registration import Registration
from matchlog.tournament.reports.schema import Report
from matchlog.tournament.rosters.roster import Roster, read_roster
from matchlog.tournament.rosters.sheets import MAX_BYTES
from matchlog.tournament.settings import DUPLICATE
from matchlog.v1.tournament_pb2 import TournamentView
from matchlog_services.cli.terminal import print_json, say
from matchlog_services.cli.tournaments.printing import print_sheet, warn


def load_roster(arguments: Namespace, teams: bool) -> Roster:
    data = read_bytes(arguments.roster, MAX_BYTES)
    try:
        return read_roster(data, teams)
    except InputError as error:
        raise InputError(f"{arguments.roster}: {error}") from None


def preview(arguments: Namespace) -> None:
    roster = load_roster(arguments, arguments.teams)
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


async def enter_players(
    client: Client, tournament_id: str, event: Report, arguments: Namespace
) -> TournamentView:
    players = [Registration(name=name, team=arguments.team) for name in arguments.player]
    for number in range(1, arguments.bots + 1):
        name = f"Bot {len(event.players) + number}"
        players.append(Registration(name=name, team=arguments.team, house_bot=arguments.level))
    warnings: list[str] = []
    if arguments.roster:
        roster = load_roster(arguments, teams=event.format == DUPLICATE)
        players, warnings = [*roster.players, *players], roster.warnings
    names = {player.name for player in event.players}
    if arguments.repeats == "skip":
        players = [player for player in players if player.name not in names]
    elif not arguments.repeats and (again := [p.name for p in players if p.name in names]):
        raise InputError(
            f"{len(again)} of the names have entered already, such as {quote(again[0])}:"
            " give --repeats skip, or --repeats enter if they are namesakes"
        )
    view = await client.tournaments.direct(tournament_id, register={"players": players})
    if not arguments.json:
        say(f"Entered: {len(players)}. In all: {len(event.players) + len(players)}.", "bold")
        warn(warnings)
    return view
