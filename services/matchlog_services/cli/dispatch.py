"""Runs one command, and turns a user's error into a message and an exit status."""

import asyncio
import importlib
import inspect
import sys
from argparse import Namespace

from matchlog.client import ServerError
from matchlog.core.errors import InputError
from matchlog.core.text import printable, quote
from matchlog.log.record import BrokenLog
from matchlog_services.cli.loading import without_collecting

CHECK_FAILED, BAD_INPUT = 1, 2


def dispatch(arguments: Namespace) -> int:
    """A command is a module in `commands/` with a function `run`, which may be async."""
    name = "import_" if arguments.command == "import" else arguments.command
    with without_collecting():
        run = importlib.import_module(f"matchlog_services.cli.commands.{name}").run
    try:
        status = asyncio.run(run(arguments)) if inspect.iscoroutinefunction(run) else run(arguments)
    except BrokenLog as error:
        print_error(f"the export fails its audit: {error}")
        return CHECK_FAILED
    except (InputError, ServerError) as error:
        print_error(str(error))
        return BAD_INPUT
    except UnicodeEncodeError as error:
        print_error(f"{quote(error.object)} is not text in this terminal's encoding")
        return BAD_INPUT
    except OSError as error:
        if not error.filename:  # Not about a path that the user gave.
            raise
        print_error(f"cannot use {quote(str(error.filename))}: {error.strerror}")
        return BAD_INPUT
    return int(status or 0)


def print_error(message: str) -> None:
    sys.stdout.flush()
    print("matchlog:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
