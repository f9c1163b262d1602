"""A script, once it has been read, and how to write one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
import tomli_w

from matchlog.core.game import Table

RESIGN = "resign"
"""The one action that every game has."""


@dataclass(frozen=True, slots=True)
class Line:
    """One step: a seat's action or, with no seat, a wait."""

    time_ms: int
    seat: int | None = None
    action: str = ""

    def __str__(self) -> str:
        step = "wait" if self.seat is None else f"{self.seat}: {self.action}"
        return f"@{self.time_ms} {step}"


@dataclass(frozen=True, slots=True)
class Script:
    table: Table[Any]
    deal: bytes
    lines: Sequence[Line]
    setup: Mapping[str, Any] = field(default_factory=dict)

    def to_toml(self) -> str:
        """The script as a file that needs no other: boards and tiles are written into it."""
        options = msgspec.json.decode(msgspec.json.encode(self.table.options))
        document = {
            "game": self.table.game.name,
            "players": self.table.players,
            "rules_version": self.table.rules_version,
            "seed": self.deal.hex(),
            "actions": "".join(f"{line}\n" for line in self.lines),
            "options": {key: value for key, value in options.items() if value is not None},
            "setup": dict(self.setup),
        }
        filled = {key: value for key, value in document.items() if value != {}}
        return tomli_w.dumps(filled, multiline_strings=True)
