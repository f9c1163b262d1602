"""Finds the names in a list from a chat or an e-mail: numbered, bulleted, or all on one line."""

import re
from itertools import islice, pairwise
from typing import NamedTuple

from matchlog.tournament.rosters.header import MAX_WEIGHED_COLUMNS, width
from matchlog.tournament.rosters.shapes import EMAIL, NAME_SHAPES, Shape, shape
from matchlog.tournament.rosters.vocabulary import (
    heads_non_players,
    heads_players,
    is_free_place,
    meaning,
)
from matchlog.tournament.rosters.workbook import HEADER_ROWS, MAX_CELL_CHARS, Rows

_NUMBER = re.compile(
    r"[#(]?(\d{1,4})(?:\ufe0f?\u20e3|번\.?| ?[.):\]、–-](?!\d)|(?= |$))|[①-⑳🔟]"  # Or a keycap.
)
_BULLET = re.compile(r"[-*+–](?: \[[ xX]?\])?(?= |$)|-(?=[^\W\d])|[•·◦▪●○■□☐☑✅✔👉]\ufe0f?")
_TICKS = " ✅✔☑\ufe0f"


class NameList(NamedTuple):
    rows: Rows
    """The items without their marks, and the headings that say who plays."""
    remarks: Rows
    """The other lines."""


def as_list(rows: Rows) -> NameList | None:
    """None unless the rows are a list."""
    if len(rows) == 1:
        return _one_line([cell for row in rows.values() for cell in row if cell])
    lines = {number: line for number, row in rows.items() if (line := _line(row))}
    if len(lines) < len(rows) and _has_header(rows):
        return None
    items = _numbered(lines) or _bulleted(lines)
    if len(items) < 2 or len(items) <= len(rows) - len(lines):
        return None
    found, is_apart = NameList({}, {}), False
    players_from = next((number for number, line in lines.items() if heads_players(line)), 0)
    for number, row in rows.items():
        line = lines.get(number, "")
        if number in items:
            if name := _bare(items[number]):
                found.rows[number] = [name, *list(filter(None, row))[1:]]
        elif heads_non_players(line) and (found.rows or number < players_from):
            found.rows[number], is_apart = [line], True
        elif heads_players(line) and is_apart:
            found.rows[number], is_apart = [line], False
        else:
            found.remarks[number] = row
    return found if found.rows else None


def _line(row: list[str]) -> str:
    """A row's only cell, or the numbered name of one such as "1. Ana Reed, 1500"."""
    first, *rest = filter(None, row)
    named = rest and (item := re.fullmatch(r"\d+[.)] ?(.+)", first)) and shape(item[1])
    return first if not rest or named in (Shape.WORD, Shape.FULL_NAME) else ""


def _has_header(rows: Rows) -> bool:
    wide = (row for row in islice(rows.values(), HEADER_ROWS) if width(row) > 1)
    return any(meaning(cell).says_names for row in wide for cell in row[:MAX_WEIGHED_COLUMNS])


def _numbered(lines: dict[int, str]) -> dict[int, str]:
    """Most numbers must count up, which those of "50 Cent" and "21 Savage" do not."""
    marks = {number: mark for number, line in lines.items() if (mark := _NUMBER.match(line))}
    # A title may begin with a date.
    start = next((n for n, mark in islice(marks.items(), 3) if mark[1] in ("0", "1", "01")), 0)
    marks = {number: mark for number, mark in marks.items() if number >= start}
    counts = [int(mark[1]) for mark in marks.values() if mark[1]]
    steps = [after - before == 1 or after == 1 for before, after in pairwise(counts)]
    if 2 * sum(steps) < len(steps):
        return {}
    return {number: lines[number][mark.end() :] for number, mark in marks.items()}


def _bulleted(lines: dict[int, str]) -> dict[int, str]:
    marks = {number: mark for number, line in lines.items() if (mark := _BULLET.match(line))}
    plain_names = sum(shape(line) in NAME_SHAPES for n, line in lines.items() if n not in marks)
    if len(marks) <= plain_names:
        return {}
    return {number: lines[number][mark.end() :] for number, mark in marks.items()}


def _bare(item: str) -> str:
    """Without ticks or emphasis; empty for a place that nobody has taken."""
    name = re.sub(r"^(\*\*?)(.+)\1$", r"\2", item.strip(_TICKS))
    return name if name.strip("._-–…? ") and not is_free_place(name) else ""


def _one_line(cells: list[str]) -> NameList | None:
    if any(len(cell) >= MAX_CELL_CHARS for cell in cells):
        return None  # Its end was cut off.
    line = re.sub(f"<{EMAIL.pattern}>", "", ",".join(cells))
    parts = re.split(r"[,;、]|(?:^| )\d+[.)] ", line)
    names = [name for part in parts if (name := part.strip())]
    shapes = set(map(shape, names))
    alike = shapes <= NAME_SHAPES if len(names) > 3 else shapes in ({Shape.FULL_NAME}, {Shape.WORD})
    if len(names) < 3 or not alike or any(meaning(name).exact for name in names):
        return None
    return NameList({number: [name] for number, name in enumerate(names, 1)}, {})
