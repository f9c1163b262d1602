"""`matchlog audit MATCH…`: checks each log here, taking no server's word for it."""

from argparse import Namespace
from typing import Any

from matchlog.client import ServerError
from matchlog.core.errors import InputError
from matchlog.log.audit import Audited, audit
from matchlog.log.record import BrokenLog
from matchlog.v1.match_pb2 import STAGE_OVER
from matchlog_services.cli.dispatch import BAD_INPUT, CHECK_FAILED, complain
from matchlog_services.cli.inputs import load_export, match_id_of
from matchlog_services.cli.terminal import print_json, say


async def run(arguments: Namespace) -> int:
    statuses = {await _check(match, arguments) for match in arguments.matches}
    return CHECK_FAILED if CHECK_FAILED in statuses else max(statuses)


async def _check(match: str, arguments: Namespace) -> int:
    report: dict[str, Any] = {"match": match}
    status = 0
    try:
        audited = audit(await load_export(match, arguments))
        match_id = audited.history.head.info.match_id
        if match_id_of(match) not in (None, match_id):
            raise BrokenLog(None, f"the server sent the log of {match_id} instead")
        key, entries = audited.public_key.hex(), len(audited.history)
        report |= {"passed": True, "match_id": match_id, "entries": entries, "public_key": key}
        if not arguments.json:
            tell_verdict(match, audited)
    except BrokenLog as error:
        status = CHECK_FAILED
        report |= {"passed": False, "entry": error.index, "problem": str(error)}
        if not arguments.json:
            say(f"FAILED {match}: {error}", "bold red")
    except (InputError, ServerError) as error:
        status = BAD_INPUT
        report |= {"error": str(error)}
        complain(f"cannot check {match}: {error}")
    if arguments.json:
        print_json(report)
    return status


def tell_verdict(match: str, audited: Audited) -> None:
    head = audited.history.head
    actions = [one.entry for one in audited.history.records if one.entry.HasField("action")]
    refused = sum(entry.HasField("refusal") for entry in actions)
    rules = f"{head.table.game.title} rules version {head.table.rules_version}"
    say(f"PASSED {match}", "bold green")
    say(f"  {len(audited.history)} entries form one unbroken chain")
    say("  the deal follows from the seed that the server committed to")
    say(f"  {len(actions)} actions, {refused} of them refused, play out the same under {rules}")
    if head.info.stage != STAGE_OVER:
        say("  the match was not over when this log was taken")
    say(f"  signed by the key {audited.public_key.hex()}")
