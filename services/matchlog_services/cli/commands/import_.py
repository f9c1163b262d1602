"""`matchlog import FILE`: stores an exported match on the server."""

from argparse import Namespace

from matchlog.core.text import read_bytes
from matchlog.log.audit import audit
from matchlog.log.export import MAX_EXPORT_BYTES
from matchlog_services.cli.inputs import connect
from matchlog_services.cli.terminal import match_json, print_json, say


async def run(arguments: Namespace) -> None:
    export = read_bytes(arguments.file, MAX_EXPORT_BYTES)
    audit(export)  # The server audits it too, but only a failure here exits with status 1.
    async with connect(arguments) as client:
        info = await client.import_match(export)
    if arguments.json:
        print_json(match_json(info))
    else:
        say(f"{info.match_id} has passed its audit, and is on the server.")
