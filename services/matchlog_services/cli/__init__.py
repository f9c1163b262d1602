"""The `matchlog` command. Exit status: 0 done, 1 a check failed, 2 bad input."""

import os
import sys
from collections.abc import Sequence

from matchlog_services.cli.loading import without_collecting
from matchlog_services.cli.parser import build_parser

_INTERRUPTED, _BROKEN_PIPE = 130, 141
_RUN_A_PLATFORM = ("up", "demo")


def main(argv: Sequence[str] | None = None) -> int:
    parser = build_parser()
    arguments = parser.parse_args(argv)
    if not arguments.command:
        parser.print_help()
        return 2
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    try:
        # Imported only now, so that `--help` answers at once.
        with without_collecting():
            if arguments.command in _RUN_A_PLATFORM:  # Its services load on another core meanwhile.
                from matchlog_services.operations.launcher.fork_server import start_fork_server

                start_fork_server()
            from matchlog_services.cli.dispatch import dispatch

        status = dispatch(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # As after `| head`. Python would flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
