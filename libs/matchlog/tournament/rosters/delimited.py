"""Splits text into rows and cells: CSV and its kin, a table drawn in text, or plain lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from matchlog.core.errors import InputError
from matchlog.core.text import lines_of
from matchlog.core.wording import coded
from matchlog.tournament.rosters.vocabulary import OTHER, meaning
from matchlog.tournament.rosters.workbook import HEADER_ROWS, MAX_CELL_CHARS, MAX_COLUMNS

_SAMPLED_LINES = 20_000
_SAMPLED_HEADERS = 256
_SEPARATORS = "\t;,|"
# A list of "Kim, Ana" has a space after each comma, which no program writes.
_SEPARATING_COMMA = re.compile(r",(?! )|, (\d|[^\s,@]++@|[^,\n]*+, )")
_TABLE_RULE = re.compile(r"^(?=.*--)(?=.*[|+])[-|+: ]++$", re.MULTILINE)
_ALIGNING_SPACES = re.compile(r"\S(   ++\S|  \d)")


def row_error(row: int, cause: str) -> InputError:
    return InputError(coded("tournament/in-row", row=row, cause=cause))


def split(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each row, with its number. The separator is guessed, from the header if there is one."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if hint := re.match(r'"?sep=(.)"?[\t;,]*(?=\n)', text, re.IGNORECASE):
        return _parse(text[hint.end() :], hint[1])
    sample = "".join(islice(filter(str.strip, lines_of(text)), _SAMPLED_LINES))
    if "|" in sample and _TABLE_RULE.search(sample):
        return _drawn_table(text)
    if mark := _separator_in_header(text) or _usual_separator(sample):
        return _parse(text, mark)
    if sample.count("\n", 0, -1) == 0 and sample.count(",") > 1:  # All the names on one line.
        return _parse(text, ",")
    if _in_most_lines(_ALIGNING_SPACES, sample):
        return _parse(re.sub("(?<=[^ \n])  +", "\t", text), "\t")
    lines = enumerate(map(str.strip, lines_of(text)), 1)
    return ((number, [_whole_line(line)]) for number, line in lines if line)


def _drawn_table(text: str) -> Iterator[tuple[int, list[str]]]:
    """Markdown's, or a database's. The text around it is no part of it."""
    for number, line in enumerate(lines_of(text), 1):
        if "|" in line and not _TABLE_RULE.match(line):
            cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"), maxsplit=MAX_COLUMNS)
            bare = (re.sub(r"^(\*\*|`)(.+)\1$", r"\2", cell.strip()) for cell in cells)
            yield number, [cell.replace("\\|", "|") for cell in bare]


def _separator_in_header(text: str) -> str | None:
    known, cells, mark = max(
        (
            (_known_headers(row), len(row), mark)
            for line in islice(lines_of(text), HEADER_ROWS)
            for mark in _SEPARATORS + ":"
            for _, row in _parse(line.rstrip("\n"), mark, strict=False)
        ),
        default=(0, 0, ""),
    )
    return mark if known > 1 or (known and cells > 1 and mark != ":") else None


def _known_headers(row: list[str]) -> int:
    """How many fields a row names outright; 0 if the players' names are not among them."""
    meanings = (meaning(cell[:MAX_CELL_CHARS]) for cell in row[:_SAMPLED_HEADERS] if cell)
    exact = [one for one in meanings if one.exact and one.field != OTHER]
    return len({one.field for one in exact}) if any(one.heads_names for one in exact) else 0


def _usual_separator(sample: str) -> str | None:
    """Of those that most lines have, the one that most often gives rows of one length."""
    unquoted = re.sub(r'"[^"]*"', "", sample)

    def evenness(mark: str) -> int:
        return max(Counter(line.count(mark) for line in lines_of(unquoted)).values())

    patterns = {mark: re.compile(re.escape(mark)) for mark in _SEPARATORS}
    patterns[","] = _SEPARATING_COMMA
    usual = [mark for mark, pattern in patterns.items() if _in_most_lines(pattern, unquoted)]
    return max(usual, key=evenness, default=None)


def _in_most_lines(pattern: re.Pattern[str], sample: str) -> bool:
    found = [bool(pattern.search(line)) for line in lines_of(sample)]
    return 2 * sum(found) > len(found)


def _whole_line(line: str) -> str:
    inner = line[1:-1]
    quoted = line == f'"{inner}"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if quoted else line


def _parse(text: str, separator: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each row, with its number."""
    number = 1
    unbalanced = strict and text.count('"') % 2
    try:
        for row in csv.reader(lines_of(text), delimiter=separator, skipinitialspace=True):
            if unbalanced and any("\n" in cell for cell in row):
                raise csv.Error(coded("tournament/open-quote"))
            if len(row) > MAX_COLUMNS:
                raise csv.Error(coded("tournament/wide-row", most=MAX_COLUMNS))
            yield number, row
            number += 1
    except (csv.Error, ValueError) as error:
        raise row_error(number, str(error)) from None
