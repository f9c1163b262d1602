"""`matchlog explain MATCH --at N`: one entry's cause, timing and effects."""

from argparse import Namespace

from matchlog.log.audit import audit
from matchlog_services.cli.entries import print_changes, print_entry
from matchlog_services.cli.explanation import around, explain, timing_words
from matchlog_services.cli.inputs import load_export
from matchlog_services.cli.story import show_position
from matchlog_services.cli.terminal import print_json, say, section


async def run(arguments: Namespace) -> None:
    history = audit(await load_export(arguments.match, arguments)).history
    report = explain(history, arguments.at, arguments.seat)
    if arguments.json:
        print_json(report)
        return

    section(f"Entry {arguments.at} of {history.head.info.match_id}")
    if report["entry"]:
        print_entry(report["entry"], "bold")
    else:
        say("That seat was not shown this entry's cause.", "dim")
    for words in timing_words(report["timing"]):
        say(words)
    section("What it did, and by which rule")
    for effect in report["effects"] or [{"words": "nothing", "rule": ""}]:
        say(f"  {effect['words']}" + (f"  [{effect['rule']}]" if effect["rule"] else ""))
    section("What arrived around it")
    for summary in report["around"]:
        print_entry(summary, "bold" if summary["index"] == arguments.at else "")
    for title, match in zip(("Before", "After"), around(history, arguments.at), strict=True):
        section(title)
        show_position(match, arguments.seat, history.head.info)
    if report["changes"] is not None:
        section("What changed, secrets included")
        print_changes(report["changes"])
