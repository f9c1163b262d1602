"""Reads a workbook in a process of its own, which has little memory and little time.

A workbook's size says nothing of its cost. calamine allocates the whole rectangle around a sheet's
cells, and copies a shared string for each use. Each of its four formats has more such ways, and a
failed allocation aborts the process, so the system is left to enforce the limit.

The child runs this file as a script, so it must import nothing of matchlog's.
"""

import contextlib
import io
import os
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from itertools import islice

import msgspec
from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

Rows = dict[int, list[str]]
"""The rows that are not empty, by their number from 1."""

HEADER_ROWS = 50
"""How far down a header is looked for."""
MAX_CELL_CHARS = 256
"""A longer cell is cut. It is too long for any field of a roster either way."""

MAX_CELLS = 1_000_000
MAX_COLUMNS = 16_384  # As in Excel.

_MAX_ROWS = 100_000
# Enough for a sheet of two million cells, in a file that is large enough to hold them honestly.
_BASE_MEMORY_BYTES, _MEMORY_PER_BYTE = 160 << 20, 80
_MAX_CPU_SECONDS = 20
_MAX_ANSWER_BYTES = 8 << 20
_UNREADABLE, _TOO_LARGE = 3, 4
_RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


class Sheet(msgspec.Struct):
    rows: Rows
    whole: bool = True
    """If not, it is too large for a roster, and only the rows that may hold a header are kept."""
    name: str = "1"


class UnreadableWorkbook(Exception):
    pass


class WorkbookTooLarge(Exception):
    pass


def sheet_of(numbered: Iterable[tuple[int, list[str]]], name: str = "1") -> Sheet:
    """Keeps the rows that are not empty, and reads no further than the limits."""
    rows, cells = Rows(), 0
    for number, row in numbered:
        if any(row):
            rows[number], cells = row, cells + len(row)
        if len(rows) > _MAX_ROWS or cells > MAX_CELLS:
            return Sheet(dict(islice(rows.items(), HEADER_ROWS)), whole=False, name=name)
    return Sheet(rows, name=name)


def read_workbook(data: bytes) -> list[Sheet]:
    """Each visible sheet."""
    command = [sys.executable, "-P", __file__]
    child = subprocess.run(command, input=data, capture_output=True, check=False)
    if child.returncode == _UNREADABLE:
        raise UnreadableWorkbook(child.stdout.decode())
    if child.returncode == _TOO_LARGE or child.returncode < 0:
        raise WorkbookTooLarge
    if child.returncode:
        raise RuntimeError(f"the reader of workbooks failed: {child.stderr.decode()}")
    return msgspec.json.decode(child.stdout, type=list[Sheet])


def _sheets(data: bytes) -> list[Sheet]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return [
        sheet_of(_filled_rows(workbook.get_sheet_by_name(about.name)), _text(about.name))
        for about in workbook.sheets_metadata
        if about.visible == SheetVisibleEnum.Visible
    ]


def _filled_rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    for number, row in enumerate(sheet.iter_rows() if sheet.end else (), 1):
        if row.count("") < len(row):
            yield number, list(map(_text, row))


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return " ".join(str(cell).split())[:MAX_CELL_CHARS]


def _limit_this_process(memory_bytes: int) -> None:
    threading.Thread(
        target=_watch_memory, args=(_peak_bytes() + memory_bytes,), daemon=True
    ).start()
    for kind, most in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_CPU, _MAX_CPU_SECONDS),
        (resource.RLIMIT_DATA, memory_bytes),
    ):
        with contextlib.suppress(ValueError):  # It is lower already, or this is macOS.
            resource.setrlimit(kind, (most, most))


def _watch_memory(most_bytes: int) -> None:
    """For macOS, which does not enforce RLIMIT_DATA."""
    while _peak_bytes() < most_bytes:
        time.sleep(0.005)
    os._exit(_TOO_LARGE)


def _peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT_BYTES


def _main() -> int:
    data = sys.stdin.buffer.read()
    _limit_this_process(_BASE_MEMORY_BYTES + _MEMORY_PER_BYTE * len(data))
    try:
        answer = msgspec.json.encode(_sheets(data))
    except MemoryError:
        return _TOO_LARGE
    except BaseException as error:  # A panic in calamine is no Exception.
        sys.stdout.buffer.write(str(error)[:MAX_CELL_CHARS].encode())
        return _UNREADABLE
    if len(answer) > _MAX_ANSWER_BYTES:
        return _TOO_LARGE
    sys.stdout.buffer.write(answer)
    return 0


if __name__ == "__main__":
    sys.exit(_main())
