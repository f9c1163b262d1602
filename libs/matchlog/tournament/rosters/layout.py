"""Settles the sheet, the header and the columns: the organizer's choices, then the file's."""

from dataclasses import dataclass, field
from itertools import islice

from matchlog.core.errors import InputError
from matchlog.core.text import check_known, quote, unknown
from matchlog.core.wording import coded
from matchlog.tournament.rosters.columns import (
    Block,
    Column,
    blocks_of,
    choose_details,
    column_at,
    columns_of,
)
from matchlog.tournament.rosters.header import find_header
from matchlog.tournament.rosters.known import name_key
from matchlog.tournament.rosters.lists import as_list
from matchlog.tournament.rosters.names import NameChoice, Names, choose_names, names_in
from matchlog.tournament.rosters.sections import Sections, divide
from matchlog.tournament.rosters.vocabulary import (
    FAMILY_NAME,
    ID,
    NAME,
    RATING,
    SEED,
    TEAM,
    heads_non_players,
    heads_players,
)
from matchlog.tournament.rosters.workbook import HEADER_ROWS, Rows, Sheet
from matchlog.v1.roster_pb2 import RosterLayout, RosterOutline

FIELDS = (NAME, FAMILY_NAME, ID, TEAM, RATING, SEED)

_WEIGHED_SHEETS, _WEIGHED_ROWS = 32, 200
_FEWEST_FOR_AN_EVENT = 4
_EXCERPT_CHARS = 60


@dataclass
class Table:
    """A sheet, as it is to be read."""

    sheet: Sheet
    header_row: int
    """0 if there is none."""
    sections: Sections
    columns: list[Column]
    is_list: bool
    names: NameChoice = field(default_factory=NameChoice)
    blocks: list[Block] = field(default_factory=list)
    """Empty if nothing tells where the names are."""
    set_apart: dict[str, Column] = field(default_factory=dict)
    """Lists that stand beside the players', by their titles, such as "Waiting list"."""

    @property
    def header(self) -> list[str]:
        return self.sheet.rows.get(self.header_row, [])


def choose_table(sheets: list[Sheet], teams: bool, chosen: RosterLayout) -> Table:
    filled = [sheet for sheet in sheets if sheet.rows]
    if not filled:
        raise InputError(coded("tournament/empty-roster"))
    if chosen.sheet:
        filled = [_find_sheet(sheets, chosen.sheet)]
    sheet = filled[0] if len(filled) == 1 else max(filled[:_WEIGHED_SHEETS], key=_promise)
    table = _table_of(sheet, chosen)
    _choose_columns(table, teams, chosen)
    return table


def _find_sheet(sheets: list[Sheet], wanted: str) -> Sheet:
    by_number = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    by_name = {name_key(sheet.name): sheet for sheet in reversed(sheets)}
    sheet = by_name.get(name_key(wanted)) or by_number.get(wanted)
    if sheet is None:
        raise InputError(unknown(coded("tournament/noun-sheet"), wanted, (s.name for s in sheets)))
    if not sheet.rows:
        raise InputError(coded("tournament/empty-roster"))
    return sheet


def _promise(sheet: Sheet) -> tuple[bool, ...]:
    """Of sheets that promise as much the first is read, since a later one may be all members."""
    top = Sheet(dict(islice(sheet.rows.items(), _WEIGHED_ROWS)))
    names = choose_names(_table_of(top, RosterLayout()).columns).best
    if not names or not names.likeness:
        return ()
    return (
        not heads_non_players(sheet.name),
        heads_players(sheet.name),
        names.trusted or names.likeness > 0.9,
        names.filled >= _FEWEST_FOR_AN_EVENT,
        names.trusted,
    )


def _table_of(sheet: Sheet, chosen: RosterLayout) -> Table:
    rows, remarks = sheet.rows, Rows()
    if chosen.header_row and chosen.header_row not in rows:
        raise InputError(coded("tournament/empty-header", row=chosen.header_row))
    listed = as_list({n: row for n, row in rows.items() if n > chosen.header_row})
    is_settled = chosen.HasField("header_row") or listed
    header_row = chosen.header_row if is_settled else find_header(rows)
    header = rows.get(header_row, [])
    if listed:
        rows, remarks = listed
    sections = divide(rows, header_row, header, chosen.all_sections, is_list=bool(listed))
    sections.remarks |= remarks
    for number in chosen.skipped_rows:
        sections.players.pop(number, None)
    columns = columns_of(header, list(sections.players.values()))
    return Table(sheet, header_row, sections, columns, bool(listed))


