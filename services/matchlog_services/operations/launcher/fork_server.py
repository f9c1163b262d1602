"""One process that has loaded every service, and from which each is forked.

Loading Python's modules is most of a service's start-up and half its memory, so `up` pays for that
once. The fork server has never used gRPC, whose threads would not survive a fork.

That is done on Linux only. The system libraries of macOS may crash in a forked child, as they do
under setproctitle, so there each service starts a Python of its own.
"""

import os
import sys
import tempfile
from multiprocessing import forkserver

FORK_IS_SAFE = sys.platform == "linux"

_SOCKET_FOLDER_BYTES = 60  # The fork server listens there, and a socket's whole path may be 103.


def start_fork_server() -> None:
    """Returns at once, so that the caller can load its own modules meanwhile."""
    if not FORK_IS_SAFE:
        return
    forkserver.set_forkserver_preload([f"{__package__}.preloaded"])
    os.environ["PYTHONSAFEPATH"] = "1"  # Keeps a local folder called matchlog from being imported.
    usual = tempfile.gettempdir()
    tempfile.tempdir = usual if len(os.fsencode(usual)) <= _SOCKET_FOLDER_BYTES else "/tmp"
    try:
        forkserver.ensure_running()
    finally:
        tempfile.tempdir = usual
