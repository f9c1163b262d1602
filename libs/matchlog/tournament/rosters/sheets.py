"""Turns a file's bytes into rows of text, whatever program saved it."""

import codecs
import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from matchlog.core.errors import InputError
from matchlog.core.wording import coded

Rows = list[list[str]]

MAX_BYTES = 4 << 20
HEADER_ROWS = 50
"""How far down a header is looked for."""
_MAX_UNPACKED_BYTES = 64 << 20
_MAX_CELLS = 2_000_000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEPARATORS = "\t;,|"
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
    (codecs.BOM_UTF8, "UTF-8"),
)
_KOREAN_WORD = re.compile(r"[가-힣]{2}|(?<![A-Za-z])[가-힣](?![A-Za-z])")
_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))


def read_sheets(data: bytes, known_headers: Callable[[list[str]], int]) -> tuple[list[Rows], str]:
    """Returns each visible sheet, empty rows included, and a description of the file's type."""
    if len(data) > MAX_BYTES:
        raise InputError(coded("tournament/large-roster", most=MAX_BYTES >> 20))
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return _read_workbook(data), coded("tournament/source-spreadsheet")
    text, encoding = _decode(data)
    return [_split(text, known_headers)], coded("tournament/source-text", encoding=encoding)


def row_error(row: int, cause: str) -> InputError:
    return InputError(coded("tournament/in-row", row=row, cause=cause))


def _tidy(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return " ".join(unicodedata.normalize("NFC", str(cell).translate(_UNSEEN)).split())


def _read_workbook(data: bytes) -> list[Rows]:
    try:
        if data.startswith(_ZIP):
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            _check_size(sum(part.file_size for part in parts), _MAX_UNPACKED_BYTES)
        workbook, sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)), []
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(about.name)
            last_row, last_column = sheet.end or (0, 0)
            _check_size(last_row * last_column, _MAX_CELLS)
            rows = sheet.to_python(skip_empty_area=False)
            sheets.append([[_tidy(cell) for cell in row] for row in rows])
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(coded("tournament/bad-spreadsheet", cause=str(error))) from None
    return sheets


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(coded("tournament/large-spreadsheet"))


def _decode(data: bytes) -> tuple[str, str]:
    marked = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if not marked and b"\0" in data:
        marked = "UTF-16-LE" if data[1::2].count(0) > data[::2].count(0) else "UTF-16-BE"
    try:
        return data.decode(marked or "UTF-8"), marked or "UTF-8"
    except UnicodeDecodeError as error:
        if not marked and (guess := _decode_legacy(data)):
            return guess
        row = data.count(b"\n", 0, error.start) + 1
        raise InputError(coded("tournament/bad-encoding", row=row)) from None


def _decode_legacy(data: bytes) -> tuple[str, str] | None:
    """Tells CP949 from Windows-1252, whose accents decode as rare syllables next to letters."""
    korean, western = _try_decode(data, "cp949"), _try_decode(data, "cp1252")
    if korean:
        runs = re.findall(r"[^\x00-\x7f]+", korean)
        common = [run for run in runs if len(run.encode("euc-kr", "replace")) == 2 * len(run)]
        if not western or (common and _KOREAN_WORD.search(korean)):
            return korean, "CP949"
    # UTF-8 with one damaged byte would read as Windows-1252, with every other accent garbled.
    if western and not re.search(rb"[\xc2-\xc5][\x80-\xbf]|[\xea-\xed][\x80-\xbf]{2}", data):
        return western, "Windows-1252"
    return None


def _try_decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return ""


def _split(text: str, known_headers: Callable[[list[str]], int]) -> Rows:
    """Guesses the separator, from the header if there is one. A comma may be part of a name."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).rstrip("\x1a")
    if hint := re.match(r'"?sep=(.)"?[\t;,]*(?=\n)', text, re.IGNORECASE):
        return _parse(text[hint.end() :], hint[1])
    lines = text.split("\n")
    known, cells, mark = max(
        (known_headers(row), len(row), mark)
        for line in lines[:HEADER_ROWS]
        for mark in _SEPARATORS + ":"
        for row in _parse(line, mark, strict=False) or [[]]
    )
    if known > 1 or (known and cells > 1 and mark != ":"):
        return _parse(text, mark)
    filled = [_unquoted(line) for line in lines if line.strip()]
    for mark in _SEPARATORS:
        # A list of "Kim, Ana" has a space after each comma, which no program writes.
        pattern = ",(?! )" if mark == "," else re.escape(mark)
        if 2 * sum(bool(re.search(pattern, line)) for line in filled) > len(filled):
            return _parse(text, mark)
    return [[_tidy(_whole_line(line.strip()))] for line in lines]


def _unquoted(line: str) -> str:
    return re.sub(r'"[^"]*"', "", line)


def _whole_line(line: str) -> str:
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', line)
    return quoted[1].replace('""', '"') if quoted else line


def _parse(text: str, separator: str, strict: bool = True) -> Rows:
    rows: Rows = []
    unbalanced = strict and text.count('"') % 2
    try:
        for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True):
            if unbalanced and any("\n" in cell for cell in row):
                raise csv.Error(coded("tournament/open-quote"))
            rows.append([_tidy(cell) for cell in row])
    except (csv.Error, ValueError) as error:
        raise row_error(len(rows) + 1, str(error)) from None
    return rows
