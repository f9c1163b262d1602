"""The compiled core beside each game's plain-Python reference model."""

import importlib
import time
from statistics import median

GAMES = ("volt", "magic_maze", "mine_map")
RUNS = 5
RUN_SECONDS = 0.4


def compare(game):
    """Playouts a CPU second for the core and for the reference, and the median of their ratios."""
    bench = importlib.import_module(f"tests.games.{game}.bench")
    sides = bench.core_playouts, bench.reference_playouts
    runs = [[rate(playouts, seed) for playouts in sides] for seed in range(RUNS)]
    core, reference = (median(side) for side in zip(*runs, strict=True))
    return core, reference, median(ours / theirs for ours, theirs in runs)


def rate(playouts, seed):
    count = 1
    while True:
        started = time.process_time()
        playouts(count, seed)
        seconds = time.process_time() - started
        if seconds >= RUN_SECONDS:
            return count / seconds
        count *= 2 if seconds > RUN_SECONDS / 10 else 8
