"""What processes cost, read from Linux's /proc."""

import re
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


def listed(figures, scale=1):
    """The greatest first, without those that are under a fiftieth of the sum."""
    shown = sorted(figures, key=figures.get, reverse=True)
    least = sum(figures.values()) / 50
    return ", ".join(
        f"{name} {figures[name] * scale:.0f}" for name in shown if figures[name] > least
    )
