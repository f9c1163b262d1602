"""The compiled core beside each game's plain-Python reference model."""

import importlib
from statistics import median

from tests.tools.benchmarks.measure import interleave, median_ratio, per_cpu_second

GAMES = ("volt", "magic_maze", "mine_map")


def run():
    print("Steps of random playouts a CPU second")
    ratios = {}
    for game in GAMES:
        bench = importlib.import_module(f"tests.libs.games.{game}.bench")
        core, model = interleave(
            per_cpu_second(bench.core_playouts), per_cpu_second(bench.reference_playouts)
        )
        ratio = ratios[f"{game}_core_vs_reference"] = median_ratio(core, model)
        figures = f"core {median(core):11,.0f}   reference {median(model):7,.0f}"
        print(f"  {game:11} {figures}   {ratio:6,.0f} times")
    return ratios
