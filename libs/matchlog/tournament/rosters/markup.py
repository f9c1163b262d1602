"""Reads the tables of HTML, and of Excel 2003's XML. Many sites save either as ".xls"."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.tournament.rosters.workbook import MAX_CELL_CHARS, MAX_CELLS, MAX_COLUMNS

_START = re.compile(
    r"\ufeff?\s*+<(!doctype|!--|\?xml|(html|head|body|meta|style|table|div)[\s>])", re.IGNORECASE
)
_ROWS, _CELLS = {"tr", "row"}, {"td", "th", "cell"}
_BREAKS, _UNSHOWN = {"br", "p", "div"}, {"script", "style", "comment"}
_MAX_TABLES = 1000


def is_markup(text: str) -> bool:
    return bool(_START.match(text))


def read_tables(text: str) -> list[tuple[str, list[list[str]]]]:
    """Each table's name, if it has one, and its rows."""
    parser = _TableParser()
    try:
        # It is never closed, which takes quadratic time in a run of unfinished tags.
        parser.feed(text)
    except AssertionError:  # How the parser refuses a declaration.
        parser.tables.clear()
    if not parser.tables:
        raise InputError(coded("tournament/no-table"))
    return [(t.name, [list(map("".join, row)) for row in t.rows]) for t in parser.tables]


@dataclass
class _Table:
    name: str
    rows: list[list[list[str]]] = field(default_factory=list)
    """A cell is the pieces of its text."""
    cell: list[str] | None = None
    """The one that is open."""
    spans: dict[int, tuple[int, list[str]]] = field(default_factory=dict)
    """By column, the last row of a cell that spans several, and that cell."""


class _TableParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self._open: list[_Table] = []
        self._sheet_name = ""
        self._shown = True
        self._size = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag, details = _local(tag), {_local(name): value or "" for name, value in attrs}
        if tag in _UNSHOWN:
            self._shown = False
        elif tag in _BREAKS:
            self.handle_data(" ")
        elif tag == "worksheet":
            self._sheet_name = details.get("name", "")
        elif tag == "table":
            self._grow(MAX_CELLS // _MAX_TABLES)
            self._open.append(_Table(self._sheet_name))
            self.tables.append(self._open[-1])
        elif self._open and tag in _ROWS:
            self._open[-1].rows.append([])
        elif self._open and tag in _CELLS and self._open[-1].rows:
            self._add_cell(self._open[-1], details)

    def handle_endtag(self, tag: str) -> None:
        tag = _local(tag)
        if tag in _UNSHOWN:
            self._shown = True
        elif self._open and tag == "table":
            self._open.pop()
        elif self._open and tag in _CELLS:
            self._open[-1].cell = None

    def handle_data(self, data: str) -> None:
        cell = self._open[-1].cell if self._shown and self._open else None
        # A cell is cut here, since one that spans rows is repeated in each.
        if cell is not None and sum(map(len, cell)) < MAX_CELL_CHARS:
            cell.append(re.sub(r"\s+", " ", data)[:MAX_CELL_CHARS])

    def _add_cell(self, table: _Table, details: dict[str, str]) -> None:
        def count(name: str) -> int:
            found = re.fullmatch(r"[0-9]{1,9}", details.get(name, ""))
            return min(int(found[0]), MAX_COLUMNS) if found else 0

        row, number = table.rows[-1], len(table.rows)
        before = len(row)
        while (span := table.spans.get(len(row))) and span[0] >= number:
            row.append(span[1])
        row += [[]] * (count("index") - 1 - len(row))
        table.cell = []
        table.spans[len(row)] = number + count("rowspan") - 1, table.cell
        row += [table.cell, *[[]] * max(count("colspan") - 1, count("mergeacross"))]
        self._grow(len(row) - before)

    def _grow(self, cells: int) -> None:
        self._size += cells
        if self._size > MAX_CELLS:
            raise InputError(coded("tournament/long-roster"))


def _local(name: str) -> str:
    return name.rpartition(":")[2]
