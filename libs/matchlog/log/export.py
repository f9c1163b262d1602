"""The exported file: a header, one line for each entry, and a signed trailer.

It is read strictly. Apart from line ends there is one way to write each log, so any other change
to a file shows. Each line repeats its entry's index and hash, so that damage is pinned on the entry
that has it rather than on the next.
"""

import base64
import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass

from matchlog.core.errors import InputError
from matchlog.log.record import BrokenLog
from matchlog.log.signing import sha256
from matchlog.v1.log_pb2 import Signed

HEADER = b"matchlog export 1"
TOURNAMENT_HEADER = b"matchlog tournament 1"
SUFFIX = ".matchlog"
MAX_EXPORT_BYTES = 64 << 20

_TRAILER = b"signed"
_ENTRY_LINE = re.compile(rb"(0|[1-9][0-9]{0,9}) ([0-9a-f]{64}) (\S+)")
_TRAILER_LINE = re.compile(_TRAILER + rb" ([0-9a-f]{64}) ([0-9a-f]{128}) (\S+)")


class CutOff(BrokenLog):
    """A file that ends before its trailer does."""

    def __init__(self, index: int | None, problem: str, entries: Sequence[bytes]) -> None:
        whole = f"it is whole up to entry {len(entries) - 1}" if entries else "no entry is whole"
        super().__init__(index, f"{problem}; {whole}")
        self.entries = entries


@dataclass(frozen=True, slots=True)
class Export:
    """A file's contents. Only an audit says whether they are a sound match."""

    entries: Sequence[bytes]
    trailer: Signed

    def to_bytes(self, header: bytes = HEADER) -> bytes:
        lines = [header, *(_entry_line(index, data) for index, data in enumerate(self.entries))]
        trailer = self.trailer
        key, signature = trailer.public_key.hex().encode(), trailer.signature.hex().encode()
        lines.append(b" ".join([_TRAILER, key, signature, base64.b64encode(trailer.body)]))
        return b"\n".join(lines) + b"\n"


def parse_export(data: bytes, header: bytes = HEADER) -> Export:
    """Raises BrokenLog, naming the first entry that is damaged, missing or out of place."""
    check_size(data)
    first, *lines = data.rstrip(b"\r\n").splitlines() or [b""]
    if first == TOURNAMENT_HEADER != header:
        raise InputError("this is a tournament's export, which only `matchlog audit` reads")
    if first != header:
        raise BrokenLog(None, _wrong_header(first, header))
    entries: list[bytes] = []
    for line in lines:
        if line.startswith(_TRAILER):
            trailer = _read_trailer(line, entries)
            if len(lines) > len(entries) + 1:
                raise BrokenLog(len(entries), "a line follows the trailer")
            return Export(entries, trailer)
        entries.append(_read_entry(line, entries, last=len(entries) + 1 == len(lines)))
    raise CutOff(len(entries), "the file is cut off before it, with no signed trailer", entries)


def check_size(data: bytes) -> None:
    if len(data) > MAX_EXPORT_BYTES:
        raise InputError(f"an export is at most {MAX_EXPORT_BYTES >> 20} MiB")


def _wrong_header(first: bytes, header: bytes) -> str:
    if first.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "an editor has added a byte order mark; an export must stay as it was written"
    expected = header.decode()
    return f"line 1 is not '{expected}': this is no export, a damaged one, or of a newer format"


def _entry_line(index: int, data: bytes) -> bytes:
    return b"%d %s %s" % (index, sha256(data).hex().encode(), base64.b64encode(data))


def _read_entry(line: bytes, before: Sequence[bytes], *, last: bool) -> bytes:
    index, found = len(before), _ENTRY_LINE.fullmatch(line)
    data = _from_base64(found[3]) if found else None
    if not found or data is None or sha256(data).hex().encode() != found[2]:
        if last:
            raise CutOff(index, f"the file is cut off or damaged on line {index + 2}", before)
        raise BrokenLog(index, f"the entry is damaged on line {index + 2}")
    if int(found[1]) != index:
        raise BrokenLog(
            index, f"it is missing or moved: line {index + 2} has entry {int(found[1])}"
        )
    return data


def _read_trailer(line: bytes, entries: Sequence[bytes]) -> Signed:
    found = _TRAILER_LINE.fullmatch(line)
    body = _from_base64(found[3]) if found else None
    if not found or body is None:
        raise CutOff(None, "the trailer is cut off or damaged", entries)
    key, signature = (bytes.fromhex(found[group].decode()) for group in (1, 2))
    return Signed(body=body, public_key=key, signature=signature)


def _from_base64(text: bytes) -> bytes | None:
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        return None
    # The last character has spare bits, so several spellings decode alike.
    return data if base64.b64encode(data) == text else None
