"""The warnings of a roster: all that was guessed, all that was left out, and all that looks odd."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.tournament.commands.registration import Registration
from matchlog.tournament.rosters.header import width
from matchlog.tournament.rosters.known import name_key
from matchlog.tournament.rosters.layout import Table, label
from matchlog.tournament.rosters.shapes import EMAIL, Shape, shape
from matchlog.tournament.rosters.vocabulary import NAME, OTHER, TEAM, meaning, says_not_playing
from matchlog.tournament.rosters.workbook import Sheet
from matchlog.v1.roster_pb2 import RosterLayout

Entered = list[tuple[int, Registration]]
"""Each player, with their row."""

_MOST_LISTED = 12
_MORE_THAN_A_NAME = re.compile(
    r"\S@\S+\.|\d[\d -]{6}\d"  # An address, or a telephone number.
    r"| [-–/&+] |: |[,;] ?\d|\+\d|\w ?\(.+\)"  # A note, or a second person.
    r"|^~.+~$|[❌❓]"  # Struck out.
    r"|^[{<]|[\xa1-\xb3\xb5\xb6\xb8\xb9\xbb-\xbe]"  # Markup, or the wrong encoding.
)


def about_layout(sheets: list[Sheet], table: Table, chosen: RosterLayout) -> Iterator[str]:
    others = [quote(sheet.name) for sheet in sheets if sheet.rows and sheet is not table.sheet]
    if others and not chosen.sheet:
        yield coded("tournament/sheet", name=quote(table.sheet.name), others=_some(others))
    names, column = table.names, table.blocks[0][NAME]
    if len(table.columns) == 1 and width(table.header) <= 1:
        if table.header_row and not column.meaning.exact and not chosen.header_row:
            yield coded(
                "tournament/header-guessed", row=table.header_row, text=quote(column.header)
            )
    elif names.best and not names.best.trusted and NAME not in chosen.columns:
        if table.header_row:
            yield coded("tournament/names-guessed", column=label(column))
        else:
            yield coded("tournament/no-header", column=column.letter)
    if names.passed_over:
        gappy = label(names.passed_over.column)
        yield coded("tournament/names-with-gaps", column=label(column), other=gappy)
    if names.rival:
        yield coded("tournament/other-names", column=label(names.rival.column))
    if len(table.blocks) > 1:
        letters = [block[NAME].letter for block in table.blocks]
        yield coded("tournament/side-by-side", columns=_some(letters))


def about_rows(table: Table, chosen: RosterLayout) -> Iterator[str]:
    sections = table.sections
    if sections.above_header:
        yield coded("tournament/above-header", rows=_some(sections.above_header))
    for number in sections.totals[:_MOST_LISTED]:
        yield coded("tournament/total-row", row=number)
    remarks = sorted(sections.remarks.items())
    for number, row in remarks[:_MOST_LISTED]:
        yield coded("tournament/remark", row=number, text=quote(" ".join(filter(None, row))))
    if more := [number for number, _ in remarks[_MOST_LISTED:]]:
        yield coded("tournament/more-remarks", rows=_some(more))
    if not chosen.all_sections:
        for heading, rows in islice(sections.set_apart.items(), _MOST_LISTED):
            yield coded("tournament/set-apart", heading=quote(heading), rows=_some(rows))
        for heading, column in islice(table.set_apart.items(), _MOST_LISTED):
            yield coded("tournament/column-apart", heading=quote(heading), column=column.letter)


def about_players(table: Table, entered: Entered) -> Iterator[str]:
    yield from _odd_names(table, entered)
    yield from _not_playing(table, {row for row, _ in entered})
    yield from _repeats(table, entered)
    if TEAM in table.blocks[0] and (rows := [row for row, player in entered if not player.team]):
        yield coded("tournament/no-team-given", rows=_some(rows))


def _odd_names(table: Table, entered: Entered) -> Iterator[str]:
    doubtful = set(table.sections.doubtful)

    def is_odd(row: int, name: str) -> bool:
        is_header = meaning(name).exact and meaning(name).field != OTHER
        is_unlike = shape(name) in (Shape.DATA, Shape.SENTENCE) or _MORE_THAN_A_NAME.search(name)
        return row in doubtful or is_header or bool(is_unlike)

    if odd := [(row, player.name) for row, player in entered if is_odd(row, player.name)]:
        rows = _some(dict.fromkeys(row for row, _ in odd))
        yield coded("tournament/odd-names", rows=rows, name=quote(odd[0][1]))


def _not_playing(table: Table, entered: set[int]) -> Iterator[str]:
    read = {column for block in table.blocks for column in block.values()}
    for column in table.columns:
        if column in read or (column.meaning.field == NAME and column.shape != Shape.ANSWER):
            continue
        answers = {text for text in set(column.values) if says_not_playing(text, column.header)}
        cells = zip(table.sections.players, column.cells, strict=True)
        if found := {row: text for row, text in cells if text in answers and row in entered}:
            said = _some(map(quote, dict.fromkeys(found.values())))
            yield coded(
                "tournament/not-playing", column=label(column), said=said, rows=_some(found)
            )


def _repeats(table: Table, entered: Entered) -> Iterator[str]:
    addresses: dict[int, str] = {}
    if len(table.blocks) == 1:
        mail = (column for column in table.columns if EMAIL.fullmatch(column.values[0]))
        if column := max(mail, key=lambda column: len(set(column.values)), default=None):
            addresses = dict(zip(table.sections.players, column.cells, strict=True))
    by_name, by_address = defaultdict(list), defaultdict(list)
    for row, name in ((row, player.name) for row, player in entered):
        by_name[name_key(name)].append((row, name))
        if "@" in (address := addresses.get(row, "")):
            by_address[address.casefold()].append((row, name))
    # More than a few who share an address were entered by one buyer.
    shared = [group for group in by_address.values() if 1 < len(group) <= 3]
    for group in shared:
        rows, names = [row for row, _ in group], dict.fromkeys(quote(name) for _, name in group)
        yield coded("tournament/same-address", rows=rows, names=list(names))
    for group in by_name.values():
        if len(group) > 1 and group not in shared:
            rows = [row for row, _ in group]
            yield coded("tournament/namesakes", name=quote(group[0][1]), rows=_some(rows))


def _some(items: Iterable[int | str]) -> list[int | str]:
    first = list(islice(items, _MOST_LISTED + 1))
    return [*first[:-1], "…"] if len(first) > _MOST_LISTED else first
