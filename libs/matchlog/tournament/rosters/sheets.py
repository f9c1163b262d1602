"""Turns a file's bytes into rows of text, whatever program saved it."""

import re
import unicodedata
from collections.abc import Iterable

from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.tournament.rosters import delimited, markup
from matchlog.tournament.rosters.encodings import decode
from matchlog.tournament.rosters.workbook import (
    MAX_CELL_CHARS,
    Sheet,
    UnreadableWorkbook,
    WorkbookTooLarge,
    read_workbook,
    sheet_of,
)

MAX_BYTES = 4 << 20
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    "PDF": rb"%PDF-",
    "RTF": rb"\{\\rtf",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "vCard": rb"BEGIN:VCARD",
    "MHTML": rb"MIME-Version:",
    "JSON": rb'\s*+(\[\s*+["{]|\{\s*+")',
}
_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))


def read_sheets(data: bytes) -> tuple[list[Sheet], str]:
    """Returns each visible sheet, and a description of the file's type."""
    if len(data) > MAX_BYTES:
        raise InputError(coded("tournament/large-roster", most=MAX_BYTES >> 20))
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return _read_workbook(data), coded("tournament/source-spreadsheet")
    for name, start in _OTHER_FORMATS.items():
        if re.match(start, data):
            raise InputError(coded("tournament/roster-format", format=name))
    text, encoding = decode(data)
    if markup.is_markup(text):
        tables = enumerate(markup.read_tables(text), 1)
        sheets = [_tidied(enumerate(rows, 1), name or str(n)) for n, (name, rows) in tables]
        return sheets, coded("tournament/source-markup")
    return [_tidied(delimited.split(text))], coded("tournament/source-text", encoding=encoding)


def _tidy(cell: str) -> str:
    if not cell:
        return cell
    # It is cut first, because normalizing takes quadratic time in a run of combining marks.
    text = " ".join(cell.translate(_UNSEEN).split(maxsplit=MAX_CELL_CHARS))[:MAX_CELL_CHARS]
    return unicodedata.normalize("NFC", text)


def _tidied(numbered: Iterable[tuple[int, list[str]]], name: str = "1") -> Sheet:
    rows = ((number, list(map(_tidy, row))) for number, row in numbered if any(row))
    return sheet_of(rows, _tidy(name))


def _read_workbook(data: bytes) -> list[Sheet]:
    try:
        sheets = read_workbook(data)
    except UnreadableWorkbook as error:
        raise InputError(coded("tournament/bad-spreadsheet", cause=str(error))) from None
    except WorkbookTooLarge:
        raise InputError(coded("tournament/large-spreadsheet")) from None
    return [Sheet(_tidied(one.rows.items()).rows, one.whole, _tidy(one.name)) for one in sheets]
