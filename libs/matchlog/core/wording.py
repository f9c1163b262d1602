"""English text that also carries a code and values, so that a page can show it in any language.

The pages find the other languages' words by the code, in their catalogues. A code is never read
to make a decision, and is never stored.
"""

from string import Formatter
from typing import Any


class CodedText(str):
    """Made by `coded`. It is the English text wherever a string is expected."""

    code: str
    values: dict[str, Any]

    def __str__(self) -> "CodedText":
        return self  # So that `str(error)` keeps the code of an error's message.


class _ListFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        if isinstance(value, list):
            return (format_spec or ", ").join(map(str, value))
        return format(value, format_spec)


def coded(code: str, english: str, /, **values: Any) -> CodedText:
    """`english` is a `str.format` template over the values.

    A value is a number, a string, another coded text, or a list of those. A list's format is its
    separator, as in `{names: and }`, and is a comma by default.
    """
    text = CodedText(_ListFormatter().vformat(english, (), values))
    text.code, text.values = code, values
    return text


def as_data(value: Any) -> Any:
    """A value as JSON data, in which each coded text is an object of code, values and English."""
    if isinstance(value, CodedText):
        values = {name: as_data(one) for name, one in value.values.items()}
        return {"code": value.code, "values": values, "english": value[:]}
    return [as_data(one) for one in value] if isinstance(value, list) else value


def from_data(data: Any) -> Any:
    """The reverse of `as_data`."""
    if isinstance(data, dict):
        text = CodedText(data["english"])
        text.code = data["code"]
        text.values = {name: from_data(one) for name, one in data["values"].items()}
        return text
    return [from_data(one) for one in data] if isinstance(data, list) else data
