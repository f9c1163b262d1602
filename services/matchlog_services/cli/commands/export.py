"""`matchlog export MATCH`: the signed log, or the match as a script."""

import sys
from argparse import Namespace
from pathlib import Path

from matchlog.log.audit import audit
from matchlog.log.export import SUFFIX
from matchlog.log.transcript import to_script
from matchlog_services.cli.files import check_not_input, save
from matchlog_services.cli.inputs import load_export, match_id_of
from matchlog_services.cli.terminal import say


async def run(arguments: Namespace) -> None:
    data, out = await load_export(arguments.match, arguments), arguments.out
    match_id = match_id_of(arguments.match)
    check_not_input(out, [arguments.match])
    if arguments.script:
        data = to_script(audit(data).history).to_toml().encode()
    elif not match_id:
        audit(data)
    elif not out and sys.stdout.isatty():  # Nobody wants to read base64.
        out = Path(match_id + SUFFIX)
    if out:
        save(out, data)
        say(f"Saved {out}")
    else:
        sys.stdout.buffer.write(data)
