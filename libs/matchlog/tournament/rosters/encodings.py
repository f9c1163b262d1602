"""Turns a text file's bytes into text."""

import codecs
import re

from matchlog.core.errors import InputError
from matchlog.core.wording import coded

_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
    (codecs.BOM_UTF8, "UTF-8"),
)
_KOREAN_WORD = re.compile(r"[가-힣]{2}|(?<![A-Za-z])[가-힣](?![A-Za-z])")
_SYLLABLE_BY_HANJA = re.compile("[가-힣][\u4e00-\u9fff]|[\u4e00-\u9fff][가-힣]")
_SAMPLED_CHARS = 10_000
# UTF-8 with one damaged byte would read as Windows-1252, with every other accent garbled.
_PARTLY_UTF8 = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|[\xea-\xed][\x80-\xbf]{2}")
# No western word has so many accents in a row, but Cyrillic or Greek read as Windows-1252 does.
_OTHER_ALPHABET = re.compile("[\xc0-\xff]{5}")


def decode(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    marked = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if not marked and _is_utf16(data):
        marked = "UTF-16-LE" if data[1::2].count(0) > data[::2].count(0) else "UTF-16-BE"
    try:
        return data.decode(marked or "UTF-8"), marked or "UTF-8"
    except UnicodeDecodeError as error:
        if not marked and (guess := _decode_legacy(data)):
            return guess
        row = data.count(b"\n", 0, error.start) + 1
        raise InputError(coded("tournament/bad-encoding", row=row)) from None


def _is_utf16(data: bytes) -> bool:
    """It has a zero byte in each line end at least. A stray one in other text is no such sign."""
    zeros = data.count(0)
    return zeros > 0 and (zeros >= data.count(b"\n") or not _try_decode(data, "UTF-8"))


def _decode_legacy(data: bytes) -> tuple[str, str] | None:
    """Tells CP949 from Windows-1252, whose accents decode as rare syllables next to letters."""
    korean, western = _try_decode(data, "cp949"), _try_decode(data, "cp1252")
    runs = re.findall(r"[^\x00-\x7f]+", korean)
    if korean and not _is_garbled(runs):
        common = any(len(run.encode("euc-kr", "replace")) == 2 * len(run) for run in runs)
        if not western or (common and _KOREAN_WORD.search(korean)):
            return korean, "CP949"
    if western and not _OTHER_ALPHABET.search(western) and not _PARTLY_UTF8.search(data):
        return western, "Windows-1252"
    return None


def _is_garbled(runs: list[str]) -> bool:
    """Japanese and Chinese decode as CP949 too: as rare syllables, or ones mixed with hanja."""
    letters = "".join(runs)
    rare = sum(len(letter.encode("euc-kr", "replace")) != 2 for letter in letters[:_SAMPLED_CHARS])
    mixed = sum(bool(_SYLLABLE_BY_HANJA.search(run)) for run in runs)
    return 2 * rare > min(len(letters), _SAMPLED_CHARS) or 4 * mixed > len(runs)


def _try_decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return ""