def _choose_columns(table: Table, teams: bool, chosen: RosterLayout) -> None:
    for kind in chosen.columns:
        check_known(coded("tournament/noun-field"), kind, FIELDS)
    given = {kind: _find_column(table, text) for kind, text in chosen.columns.items() if text}
    if TEAM in given and not teams:
        raise InputError(coded("tournament/team-unused"))
    if teams and (RATING in given or SEED in given):
        raise InputError(coded("tournament/seeding-unused"))
    if RATING in given and SEED in given:
        raise InputError(coded("tournament/rating-and-seed"))
    free = [c for c in table.columns if c is given.get(NAME) or c not in given.values()]
    if NAME in given:
        table.names = NameChoice(names_in(given[NAME], free))
    elif NAME not in chosen.columns:
        table.names = choose_names(free)
    if not (names := table.names.best):
        return
    _set_waiting_twins_apart(table, names, chosen.all_sections)
    block = {NAME: names.column, FAMILY_NAME: names.family}
    block |= choose_details([column for column in free if column not in block.values()], teams)
    if RATING in given:
        block[SEED] = None
    if SEED in given:
        block[RATING] = None
    block |= dict.fromkeys(chosen.columns) | given
    twins = names.twins if chosen.side_by_side or not chosen.HasField("side_by_side") else []
    first = {kind: column for kind, column in block.items() if column}
    table.blocks = blocks_of(first, twins, table.columns)


def _set_waiting_twins_apart(table: Table, names: Names, all_sections: bool) -> None:
    """A list beside the players' may have a title such as "Waiting list" above its header."""
    titles, start = table.sheet.rows.get(table.header_row - 1, []), names.column.index + 1
    for twin in list(names.twins):
        if title := next(filter(heads_non_players, titles[start : twin.index + 1]), None):
            table.set_apart[title] = twin
            if not all_sections:
                names.twins.remove(twin)
        start = twin.index + 1


def _find_column(table: Table, wanted: str) -> Column:
    """By its letter, its header or its number, in that order."""
    key, rows = name_key(wanted), list(table.sections.players.values())
    known = {column.index for column in table.columns}
    empty = [Column(i, text, []) for i, text in enumerate(table.header) if text and i not in known]
    everything = table.columns + empty
    for found in (
        [column for column in everything if column.letter == wanted],
        [column for column in everything if name_key(column.header) == key],
        [c for c in everything if key in (c.letter.lower(), str(c.index + 1))],
    ):
        if found:
            column = found[0] if found[0].cells else column_at(found[0].index, table.header, rows)
            if not column.values:
                raise InputError(coded("tournament/empty-column", column=label(column)))
            return column
    headers = [column.header or column.letter for column in table.columns]
    raise InputError(unknown(coded("tournament/noun-column"), wanted, headers))


def label(column: Column) -> str:
    """How a message names a column."""
    return f"{column.letter} ({quote(column.header)})" if column.header else column.letter


def layout_of(table: Table, chosen: RosterLayout) -> RosterLayout:
    first = table.blocks[0] if table.blocks else {}
    return RosterLayout(
        sheet=table.sheet.name,
        header_row=table.header_row,
        columns={kind: first[kind].letter if kind in first else "" for kind in FIELDS},
        side_by_side=len(table.blocks) > 1 if table.names.best and table.names.best.twins else None,
        all_sections=chosen.all_sections if table.set_apart or table.sections.set_apart else None,
        skipped_rows=chosen.skipped_rows,
    )


def outline_of(sheets: list[Sheet], table: Table) -> RosterOutline:
    outline = RosterOutline(sheets=[sheet.name for sheet in sheets if sheet.rows])
    for number, row in islice(table.sheet.rows.items(), HEADER_ROWS):
        outline.rows.add(number=number, text=", ".join(filter(None, row))[:_EXCERPT_CHARS])
    for column in table.columns:
        header, example = column.header[:_EXCERPT_CHARS], column.values[0][:_EXCERPT_CHARS]
        outline.columns.add(letter=column.letter, header=header, example=example)
    return outline
