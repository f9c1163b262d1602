"""Finds the header: the row that is least like the rows below it."""

import re
from collections import Counter
from itertools import islice, zip_longest
from statistics import median_low

from matchlog.tournament.rosters.shapes import NAME_SHAPES, Shape, shape
from matchlog.tournament.rosters.vocabulary import meaning, stem
from matchlog.tournament.rosters.workbook import HEADER_ROWS, Rows

MAX_WEIGHED_COLUMNS = 256
"""Those further to the right are read only if they are chosen."""

_COMPARED_ROWS = 30
_LEAST_SCORE = 1
_SCORE_FOR_NAMES, _SCORE_FOR_MENTION = 6, 3
_FEWEST_DISTINCT = 5
"""A column with so many different values is no multiple choice."""
_TIME_OR_ADDRESS = re.compile(r"\d:\d\d|\w@\w")

_Row = tuple[str, ...]


def find_header(rows: Rows) -> int:
    """Its number, or 0 if there is none."""
    # A header that is repeated on each page would look like a stock answer.
    first_at: dict[_Row, int] = {}
    for number, row in islice(rows.items(), HEADER_ROWS + _COMPARED_ROWS):
        first_at.setdefault(tuple(row[:MAX_WEIGHED_COLUMNS]), number)
    sample, numbers = list(first_at), list(first_at.values())
    best, best_score = 0, _LEAST_SCORE - 0.1
    for index, cells in enumerate(sample[:HEADER_ROWS]):
        score = _score(cells, sample[index + 1 : index + 1 + _COMPARED_ROWS], sample[:index])
        if score > best_score:
            best, best_score = numbers[index], score
    return best


def width(row: list[str] | _Row) -> int:
    return len(row) - row.count("")


def _score(row: _Row, below: list[_Row], above: list[_Row]) -> float:
    if not below:
        return _LEAST_SCORE if not above and any(meaning(cell).exact for cell in row) else 0
    if width(row) <= width(below[0]) and _is_title(row, below[0]):
        return 0
    columns = [
        (cell, list(filter(None, column)))
        for cell, *column in zip_longest(row, *below, fillvalue="")
        if cell
    ]
    contrasts = [_contrast(cell, column) for cell, column in columns]
    # A header may have any number of cells like those below, such as the numbers of rounds.
    score = sum(one for one in contrasts if one > 0) + max(-2, sum(o for o in contrasts if o < 0))
    if above and width(above[-1]) >= width(row) > 1:
        score -= 1
    is_submitted = any(_TIME_OR_ADDRESS.search(cell) for cell in row)
    naming = [
        meaning(cell)
        for cell, column in columns
        if _heads_names(cell, column) and not (is_submitted and shape(cell) == Shape.ANSWER)
    ]
    if any(one.exact for one in naming):
        return score + _SCORE_FOR_NAMES
    if _numbers_its_columns(row) and not _numbers_its_columns(below[0]):
        return _SCORE_FOR_MENTION
    if 2 * width(row) <= median_low(map(width, below)):
        return 0
    if width(row) == 1:
        follows_names = any(shape(one[0]) in NAME_SHAPES for one in above)
        if not naming or follows_names or re.search(r"\d", "".join(row)):
            return 0
    has_data = any(shape(cell) == Shape.DATA for cell in row)
    return score + _SCORE_FOR_MENTION * (bool(naming) and not has_data)


def _numbers_its_columns(row: _Row) -> bool:
    """As "Group A, Group B" does."""
    stems = set(map(stem, cells := set(filter(None, row))))
    return len(cells) > 1 and len(stems) == 1 and all(stems) and shape(min(cells)) != Shape.DATA


def _is_title(row: _Row, following: _Row) -> bool:
    """Such as "Players", above "Name"."""
    return width(row) == 1 and any(meaning(cell).says_names for cell in following)


def _heads_names(cell: str, column: list[str]) -> bool:
    said = meaning(cell)
    if not said.heads_names or not column:
        return False
    if meaning(column[0]).says_names and column[0] != cell:
        return False  # The title of one of several lists.
    if said.exact and shape(cell) != Shape.ANSWER:
        return True
    # "Player" may be an answer, and "Player 1" above "Player 2" a player.
    if any(meaning(one).heads_names for one in column[:3]) and not said.exact:
        return False
    names = {one for one in column if shape(one) in NAME_SHAPES or one.isdecimal()}
    return column.count(cell) < 2 and 2 * len(names) >= min(len(column), _FEWEST_DISTINCT * 2)


def _contrast(cell: str, column: list[str]) -> float:
    """From -1, if the cell is one more of its column, to 1, if it must be the column's header."""
    own, shapes = shape(cell), Counter(map(shape, column))
    values = shapes.total() - shapes[Shape.BLANK]
    if own == Shape.BLANK:
        return 0
    if cell in column or (own == Shape.DATA and shapes[own]):
        return -1
    if own != Shape.ANSWER and meaning(cell).exact:
        return 1
    if not values or own == Shape.DATA:
        return 0
    if 2 * (shapes[Shape.DATA] + shapes[Shape.ANSWER]) > values:
        return 0 if own == Shape.ANSWER and shapes[own] else 1
    if cell.endswith(("?", "\uff1f")):
        return 0 if shapes[Shape.SENTENCE] else 1
    if shapes[Shape.FULL_NAME] >= 0.8 * values and own == Shape.FULL_NAME:
        return 0 if meaning(cell).field else -1
    is_odd = shapes[Shape.FULL_NAME] >= 0.8 * values or len(set(column)) <= 0.6 * len(column)
    return 0.5 * is_odd
