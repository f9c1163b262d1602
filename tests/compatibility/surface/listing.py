"""Run as a module, this writes the lists in docs/public.md from the code."""

import argparse
import importlib

from matchlog.runtime.messaging.methods import GATEWAY, PUBLIC_SERVICES
from matchlog_services.cli.parser import build_parser
from tests.support.harness import ROOT

PAGE = ROOT / "docs/public.md"
PACKAGES = [
    *(f"matchlog.{name}" for name in ("client", "core", "script", "testing")),
    *(f"matchlog.games.{name}" for name in ("magic_maze", "mine_map", "volt")),
]
_FIRST_LIST = "## Python names"


def page():
    names = {name: importlib.import_module(name).__all__ for name in PACKAGES}
    services = sorted((GATEWAY, *PUBLIC_SERVICES), key=lambda service: service.name)
    rpcs = {service.name: service.methods_by_name for service in services}
    return "\n".join(
        [
            PAGE.read_text().partition(_FIRST_LIST)[0]
            + _table(_FIRST_LIST, "Package", "Names", names),
            _table("## RPCs", "Service", "Calls", rpcs),
            _table("## Commands", "Command", "Flags", dict(_commands(build_parser()))),
        ]
    )


def _commands(parser):
    flags = [flag for action in parser._actions for flag in action.option_strings]
    groups = [one for one in parser._actions if isinstance(one, argparse._SubParsersAction)]
    if not groups:
        yield parser.prog.removeprefix("matchlog "), set(flags) - {"-h", "--help"}
    for group in groups:
        for _, child in sorted(group.choices.items()):
            yield from _commands(child)


def _table(heading, left, right, rows):
    lines = [
        f"| `{key}` | {' '.join(f'`{one}`' for one in sorted(row))} |" for key, row in rows.items()
    ]
    return "\n".join([heading, "", f"| {left} | {right} |", "| --- | --- |", *lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page())
