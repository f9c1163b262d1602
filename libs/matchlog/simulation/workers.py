"""Shares a plan's matches out among processes, and hands them back in order.

Even one job is a process of its own: whatever a bot prints, hangs on or crashes stays there.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from matchlog.core.game import Table
from matchlog.simulation.guarded_bot import BotFault, interrupt_slow_bots
from matchlog.simulation.match import SimulatedMatch, play
from matchlog.simulation.plan import SimulationPlan

_LARGEST_BATCH = 50
_BATCHES_A_JOB = 100
"""Enough for a smooth progress bar, and for the jobs to finish together."""
_BATCHES_AHEAD = 8

_plan: SimulationPlan
_tables: dict[tuple[str, int], Table[Any]]


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_all(
    plan: SimulationPlan, numbers: range, jobs: int, keep_lines: bool = False
) -> Generator[SimulatedMatch, None, None]:
    """Yields the matches by number. Closing it early ends the workers at once."""
    jobs = min(jobs, len(numbers))
    size = max(1, min(_LARGEST_BATCH, len(numbers) // (jobs * _BATCHES_A_JOB)))
    os.environ.setdefault("PYTHONHASHSEED", "0")  # A bot may well loop over a set of strings.
    earlier_children = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker, (plan,))
    pending: deque[Future[list[SimulatedMatch]]] = deque()
    try:
        for start in range(0, len(numbers), size):
            pending.append(pool.submit(_play_batch, numbers[start : start + size], keep_lines))
            if len(pending) > jobs * _BATCHES_AHEAD:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenProcessPool:
        raise BotFault("a worker died: a bot crashed or ended it, or memory ran out") from None
    finally:
        for worker in set(multiprocessing.active_children()) - earlier_children:
            worker.kill()
        pool.shutdown()


def _start_worker(plan: SimulationPlan) -> None:
    global _plan, _tables
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    interrupt_slow_bots()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Standard output is the report's.
    sys.stdout = sys.stderr
    _plan, _tables = plan, plan.tables()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _play_batch(numbers: range, keep_lines: bool) -> list[SimulatedMatch]:
    batch = []
    for spec in map(_plan.spec, numbers):
        table = _tables[spec.variant, spec.players]
        try:
            batch.append(play(_plan, table, spec, keep_lines))
        except Exception as error:  # Most likely a bug in a new game, whose author must repeat it.
            error.add_note(f"To play only this match, add: --match {spec.number}")
            raise
        if batch[-1].fault:
            break
    return batch
