"""A sheet's columns, and which of them hold the details that go with each name."""

from bisect import bisect
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.tournament.rosters.header import MAX_WEIGHED_COLUMNS
from matchlog.tournament.rosters.shapes import NAME_SHAPES, Shape, usual_shape
from matchlog.tournament.rosters.values import has_value, read_number
from matchlog.tournament.rosters.vocabulary import (
    FAMILY_NAME,
    ID,
    INFIX,
    NAME,
    RATING,
    SEED,
    TEAM,
    Meaning,
    meaning,
    stem,
)
from matchlog.tournament.rosters.workbook import MAX_CELLS

T = TypeVar("T")

_SAMPLED_CELLS = 200


@dataclass(eq=False)
class Column:
    index: int
    header: str
    cells: list[str]
    """One for each row that may be a player's."""

    @property
    def letter(self) -> str:
        letters, number = "", self.index + 1
        while number:
            number, last = divmod(number - 1, 26)
            letters = chr(ord("A") + last) + letters
        return letters

    @cached_property
    def meaning(self) -> Meaning:
        return meaning(self.header)

    @cached_property
    def stem(self) -> str:
        return stem(self.header)

    @cached_property
    def values(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def sample(self) -> list[str]:
        return spread(self.values)

    @cached_property
    def shape(self) -> Shape:
        return usual_shape(self.sample)


Block = dict[str, Column]
"""The column of each field of one list of players. A sheet may have several, side by side."""


def columns_of(header: list[str], rows: list[list[str]]) -> list[Column]:
    """The first that are not empty."""
    filled = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    del filled[MAX_WEIGHED_COLUMNS:]
    if len(filled) * len(rows) > 2 * MAX_CELLS:  # One long row widens all the short ones.
        raise InputError(coded("tournament/long-roster"))
    return [column_at(index, header, rows) for index in filled]


def column_at(index: int, header: list[str], rows: list[list[str]]) -> Column:
    title, *cells = (row[index] if index < len(row) else "" for row in (header, *rows))
    return Column(index, title, cells)


def spread(cells: list[T]) -> list[T]:
    """A sample from the first row to the last."""
    return cells[:: 1 + len(cells) // _SAMPLED_CELLS]


def best_for(part: str, columns: list[Column]) -> Column | None:
    found = (c for c in columns if c.meaning.field == part and c.shape in NAME_SHAPES)
    return max(found, key=lambda column: (len(column.values), column.meaning.weight), default=None)


def choose_details(columns: list[Column], teams: bool) -> Block:
    """The id, and the team or the seeding. Numbers look alike, so only a header tells these."""
    block = {}
    for kind in (ID, TEAM) if teams else (ID, SEED, RATING):
        found = [column for column in columns if column.meaning.field == kind and _fits(column)]
        if found and not (kind == RATING and SEED in block):
            block[kind] = max(found, key=lambda column: column.meaning.weight)
    return block


def _fits(column: Column) -> bool:
    """A header that only mentions a field, as a question may, needs the right contents too."""
    values = list(filter(has_value, column.sample))
    if not values or column.meaning.exact:
        return bool(values)
    if column.meaning.field == TEAM:
        return column.shape in NAME_SHAPES and len(set(column.values)) < len(column.values)
    try:
        return column.meaning.field == RATING and max(read_number(v, RATING) for v in values) > 100
    except InputError:
        return False


def blocks_of(first: Block, twins: list[Column], columns: list[Column]) -> list[Block]:
    """Each list's columns. A twin has its own where their headers repeat, or shares the team's."""
    blocks = [dict(first)]
    if FAMILY_NAME in first and (infix := best_for(INFIX, columns)):
        blocks[0][INFIX] = infix
    starts = [column.index for column in (first[NAME], *twins)]
    for number, twin in enumerate(twins, 1):
        block = {NAME: twin}
        for kind, column in first.items():
            repeats = [c for c in columns if c is not column and c.stem == column.stem]
            # It is on the same side of its names as the first list's is.
            side = number + (column.index > starts[0])
            own = [c for c in repeats if bisect(starts, c.index) == side]
            if kind != NAME and own:
                block[kind] = own[0]
            elif kind == TEAM and not repeats and twin.header != first[NAME].header:
                block[kind] = column
        blocks.append(block)
    return blocks
