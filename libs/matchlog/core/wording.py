"""English text that also carries a code and values, so that a page can show it in any language.

Each language has a catalogue of templates by code. The server fills in the English one, and the
pages fill in the others. A code is never read to make a decision, and is never stored.
"""

import json
from pathlib import Path
from typing import Any

LOCALES = Path(__file__).parents[1] / "locales"


class CodedText(str):
    """Made by `coded`. It is the English text wherever a string is expected."""

    code: str
    values: dict[str, Any]

    def __str__(self) -> "CodedText":
        return self  # So that `str(error)` keeps the code of an error's message.


class _Joined(list[Any]):
    def __format__(self, separator: str) -> str:
        return (separator or ", ").join(map(str, self))


def read_templates(catalogue: Path) -> dict[str, str]:
    """Reads one file, or a folder that has a file for each subject."""
    files = sorted(catalogue.glob("*.json")) if catalogue.is_dir() else [catalogue]
    return {code: text for file in files for code, text in json.loads(file.read_bytes()).items()}


class Catalogue:
    def __init__(self, english: Path) -> None:
        self._templates = read_templates(english)

    def coded(self, code: str, /, **values: Any) -> CodedText:
        """A value is a number, a string, another coded text, or a list of those.

        Templates are for `str.format`. A list's format is its separator, as in `{names: and }`, and
        is a comma by default.
        """
        shown = {
            name: _Joined(one) if isinstance(one, list) else one for name, one in values.items()
        }
        text = CodedText(self._templates[code].format_map(shown))
        text.code, text.values = code, values
        return text


coded = Catalogue(LOCALES / "en").coded


def as_data(value: Any) -> Any:
    """A value as JSON data, in which each coded text is an object of code, values and English."""
    if isinstance(value, CodedText):
        values = {name: as_data(one) for name, one in value.values.items()}
        return {"code": value.code, "values": values, "english": value[:]}
    return [as_data(one) for one in value] if isinstance(value, list) else value


def as_json(value: Any) -> str:
    return json.dumps(as_data(value), ensure_ascii=False)


def from_data(data: Any) -> Any:
    """The reverse of `as_data`."""
    if isinstance(data, dict):
        text = CodedText(data["english"])
        text.code = data["code"]
        text.values = {name: from_data(one) for name, one in data["values"].items()}
        return text
    return [from_data(one) for one in data] if isinstance(data, list) else data
