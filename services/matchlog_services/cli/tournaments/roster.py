"""Reads a roster as its flags say, shows how it was read, and enters its players."""

from argparse import Namespace
from itertools import count, islice

from matchlog.client import Client
from matchlog.core.errors import InputError
from matchlog.core.text import quote, read_bytes
from matchlog.tournament.commands.registration import Registration
from matchlog.tournament.reports.schema import Report
from matchlog.tournament.rosters.known import name_key
from matchlog.tournament.rosters.layout import FIELDS
from matchlog.tournament.rosters.roster import Roster, UnclearRoster, read_roster
from matchlog.tournament.rosters.sheets import MAX_BYTES
from matchlog.tournament.settings import DUPLICATE
from matchlog.v1.roster_pb2 import RosterLayout
from matchlog.v1.tournament_pb2 import TournamentView
from matchlog_services.cli.terminal import print_json, say
from matchlog_services.cli.tournaments.printing import print_sheet, warn

_HOW_TO_CHOOSE = (
    "To read it another way, give --sheet, --header-row, --name-column or --skip-rows;"
    " --help lists the rest."
)


def load_roster(arguments: Namespace, teams: bool) -> Roster:
    data = read_bytes(arguments.roster, MAX_BYTES)
    try:
        return read_roster(data, teams, _chosen_layout(arguments))
    except UnclearRoster as error:
        raise InputError(f"{arguments.roster}: {error}. {_HOW_TO_CHOOSE}") from None
    except InputError as error:
        raise InputError(f"{arguments.roster}: {error}") from None


def _chosen_layout(arguments: Namespace) -> RosterLayout:
    columns = {kind: getattr(arguments, f"{kind.replace(' ', '_')}_column") for kind in FIELDS}
    return RosterLayout(
        sheet=arguments.sheet,
        header_row=arguments.header_row,
        columns={kind: text for kind, text in columns.items() if text is not None},
        side_by_side=arguments.side_by_side,
        all_sections=arguments.all_sections,
        skipped_rows=arguments.skip_rows,
    )


def preview(arguments: Namespace) -> None:
    roster = load_roster(arguments, arguments.teams)
    strength, sign = ("seed", -1) if roster.layout.columns["seed"] else ("rating", 1)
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
        layout = {
            "sheet": roster.layout.sheet,
            "header_row": roster.layout.header_row or None,
            "columns": {kind: roster.layout.columns[kind] or None for kind in FIELDS},
        }
        read = {"players": players, "ignored": roster.ignored, "warnings": roster.warnings}
        print_json(read | {"layout": layout})
        return
    say(f"{arguments.roster} is {roster.source}. Players: {len(players)}.", "bold")
    _print_layout(roster)
    keys = [key for key in players[0] if any(player[key] is not None for player in players)]
    rows = [[row, *map(p.get, keys)] for row, p in zip(roster.rows, players, strict=True)]
    print_sheet([["Row", *map(str.capitalize, keys)], *rows])
    if roster.ignored:
        say(f"Not read, and never stored: {', '.join(roster.ignored)}.")
    _print_warnings(roster)


def _print_layout(roster: Roster) -> None:
    layout, outline = roster.layout, roster.outline
    headers = {one.letter: f" ({quote(one.header)})" for one in outline.columns if one.header}
    parts = [f"the sheet {quote(layout.sheet)}"] if len(outline.sheets) > 1 else []
    parts.append(f"the header in row {layout.header_row}" if layout.header_row else "no header")
    parts += [
        f"the {kind} in column {letter}{headers.get(letter, '')}"
        for kind in FIELDS
        if (letter := layout.columns[kind])
    ]
    say(f"Read with {', '.join(parts)}.")


def _print_warnings(roster: Roster) -> None:
    warn(roster.warnings)
    if roster.warnings:
        say(_HOW_TO_CHOOSE, "dim")


async def enter_players(
    client: Client, tournament_id: str, event: Report, arguments: Namespace
) -> TournamentView:
    roster = arguments.roster and load_roster(arguments, teams=event.format == DUPLICATE)
    players = [*(roster.players if roster else ()), *_single_players(event, arguments)]
    known: list[tuple[Registration, str]] = []
    if players and arguments.repeats != "enter":
        ids = await client.tournaments.known(tournament_id, players)
        known = [(player, id_) for player, id_ in zip(players, ids, strict=True) if id_]
    if known and not arguments.repeats:
        raise InputError(
            f"{len(known)} of the names have entered already, such as {quote(known[0][0].name)}:"
            " give --repeats skip to enter only the new, or --repeats enter if they are namesakes"
        )
    view = await client.tournaments.direct(
        tournament_id, register={"players": players}, only_new=arguments.repeats == "skip"
    )
    if not arguments.json:
        new, again = len(players) - len(known), f" Known already: {len(known)}." * bool(known)
        say(f"Entered: {new}.{again} In all: {len(event.players) + new}.", "bold")
        _warn_of_other_names(event, known)
        if roster:
            _print_layout(roster)
            warn(roster.warnings)
    return view


def _single_players(event: Report, arguments: Namespace) -> list[Registration]:
    taken = {player.name for player in event.players}
    numbered = (f"Bot {number}" for number in count(len(event.players) + 1))
    bots = islice((name for name in numbered if name not in taken), arguments.bots)
    return [
        *(Registration(name=name, team=arguments.team) for name in arguments.player),
        *(Registration(name=name, team=arguments.team, house_bot=arguments.level) for name in bots),
    ]


def _warn_of_other_names(event: Report, known: list[tuple[Registration, str]]) -> None:
    """Two lists may each number their players from 1, so an id alone can mislead."""
    names = {player.id: player.name for player in event.players}
    warn(
        [
            f"{quote(given.name)} was taken for {quote(names[id_])}, who has entered already."
            for given, id_ in known
            if id_ in names and name_key(given.name) != name_key(names[id_])
        ]
    )
