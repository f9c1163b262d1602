"""Where the examples in the docs are, and a way to run them."""

import subprocess
import sys

from tests.support.harness import ROOT

DOCS = ROOT / "docs"
EXAMPLES = DOCS / "examples"


def python(*arguments, **keywords):
    """Runs Python, requires success, and returns what it printed."""
    command = [sys.executable, "-B", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, **keywords)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
