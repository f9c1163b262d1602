"""Finds the players in a roster file, for a preview before they are registered.

A file is split into sheets of rows (`sheets`), a sheet's header and columns are chosen (`layout`),
and its rows are read here. What cannot be told is refused, and what was guessed is said (`doubts`).
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.log.identifiers import MAX_NAME_CHARS
from matchlog.log.names import new_name
from matchlog.tournament.commands.registration import Registration, check_player_count
from matchlog.tournament.rosters import doubts
from matchlog.tournament.rosters.columns import Block
from matchlog.tournament.rosters.delimited import row_error
from matchlog.tournament.rosters.header import width
from matchlog.tournament.rosters.layout import Table, choose_table, layout_of, outline_of
from matchlog.tournament.rosters.sheets import read_sheets
from matchlog.tournament.rosters.values import full_name, has_value, plain_id, read_number
from matchlog.tournament.rosters.vocabulary import (
    FAMILY_NAME,
    GIVEN_NAME,
    ID,
    INFIX,
    NAME,
    RATING,
    SEED,
    TEAM,
)
from matchlog.tournament.settings import clean_text
from matchlog.v1.roster_pb2 import RosterLayout, RosterOutline


class UnclearRoster(InputError):
    """A refusal that another choice of sheet, header, columns or rows may mend."""


@dataclass(slots=True)
class Roster:
    source: str
    """What the file was taken for, such as "CP949 text"."""
    layout: RosterLayout
    outline: RosterOutline
    players: list[Registration] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    """The row of each player in the file, from 1."""
    columns: dict[str, str] = field(default_factory=dict)
    """The header from which each field was read."""
    ignored: list[str] = field(default_factory=list)
    """The other headers. Nothing under them is kept."""
    warnings: list[str] = field(default_factory=list)


def read_roster(data: bytes, teams: bool = False, chosen: RosterLayout | None = None) -> Roster:
    """With `teams`, as for a duplicate event, it reads a team column; without, a rating or seed."""
    chosen = chosen or RosterLayout()
    sheets, source = read_sheets(data)
    table = choose_table(sheets, teams, chosen)
    roster = Roster(source, layout_of(table, chosen), outline_of(sheets, table))
    if chosen.outline_only:
        return roster
    if not table.sheet.whole:
        raise InputError(coded("tournament/long-roster"))
    if not table.sections.players:
        raise InputError(coded("tournament/empty-roster"))
    try:
        _read_players(roster, table)
        _settle_ids(roster)
    except InputError as error:
        raise UnclearRoster(str(error)) from None
    _list_headers(roster, table)
    entered = list(zip(roster.rows, roster.players, strict=True))
    roster.warnings += doubts.about_layout(sheets, table, chosen)
    roster.warnings += doubts.about_rows(table, chosen)
    roster.warnings += doubts.about_players(table, entered)
    return roster


def _read_players(roster: Roster, table: Table) -> None:
    if not table.blocks:
        first = table.header_row or next(iter(table.sections.players))
        raise InputError(coded("tournament/no-name-column", row=first))
    found: list[tuple[int, int, Registration]] = []
    for number, row in table.sections.players.items():
        try:
            for place, player in _players_in(row, table):
                found.append((place, number, player))
                check_player_count(len(found))
        except _NoName:
            if found or table.header or width(row) > 1:
                raise row_error(number, coded("tournament/no-name")) from None
            table.sections.remarks[number] = row  # A title, above a table with no header.
        except InputError as error:
            raise row_error(number, str(error)) from None
    if not found:
        raise InputError(coded("tournament/empty-roster"))
    # Lists under one header are read one after another; "Player 1, Player 2" is read by the row.
    if len({block[NAME].header for block in table.blocks}) == 1:
        found.sort(key=lambda one: one[0])
    roster.rows = [number for _, number, _ in found]
    roster.players = [player for _, _, player in found]


class _NoName(Exception):
    pass


def _players_in(row: list[str], table: Table) -> Iterator[tuple[int, Registration]]:
    """Each, with the number of its list among those that stand side by side."""
    if table.header and any(row[len(table.header) :]):
        raise InputError(coded("tournament/extra-cells"))
    players = [_player(row, block) for block in table.blocks]
    beside = [*table.set_apart.values(), *(table.names.best.twins if table.names.best else ())]
    is_of_unread_list = any(any(row[column.index : column.index + 1]) for column in beside)
    if not any(players) and not _is_empty_place(row) and not is_of_unread_list:
        raise _NoName
    return ((place, player) for place, player in enumerate(players) if player)


def _is_empty_place(row: list[str]) -> bool:
    """A numbered line of a form that nobody filled in, perhaps with boxes that nobody ticked."""
    cells = [cell for cell in row if has_value(cell) and cell.casefold() not in ("false", "0")]
    return all(cell.rstrip(".").isdecimal() for cell in cells) and (
        len(cells) < 2 or all(len(cell) <= 3 for cell in cells)
    )


def _player(row: list[str], block: Block) -> Registration | None:
    cells = defaultdict(
        str, {kind: row[c.index] for kind, c in block.items() if c.index < len(row)}
    )
    if not (name := full_name(cells[NAME], f"{cells[INFIX]} {cells[FAMILY_NAME]}".strip())):
        return None
    if "\ufffd" in name:
        raise InputError(coded("tournament/damaged-name", name=quote(name)))
    id_, team = (plain_id(cells[kind]) if has_value(cells[kind]) else "" for kind in (ID, TEAM))
    team = clean_text(team, coded("tournament/column-team"), MAX_NAME_CHARS)
    player = Registration(
        name=new_name(name),
        external_id=clean_text(id_, coded("tournament/column-id"), MAX_NAME_CHARS),
        team=team and new_name(team),
    )
    for kind, sign in ((RATING, 1), (SEED, -1)):
        if has_value(cells[kind]):
            player.rating = sign * read_number(cells[kind], kind)
    return player


def _settle_ids(roster: Roster) -> None:
    """Refuses a repeated id. Federations write 0 for none, unless the ids count from it."""
    ids = [player.external_id for player in roster.players]
    counts_from_zero = ids.count("0") == 1 and "1" in ids
    rows: dict[str, int] = {}
    for player, row in zip(roster.players, roster.rows, strict=True):
        if player.external_id == "0" and not counts_from_zero:
            player.external_id = ""
        if id_ := player.external_id:
            if id_ in rows:
                raise row_error(row, coded("tournament/id-repeated", id=quote(id_), row=rows[id_]))
            rows[id_] = row


def _list_headers(roster: Roster, table: Table) -> None:
    roster.columns = {
        kind: column.header for kind, column in table.blocks[0].items() if table.header
    }
    if FAMILY_NAME in roster.columns:
        roster.columns[GIVEN_NAME] = roster.columns.pop(NAME)
    read = {column.index for block in table.blocks for column in block.values()}
    roster.ignored = [text for i, text in enumerate(table.header) if text and i not in read]
