"""Reads a name, an id or a number as people type it and spreadsheets save it."""

import re
import unicodedata

from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.core.wording import coded

_NO_VALUE = frozenset(
    {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "none", "null", "unrated", "없음"}
)
_WRITTEN_FAMILY_FIRST = re.compile("[가-힣]+|[\u3040-\u9fff]+")


def has_value(cell: str) -> bool:
    return cell.casefold() not in _NO_VALUE


def full_name(given: str, family: str) -> str:
    if _WRITTEN_FAMILY_FIRST.fullmatch(family + given):
        return family + given
    return f"{given} {family}".strip()


def plain_id(text: str) -> str:
    """Undoes what spreadsheets do to an id: 1007.0, 1,007, 1.007E+03, ="1007"."""
    text = re.sub(r'^="(.*)"$', r"\1", text).removeprefix("'")
    if found := re.fullmatch(r"(\d)[.,](\d+)E\+?(\d\d?)", text, re.IGNORECASE):
        if len(found[2]) < int(found[3]):
            raise InputError(coded("tournament/lost-digits", text=quote(text)))
        text = f"{found[1]}{found[2][: int(found[3])]}.{found[2][int(found[3]) :]}0"
    if re.fullmatch(r"\d{1,3}(,\d{3})+", text):
        return text.replace(",", "")
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def read_number(text: str, kind: str) -> float:
    plain = re.sub(r"[ '’]", "", unicodedata.normalize("NFKC", text)).replace("\u2212", "-")
    grouped = re.fullmatch(r"([+-]?[1-9]\d{0,2})([.,])(\d{3})(?:(?!\2)[.,](\d+))?", plain)
    # A rating of 1,850 or 1.850 is in thousands; one of 25.125 or 25,125 is not.
    if grouped and (grouped[4] or len(grouped[1]) == 1):
        plain = f"{grouped[1]}{grouped[3]}.{grouped[4] or 0}"
    if not re.fullmatch(r"[+-]?\d{1,9}([.,]\d+)?(E[+-]?\d\d?)?", plain, re.IGNORECASE):
        if kind == "seed":
            raise InputError(coded("tournament/seed-not-number", text=quote(text)))
        raise InputError(coded("tournament/rating-not-number", text=quote(text)))
    return float(plain.replace(",", "."))
