"""The compiled rules beside OpenSpiel's, and on two threads beside one."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import cycle
from random import Random
from statistics import median

from tests.libs.games.magic_maze import bench as magic_maze
from tests.libs.games.mine_map import bench as mine_map
from tests.libs.games.volt import bench as volt
from tests.tools.benchmarks import open_spiel
from tests.tools.benchmarks.measure import interleave, median_ratio, per_cpu_second

GOALS = {"volt": 2, "magic_maze": 1, "mine_map": 5, "from_python": 3, "threads": 1.8}
MATCHES_A_WORKER = 20_000  # of each game
CHOICES = Random(0).sample(range(1 << 20), 10_007)


def run():
    laser_tag, hanabi = open_spiel.in_cpp("laser_tag"), open_spiel.in_cpp("hanabi")
    python_loops = from_python(mine_map.matches), from_python(open_spiel.matches_of("hanabi"))
    duels = {
        "volt": ("laser_tag", per_cpu_second(volt.core_playouts), laser_tag),
        "magic_maze": ("laser_tag", per_cpu_second(magic_maze.core_playouts), laser_tag),
        "mine_map": ("hanabi", per_cpu_second(mine_map.core_playouts), hanabi),
        "from_python": ("hanabi", *python_loops),
    }
    print(f"Steps of random playouts a CPU second, beside OpenSpiel {open_spiel.VERSION}")
    ratios = {
        name: compare(name, peer, *interleave(*sides)) for name, (peer, *sides) in duels.items()
    }
    explored = interleave(per_cpu_second(magic_maze.explored_playouts), laser_tag)
    compare(f"magic_maze, {magic_maze.EXPLORED_TILES} tiles", "laser_tag", *explored)
    print("Steps of all three games a second by the wall clock, on two threads")
    return ratios | {"threads": compare_threads()}


def compare(name, peer, ours, theirs):
    ratio = median_ratio(ours, theirs)
    figures = f"{median(ours):11,.0f}   {peer:9} {median(theirs):11,.0f}"
    goal = f" (goal {GOALS[name]})" if name in GOALS else ""
    print(f"  {name:20} {figures}   {ratio:5.2f} times{goal}")
    return ratio


def from_python(matches):
    """A side that lists and applies in Python. Each of `matches` is those two functions.

    Choosing is not what is measured, so its numbers are drawn beforehand.
    """

    def play(count, seed):
        choices, steps = cycle(CHOICES), 0
        for list_actions, apply in matches(count, seed):
            for choice in choices:
                if not (legal := list_actions()):
                    break
                apply(legal[choice % len(legal)])
                steps += 1
        return steps

    return per_cpu_second(play)


def compare_threads():
    """Two processes share nothing but the machine, so they show what its two cores can give."""
    spawn = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor(2) as threads, ProcessPoolExecutor(2, spawn) as processes:
        sides = at_once(threads, 2), at_once(threads, 1), at_once(processes, 2)
        sides[-1](0)  # Starts the processes.
        two, one, apart = interleave(*sides)
    ratio = compare("threads", "on one", two, one)
    print(f"  the machine's own limit, on two processes: {median_ratio(apart, one):.2f} times")
    return ratio


def at_once(pool, workers):
    def side(run):
        started = time.perf_counter()
        steps = sum(pool.map(play_every_game, [run] * workers))
        return steps / (time.perf_counter() - started)

    return side


def play_every_game(seed):
    return sum(game.core_playouts(MATCHES_A_WORKER, seed) for game in (volt, magic_maze, mine_map))
