"""Tells the players' rows from titles, totals, empty places and a waiting list."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from matchlog.tournament.rosters.header import width
from matchlog.tournament.rosters.shapes import NAME_SHAPES, Shape, shape, usual_shape
from matchlog.tournament.rosters.vocabulary import (
    has_title_word,
    heads_non_players,
    heads_players,
    is_total,
    meaning,
)
from matchlog.tournament.rosters.workbook import Rows

_RULE = re.compile(r"[-=_*~─━`]{3,}")
_DECORATED = re.compile(r"([-=*#~])\1+ .*|[\[<【].* .*[\]>】]")
_SAMPLED_ROWS = 200


@dataclass
class Sections:
    players: Rows = field(default_factory=dict)
    above_header: list[int] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)
    remarks: Rows = field(default_factory=dict)
    """Titles, headings and notes."""
    set_apart: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """The rows under each heading such as "Waiting list"."""
    doubtful: list[int] = field(default_factory=list)
    """Rows among `players` that stand where a title or a heading would."""


def divide(
    rows: Rows, header_row: int, header: list[str], all_sections: bool, is_list: bool
) -> Sections:
    """A list has had its titles and notes taken out already, and its gaps mean nothing."""
    found = Sections(above_header=[number for number in rows if number < header_row])
    body = {n: row for n, row in rows.items() if n > header_row and row != header}
    usual = _Usual.of(list(islice(body.values(), _SAMPLED_ROWS)))
    heading, titles = "", set(header)
    for number, row in body.items():
        first, at_top = next(filter(None, row)), not found.players
        alone, after_gap = width(row) == 1, not at_top and number - 1 not in rows
        if alone and _RULE.fullmatch(first):
            continue
        if is_total(first) and (header or not first.isalpha()):
            found.totals.append(number)
        elif (is_list or not at_top) and _may_be_heading(row, titles) and heads_non_players(first):
            heading = first
        elif alone and heading and heads_players(first):
            heading = ""
        elif (at_top and header and _continues_header(row)) or (
            alone and not is_list and _is_remark(first, usual, at_top or after_gap)
        ):
            found.remarks[number] = row
        else:
            if heading:
                found.set_apart[heading].append(number)
            if all_sections or not heading:
                found.players[number] = row
            if alone and not is_list and (after_gap or (at_top and not header)):
                is_set_off = at_top and number + 1 not in rows and number + 3 in rows
                if is_set_off or has_title_word(first) or usual.excludes(first):
                    found.doubtful.append(number)
    return found


class _Usual(NamedTuple):
    """What most rows are like."""

    is_wide: bool
    shape: Shape
    form: tuple[Shape, bool] | None
    """The shape of nearly every row's first cell, and whether it has a space."""

    @classmethod
    def of(cls, rows: list[list[str]]) -> "_Usual":
        firsts = [next(filter(None, row)) for row in rows]
        forms = Counter(map(_form, firsts)).most_common(1)
        form = next((one for one, n in forms if n >= max(2, 0.6 * len(rows))), None)
        return cls(bool(rows) and median_low(map(width, rows)) > 1, usual_shape(firsts), form)

    def excludes(self, only_cell: str) -> bool:
        return self.is_wide or self.form not in (None, _form(only_cell))


def _form(cell: str) -> tuple[Shape, bool]:
    return shape(cell), " " in cell


def _may_be_heading(row: list[str], titles: set[str]) -> bool:
    """Whether all but the row's first cell are empty, or repeat the header."""
    _, *rest = filter(None, row)
    return titles.issuperset(rest)


def _continues_header(row: list[str]) -> bool:
    """Whether it is the second row of a header that has two, or Qualtrics's row of ids."""
    if row[0].startswith('{"ImportId"'):
        return True
    cells = [cell for cell in row if cell and shape(cell) != Shape.ANSWER]
    naming = any(meaning(cell).says_names for cell in cells)
    return naming and all(shape(cell) != Shape.DATA for cell in cells)


def _is_remark(text: str, usual: _Usual, stands_apart: bool) -> bool:
    """Of a row's only cell. What may be a mistyped name is left for the reader to refuse."""
    if usual.shape == Shape.SENTENCE:
        return False
    if text.endswith(":") or (_DECORATED.fullmatch(text) and usual.shape != Shape.HANDLE):
        return True
    if " " not in text or not (stands_apart or usual.is_wide):
        return False
    is_dated = shape(text) == Shape.DATA and usual.shape in NAME_SHAPES
    return shape(text) == Shape.SENTENCE or is_dated or heads_players(text)
