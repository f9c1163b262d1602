"""Reads what a tournament command's arguments stand for: settings, a roster, a player, a match."""

import json
import unicodedata
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from matchlog.core.catalog import find_game, parse_options
from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.tournament.reports.schema import Entrant, Report, TableReport
from matchlog.tournament.settings import Settings, settle
from matchlog_services.cli.files import check_writable
from matchlog_services.cli.inputs import read_options

# For each setting, those whose defaults depend on it, and so are reset when it changes.
_DEFAULTS_OF = {
    "game": ("options_json", "rules_version", "format", "table_size", "points_by_place"),
    "format": ("tie_breaks",),
    "table_size": ("points_by_place",),
}

# What a player or a team may be called, in the order in which each is tried.
_NAMINGS: tuple[Callable[[Entrant], str], ...] = (
    lambda one: one.id,
    lambda one: one.label,
    lambda one: one.name,
    lambda one: f"{one.name} (#{one.id[1:]})",
    lambda one: f"{one.name} ({one.external_id})",
    lambda one: one.external_id,
)


def read_settings(arguments: Namespace, old: Settings | None = None) -> Settings:
    """Reads the flags, which have their settings' names. The others keep their values in `old`."""
    flags = {
        field.name: getattr(arguments, field.name, None) for field in Settings.DESCRIPTOR.fields
    }
    given: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
    kept = {field.name: value for field, value in (old or Settings()).ListFields()}
    stale = {
        name for key in given if given[key] != kept.get(key) for name in _DEFAULTS_OF.get(key, ())
    }
    settings = Settings(**{name: kept[name] for name in kept.keys() - stale} | given)
    options = parse_options(settings.options_json)
    changes = read_options(find_game(settings.game), arguments.option)
    if changes or not settings.options_json:
        settings.options_json = json.dumps({**options, **changes}, default=str)
    return settle(settings)


def export_format(path: Path, *others: str) -> str:
    """The format that the file's name asks for: one of the results', or of the suffixes given."""
    check_writable(path)
    *most, last = suffixes = (".csv", ".xlsx", ".json", *others)
    if (suffix := path.suffix.lower()) not in suffixes:
        raise InputError(
            f"cannot tell what to write to {path}: end it in {', '.join(most)} or {last}"
        )
    return suffix[1:]


def find_entrant(entrants: Sequence[Entrant], text: str) -> Entrant:
    """By the first of its namings that fits anyone, if that fits only one."""
    wanted = unicodedata.normalize("NFC", text).strip().casefold()
    for naming in _NAMINGS if wanted else ():
        found = [one for one in entrants if naming(one).casefold() == wanted]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(
                f"{quote(text)} could be {' or '.join(o.id for o in found)}: give the id"
            )
    raise InputError(f"there is no player or team {quote(text)}: `tournament players` lists them")


def find_table(event: Report, text: str) -> TableReport:
    """By ROUND.TABLE, or by its number alone in the latest round."""
    wanted = text.strip() if "." in text else f"{len(event.rounds)}.{text.strip()}"
    for round_ in event.rounds:
        for table in round_.tables:
            if wanted == f"{round_.number}.{table.number}":
                return table
    raise InputError(f"there is no table {quote(text)}: give ROUND.TABLE, as in 2.5")


def find_match(event: Report, text: str) -> str:
    """The key of the match that has this id or key, or is the last at this ROUND.TABLE."""
    wanted = text.strip().lower()
    for round_ in event.rounds:
        for table in round_.tables:
            for match in reversed(table.matches):
                if wanted in (match.key, match.match_id or None, f"{round_.number}.{table.number}"):
                    return match.key
    raise InputError(f"there is no match {quote(text)}: give its id, or ROUND.TABLE as in 2.5")
