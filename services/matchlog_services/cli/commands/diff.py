"""`matchlog diff A B`: where two logs diverge, and how their last positions differ."""

from argparse import Namespace
from itertools import islice
from typing import Any

from matchlog.core.errors import InputError
from matchlog.log.audit import audit
from matchlog.log.diff import changes_between, shared_entries
from matchlog.log.history import History
from matchlog_services.cli.entries import changes_json, entry_json, print_changes, print_entry
from matchlog_services.cli.inputs import load_export
from matchlog_services.cli.terminal import print_json, say, section

_SHOWN_ENTRIES = 8


async def run(arguments: Namespace) -> None:
    names = [arguments.first, arguments.second]
    first, second = [audit(await load_export(name, arguments)).history for name in names]
    if first.head.info.game != second.head.info.game:
        raise InputError(f"one is {first.head.info.game} and the other {second.head.info.game}")
    shared = shared_entries(first, second)
    identical = shared == len(first) == len(second)
    branches = [_entries_from(history, shared) for history in (first, second)]
    changes = changes_json(changes_between(first.head, second.head))
    if arguments.json:
        report = {"identical": identical, "shared_entries": shared, "branches": branches}
        print_json(report | {"changes": changes})
        return
    if identical:
        say(f"They are the same log, of {shared} entries.")
        return

    say(f"They share entries 0 to {shared - 1}." if shared else "They share no entry.", "bold")
    for name, history, branch in zip(names, (first, second), branches, strict=True):
        section(f"{name} then has {len(history) - shared} more")
        for summary in branch:
            print_entry(summary)
    section("From the first's last position to the second's")
    print_changes(changes)


def _entries_from(history: History, start: int) -> list[dict[str, Any]]:
    if start == len(history):
        return []
    return [entry_json(match) for match in islice(history.walk(start), _SHOWN_ENTRIES)]
