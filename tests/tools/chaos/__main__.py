"""`make chaos`. docs/operations.md says what it does, and what it found."""

import argparse
import asyncio
import json
import shutil
import sys
from functools import partial
from pathlib import Path
from random import Random

from matchlog.core.catalog import game_names
from matchlog.runtime.hosting.host import until_signalled
from matchlog.runtime.hosting.service_log import configure_logs
from tests.support.nats_versions import WANTED, use_nats
from tests.tools.chaos.cluster import Cluster
from tests.tools.chaos.faults import draw_faults
from tests.tools.chaos.run import run_chaos
from tests.tools.chaos.workload import Workload

FOLDER = Path("build/chaos").absolute()
CLOCK_SECONDS = 10
LONGEST_STALL_SECONDS = 15
OTHER_STALL_SECONDS = {"rules": 5, "gateway": 8}


async def main(arguments, problems):
    shutil.rmtree(FOLDER, ignore_errors=True)
    random, say = Random(arguments.seed), partial(print, flush=True)
    say(f"Seed {arguments.seed}. The processes' logs are in {FOLDER}.")
    async with asyncio.timeout(300 + 60 * arguments.faults), Cluster(FOLDER) as cluster:
        faults = draw_faults(random, cluster, 10**4 if arguments.only else arguments.faults)
        faults = [one for one in faults if arguments.only in f"{one.harm} {one.target}"]
        workload = Workload(cluster, random, game_names(), CLOCK_SECONDS)
        outcome = await run_chaos(cluster, workload, faults[: arguments.faults], say)
    figures, problems[:] = outcome.figures, outcome.details
    if stuck := figures["stuck_nats_nodes"]:
        problems.append(f"stuck: {stuck} NATS nodes rejoined only after another restart")
    for target, stall in figures["worst_stall_by_target_s"].items():
        if stall > (promised := OTHER_STALL_SECONDS.get(target, LONGEST_STALL_SECONDS)):
            problems.append(f"slow: play stalled {stall} s for {target}; {promised} are promised")
    say(*problems[:50], json.dumps({"seed": arguments.seed, **figures}), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="make chaos ARGS=")
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="decides the faults, not the timing")
    parser.add_argument("--only", default="", help='faults whose name has this, such as "cut nats"')
    parser.add_argument("--nats", choices=WANTED, help="the current release, unless told")
    arguments, problems = parser.parse_args(), ["it was interrupted"]
    use_nats(arguments.nats)
    configure_logs("chaos", "error")
    asyncio.run(until_signalled(main(arguments, problems)))
    sys.exit(bool(problems))
