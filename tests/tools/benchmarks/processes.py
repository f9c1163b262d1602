"""What processes cost, read from Linux's /proc."""

import contextlib
import itertools
import os
import re
import threading
from pathlib import Path


def family(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for listed in lists for child in listed.read_text().split()]
    return [pid, *(relative for child in children for relative in family(child))]


def pss_mb(pid):
    kib = re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]
    return int(kib) * 1024 / 1e6


def cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(stat.read_text().split()[0]) for stat in threads) / 1e9


def growth_of(measure, platform):
    """Returns a function that says by how much each process's figure has grown since now."""
    before = {name: (pid, measure(pid)) for name, pid in platform.pids().items()}
    return lambda: {name: measure(pid) - first for name, (pid, first) in before.items()}


def status_mb(pid, field):
    """0 for a process that has ended, but has not been waited for."""
    found = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 / 1e6 if found else 0


class PeakGrowth:
    """How far the platform's files, and each process below this one, grow during a `with` block.

    Memory is the kernel's high-water mark of RSS, so only the processes that may end early are
    sampled. Sampling them all would take a quarter of a core. A worker or a command counts whole.
    """

    def __init__(self, platform):
        self.memory_mb, self.stored_mb = {}, 0
        self._folder = platform.data / "jetstream"
        self._names = {pid: name for name, pid in platform.pids().items()}
        self._passing = {}
        """The workers' and the commands' names, by process."""
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._keep_sampling)

    def __enter__(self):
        self._earlier, self._seen = set(family(os.getpid())), set()
        self._before = {pid: status_mb(pid, "VmRSS") for pid in self._names}
        for pid in self._names:
            Path(f"/proc/{pid}/clear_refs").write_text("5")  # Resets the mark.
        self._stored_before = self._stored_mb()
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._ended.set()
        self._thread.join()
        for pid, name in self._names.items():
            self.memory_mb[name] = status_mb(pid, "VmHWM") - self._before[pid]

    def _keep_sampling(self):
        for count in itertools.count():
            ended = self._ended.wait(0.1)
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                self._sample_memory()
            with contextlib.suppress(FileNotFoundError):
                if ended or count % 10 == 0:
                    self.stored_mb = max(self.stored_mb, self._stored_mb() - self._stored_before)
            if ended:
                return

    def _sample_memory(self):
        alive = {int(name) for name in os.listdir("/proc") if name.isdecimal()}  # noqa: PTH208
        if alive - self._seen:
            self._passing = dict.fromkeys(set(family(os.getpid())) - self._earlier, "a command")
            for service, name in self._names.items():
                self._passing |= dict.fromkeys(family(service)[1:], f"a worker of {name}")
            self._seen = alive
        for pid, name in self._passing.items():
            if pid in alive and _has_own_program(pid):
                self.memory_mb[name] = max(self.memory_mb.get(name, 0), status_mb(pid, "VmHWM"))

    def _stored_mb(self):
        return sum(path.stat().st_size for path in self._folder.glob("*/streams/*/msgs/*")) / 1e6


def _has_own_program(pid):
    """Until its exec, a new process shows its parent's memory."""
    parent = re.search(r"PPid:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]
    return Path(f"/proc/{pid}/cmdline").read_bytes() != Path(f"/proc/{parent}/cmdline").read_bytes()


def listed(figures, scale=1):
    """The greatest first, without those that are under a fiftieth of the sum."""
    shown = sorted(figures, key=figures.get, reverse=True)
    least = sum(figures.values()) / 50
    return ", ".join(
        f"{name} {figures[name] * scale:.0f}" for name in shown if figures[name] > least
    )
