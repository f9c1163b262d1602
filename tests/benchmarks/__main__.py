"""`make bench`. docs/performance.md explains the figures; no test depends on them."""

import asyncio
import json
import tempfile
from pathlib import Path

from matchlog_services.launcher.nats_binary import find_nats_server, version_of
from tests.benchmarks import pairing, playouts, server
from tests.harness import Platform


def main():
    figures = {}
    print("Random playouts a CPU second (median of five interleaved runs)")
    for game in playouts.GAMES:
        core, reference, ratio = playouts.compare(game)
        figures[f"{game}_core_vs_reference"] = round(ratio)
        print(f"  {game:11} core {core:9,.0f}   reference {reference:7,.1f}   {ratio:6,.0f} times")

    version = ".".join(map(str, version_of(find_nats_server(print))))
    print(f"\nAcknowledged Volt actions through the gateway, each synced by nats-server {version}")
    with tempfile.TemporaryDirectory() as home, Platform(Path(home)) as platform:
        disk = asyncio.run(server.bare_appends_per_second(platform))
        for matches in (1, 100):
            rate, p50_ms, p99_ms = asyncio.run(server.measure(platform, matches))
            figures[f"actions_at_{matches}_vs_bare_appends"] = round(rate / disk, 2)
            latency = f"p50 {p50_ms:6.1f} ms   p99 {p99_ms:6.1f} ms"
            print(f"  {matches:3} at once {rate:7,.0f} a second   {latency}")
    print(f"  bare fenced appends, one at a time: {disk:,.0f} a second\n")

    pairing.main()
    print(json.dumps({"ratios": figures}))


if __name__ == "__main__":
    main()
