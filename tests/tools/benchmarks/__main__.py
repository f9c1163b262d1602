"""`make bench`. docs/performance.md explains the figures; no test depends on them.

A section is a module here whose `run()` prints its figures and returns its ratios by name.
"""

import argparse
import importlib
import json
import os
import platform
import sys

from matchlog.runtime.messaging.nats_version import format_version
from matchlog_services.operations.launcher.nats_binary import find_nats_server, version_of

SECTIONS = (
    "playouts",
    "reference",
    "pairing",
    "server",
    "live",
    "delayed",
    "bystander",
    "growth",
    "second_copy",
    "startup",
)


def main():
    sys.stdout.reconfigure(line_buffering=True)
    sections = chosen_sections()
    nats = format_version(version_of(find_nats_server(print)))
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, nats-server {nats}")
    ratios = {}
    for name in sections:
        print(f"\n== {name}")
        ratios |= importlib.import_module(f"{__package__}.{name}").run()
    print()
    print(json.dumps({"ratios": {name: round(ratio, 3) for name, ratio in ratios.items()}}))


def chosen_sections():
    parser = argparse.ArgumentParser(prog="python -m tests.tools.benchmarks")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    named = parser.parse_args().sections
    for name in named:
        if name not in SECTIONS:
            parser.error(f"no section {name!r}; there are {', '.join(SECTIONS)}")
    return named or SECTIONS


if __name__ == "__main__":
    main()
