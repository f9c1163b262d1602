"""Acknowledged actions a second through the gateway, beside boardgame.io on the same cores."""

import asyncio
import contextlib
import json
import os
import secrets
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.subjects import LogStream
from matchlog.runtime.storage.log_store import LogStore
from tests.support.harness import ROOT, Platform
from tests.tools.benchmarks.measure import interleave, median_ratio
from tests.tools.benchmarks.processes import cpu_seconds, growth_of, listed

PEER_VERSION = "0.50.2"
MATCHES = 100
SECONDS = 4

_PACKAGES = (f"boardgame.io@{PEER_VERSION}", "node-persist@3.1.3", "ws@8.18.3")
_PEER_FOLDER = ROOT / "build/peers" / f"boardgame.io-{PEER_VERSION}"
_SCRIPTS = Path(__file__).parent / "server_peer"
_NODE_SETTINGS = {
    **os.environ,
    "NODE_PATH": str(_PEER_FOLDER / "node_modules"),
    "NODE_ENV": "production",
}
NO_LIMITS = {"MATCHLOG_LIMITS": "actions_per_minute=100000000"}


def run():
    _install_peer()
    sides = {
        "matchlog": lambda _: _matchlog(MATCHES),
        f"boardgame.io {PEER_VERSION}, FlatFile": lambda _: _peer(stored=True),
        f"boardgame.io {PEER_VERSION}, in memory": lambda _: _peer(stored=False),
    }
    print(f"Actions a second in {MATCHES} matches at once, over WebSocket")
    rates = []
    for name, runs in zip(sides, interleave(*sides.values()), strict=True):
        _print(name, runs)
        rates.append([figures["rate"] for figures in runs])
    _print("matchlog, one match alone", [_matchlog(1)])
    with _platform() as platform:
        alone, together = asyncio.run(_bare_appends(platform))
    print(f"Bare fenced, synced appends a second: {alone:,.0f} alone, {together:,.0f} at once")
    ours, flat_file, memory = rates
    return {"server": median_ratio(ours, flat_file), "server_vs_memory": median_ratio(ours, memory)}


def _print(name, runs):
    rate, p50, p99 = (median(figures[key] for figures in runs) for key in ("rate", "p50", "p99"))
    print(f"  {name:32} {rate:6,.0f}   p50 {p50:6.1f} ms   p99 {p99:6.1f} ms")
    if cpu := runs[-1].get("cpu"):
        print(f"    CPU microseconds an action, setting up included: {cpu}")


def _install_peer():
    if not (_PEER_FOLDER / "node_modules/.package-lock.json").exists():
        npm = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", _PEER_FOLDER]
        subprocess.run([*npm, *_PACKAGES], check=True)


@contextlib.contextmanager
def _folder():
    """Beside the project, since the temporary folder may be in memory, where a sync is free."""
    with tempfile.TemporaryDirectory(dir=_PEER_FOLDER.parent) as name:
        yield Path(name)


@contextlib.contextmanager
def _platform():
    with _folder() as home, Platform(home, **NO_LIMITS) as platform:
        yield platform


def _matchlog(matches):
    with _platform() as platform:
        cpu = growth_of(cpu_seconds, platform)
        figures = load("matchlog", platform.port, matches)
        return figures | {"cpu": listed(cpu(), 1e6 / figures["answered"])}


def _peer(stored):
    with _folder() as folder:
        command = ["node", _SCRIPTS / "boardgame-io.cjs", *[folder] * stored]
        with subprocess.Popen(command, env=_NODE_SETTINGS, stdout=subprocess.PIPE) as server:
            try:
                return load("boardgame.io", int(server.stdout.readline()), MATCHES)
            finally:
                server.kill()


def load(server, port, matches, seconds=SECONDS):
    command = ["node", _SCRIPTS / "load.cjs", server, *map(str, (port, matches, seconds))]
    return json.loads(subprocess.check_output(command, env=_NODE_SETTINGS, timeout=300))


async def _bare_appends(platform):
    family = LogStream("BENCHMARK", "benchmark")
    async with contextlib.aclosing(await Bus.connect(platform.nats_url, "benchmark")) as bus:
        await bus.js.add_stream(name=family.name, subjects=[family.all])
        store = LogStore(bus, family)

        async def fill(until):
            log_id, fence, count = secrets.token_hex(8), 0, 0
            while time.perf_counter() < until:
                fence = await store.append(log_id, secrets.token_bytes(250), fence)
                count += 1
            return count

        async def rate(logs):
            until = time.perf_counter() + SECONDS
            return sum(await asyncio.gather(*(fill(until) for _ in range(logs)))) / SECONDS

        return await rate(1), await rate(MATCHES)
