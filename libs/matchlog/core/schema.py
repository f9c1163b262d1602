"""Turns plain data from TOML or JSON into typed structs, with errors in a user's terms."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from matchlog.core.errors import InputError
from matchlog.core.text import check_known, printable
from matchlog.core.wording import coded

StructT = TypeVar("StructT", bound=msgspec.Struct)

_MESSAGE_CHARS = 200
_TYPE_NAMES = {
    "int": coded("type-int"),
    "float": coded("type-float"),
    "str": coded("type-str"),
    "bool": coded("type-bool"),
    "array": coded("type-array"),
    "object": coded("type-object"),
    "null": coded("type-null"),
}
# msgspec says what is wrong only in its message, so that is taken apart.
_EXPECTED = re.compile(r"Expected `(.+?)`(?:, got `(.+)`| of length (.+)| ([<>].+))")
_BAD_KEY = re.compile(r"Object (contains unknown|missing required) field `(.*)`", re.DOTALL)
_BAD_VALUE = re.compile(r"Invalid (?:enum )?value (.*)", re.DOTALL)


def convert(data: Mapping[str, Any], shape: type[StructT], what: str) -> StructT:
    """Checks `data` against `shape`. `what` is the noun for its keys, and may be a coded text."""
    for key in data:
        check_known(what, key, shape.__struct_encode_fields__)
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$.")
        message = _reword(printable(problem))
        if path := printable(path.rstrip("`")):
            message = coded("at-key", what=what, path=path, cause=message)
        too_long = len(message) > _MESSAGE_CHARS
        raise InputError(message[:_MESSAGE_CHARS] if too_long else message) from None


def lower_case(value: Any) -> Any:
    """Returns plain data with all of its text in lower case."""
    if isinstance(value, str):
        return value.lower()
    if isinstance(value, list):
        return [lower_case(item) for item in value]
    if isinstance(value, dict):
        return {key.lower(): lower_case(item) for key, item in value.items()}
    return value


def _reword(problem: str) -> str:
    if found := _BAD_KEY.fullmatch(problem):
        if found[1] == "missing required":
            return coded("missing-key", key=found[2])
        return coded("unknown-key", key=found[2])
    if found := _BAD_VALUE.fullmatch(problem):
        return coded("unknown-value", value=found[1])
    if not (found := _EXPECTED.fullmatch(problem)):
        return problem.replace("Expected", "expected").replace("`", "'")
    wanted, got, length, bound = _type_name(found[1]), *found.group(2, 3, 4)
    if got:
        return coded("wrong-type", type=wanted, got=_type_name(got))
    if length:
        return coded("wrong-length", type=wanted, size=length)
    return coded("out-of-bounds", type=wanted, bound=bound)


def _type_name(union: str) -> str:
    """Words for a type such as "int | str". That it may also be null goes unsaid."""
    first, _, rest = union.removesuffix(" | null").partition(" | ")
    name = _TYPE_NAMES.get(first) or f"'{first}'"
    return coded("either", one=name, other=_type_name(rest)) if rest else name
