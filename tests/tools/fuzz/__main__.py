"""`make fuzz`: runs each target for a while, and says how far it got."""

import argparse
import hashlib
import re
import subprocess
import sys

from tests.tools.fuzz import sanitized
from tests.tools.fuzz.targets import TARGETS

_HANG_SECONDS = 60


def fuzz(name, seconds):
    """Returns whether it found nothing. The corpus is kept, so each run goes on from the last."""
    corpus, log = sanitized.FOLDER / "corpus" / name, sanitized.FOLDER / f"{name}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in TARGETS[name].seeds():
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    flags = [f"-max_total_time={seconds}", f"-timeout={_HANG_SECONDS}", "-print_final_stats=1"]
    flags += ["-detect_leaks=0", f"-artifact_prefix={sanitized.FOLDER}/{name}-"]
    command = [sys.executable, "-m", "tests.tools.fuzz.worker", name, *flags, corpus]
    with log.open("wb") as output:
        worker = subprocess.run(command, env=sanitized.environment(), stdout=output, stderr=output)
    told = log.read_text(errors="replace")
    runs, edges = _last(r"executed_units: (\d+)", told), _last(r"cov: (\d+)", told)
    verdict = "nothing found"
    if worker.returncode:
        verdict = f"FAILED: see {log}"
    elif runs == _last(r"#(\d+)\s+INITED", told):
        verdict = "only the corpus was run: give it more --seconds"
    print(f"{name:<13} {runs:>9} executions {edges:>6} edges   {verdict}", flush=True)
    return not worker.returncode


def _last(pattern, text):
    return (re.findall(pattern, text) or ["?"])[-1]


parser = argparse.ArgumentParser(prog="make fuzz ARGS=", description=__doc__)
parser.add_argument("--target", action="append", choices=TARGETS, help="(default: all)")
parser.add_argument("--seconds", type=int, default=60, help="for each (default: %(default)s)")
arguments = parser.parse_args()
if arguments.seconds < 1:
    parser.error("--seconds is at least 1")
sanitized.build()
failed = [name for name in arguments.target or TARGETS if not fuzz(name, arguments.seconds)]
sys.exit(1 if failed else 0)
