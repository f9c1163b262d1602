"""How soon `matchlog up` is ready and `--help` answers, and what an idle platform weighs."""

import asyncio
import ssl
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.support.harness import MATCHLOG, Platform
from tests.tools.benchmarks.measure import interleave
from tests.tools.benchmarks.processes import cpu_seconds, family, pss_mb

IDLE_SECONDS = 3
AS_A_USER = {"SSL_CERT_FILE": ssl.get_default_verify_paths().cafile or ""}  # Tests do without it.


def run():
    help_seconds, platforms = interleave(_help_seconds, _start_a_platform)
    ready_seconds, megabytes, busy = map(median, zip(*platforms, strict=True))
    print(f"  matchlog --help answers in {median(help_seconds) * 1000:.0f} ms (goal 200)")
    print(f"  matchlog up has opened a match after {ready_seconds:.2f} s (goal 3)")
    print(f"  idle, it has {megabytes:.0f} MB of PSS (goal 500) and {busy:.1%} of a core")
    return {}


def _help_seconds(_):
    started = time.perf_counter()
    subprocess.run([*MATCHLOG, "--help"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def _start_a_platform(_):
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as home, Platform(Path(home), **AS_A_USER) as platform:
        asyncio.run(_open_a_match(platform))
        ready_seconds, pids = time.perf_counter() - started, family(platform.process.pid)
        time.sleep(1)
        cpu_before = sum(map(cpu_seconds, pids))
        time.sleep(IDLE_SECONDS)
        busy = (sum(map(cpu_seconds, pids)) - cpu_before) / IDLE_SECONDS
        return ready_seconds, sum(map(pss_mb, pids)), busy


async def _open_a_match(platform):
    async with platform.client() as client:
        await client.create_match("volt")
