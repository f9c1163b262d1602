"""How every ratio is taken: five runs of each side, in turns, so that noise falls on all alike."""

import time
from statistics import median

RUNS = 5
RUN_SECONDS = 0.5


def interleave(*sides):
    """Calls each `side(run)` in turn for runs 0 to 4. Returns a list of five figures a side."""
    runs = [[side(run) for side in sides] for run in range(RUNS)]
    return [list(figures) for figures in zip(*runs, strict=True)]


def median_ratio(ours, theirs):
    """The median of the ratios within each run, given two sides' lists from `interleave`."""
    return median(our / their for our, their in zip(ours, theirs, strict=True))


def per_cpu_second(play, recount=None):
    """A side for `interleave`. `play(count, seed)` plays matches and returns the steps taken.

    If it cannot count them for free, `recount(count, seed)` does, off the clock.
    """
    count = 1  # Grows until a run is long enough, and stays there for the next.

    def side(run):
        nonlocal count
        while True:
            started = time.process_time()
            steps = play(count, run)
            seconds = time.process_time() - started
            if seconds >= RUN_SECONDS:
                return (recount(count, run) if recount else steps) / seconds
            count = int(count * min(10, 1.2 * RUN_SECONDS / max(seconds, 1e-6))) + 1

    return side
