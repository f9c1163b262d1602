"""The shape of a knockout, which depends only on the size of its field and of its tables.

Logs refer to these nodes by id, so a change to any shape needs a new format version.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

WINNERS, LOSERS, FINAL, RESET = "W", "L", "F", "R"


class SeatSource(NamedTuple):
    """A seat goes to whoever finishes in this position at the node; with no node, to that seed."""

    node: str
    position: int


@dataclass(frozen=True, slots=True)
class Node:
    """A table of the bracket; with one source, a bye."""

    id: str
    side: str
    level: int
    sources: tuple[SeatSource, ...]


def table_sizes(entrants: int, full: int) -> list[int]:
    """Full tables and tables that are one short, leaving over as few entrants as can be."""
    if entrants <= full:
        return [entrants] if entrants > 1 else []
    tables = -(-entrants // full)
    short = tables * full - entrants
    if full == 2 or short > tables:
        return [full] * (entrants // full)
    return [full] * (tables - short) + [full - 1] * short


def drop_order(level: int, tables: int) -> list[int]:
    """The order in which the losers of a winners' round of two-seat tables enter the losers' side.

    A rematch needs two players who lost on the same path through the winners' side. So each round
    sends its losers to another part of the losers' side, as far as can be from the earlier ones:
    their own part, then the other half, then the two quarters that are left, and so on. Those are
    the numbers 0, 1, 2… with their bits reversed.
    """
    bits = tables.bit_length() - 1
    part = sum(((level - 1) >> bit & 1) << (bits - 1 - bit) for bit in range(bits))
    return [table ^ part for table in range(tables)]


DropOrder = Callable[[int, int], list[int]]


@lru_cache(maxsize=64)
def build(
    entrants: int, table_size: int, double: bool, drops: DropOrder = drop_order
) -> tuple[Node, ...]:
    """Every node, each after its sources. A double elimination ends with a final and its reset."""
    builder = _Builder(drops)
    seeds = [SeatSource("", seed) for seed in range(entrants)]
    if table_size == 2:
        finalists = builder.two_seats(seeds, double)
    else:
        finalists = builder.larger_tables(seeds, table_size, double)
    builder.nodes.append(Node(FINAL, FINAL, 1, tuple(finalists)))
    if double:
        builder.nodes.append(Node(RESET, RESET, 1, ()))
    return tuple(builder.nodes)


_Slots = list[SeatSource | None]


class _Builder:
    def __init__(self, drops: DropOrder) -> None:
        self._drops = drops
        self.nodes: list[Node] = []
        self._levels = {WINNERS: 0, LOSERS: 0}

    def two_seats(self, seeds: list[SeatSource], double: bool) -> list[SeatSource]:
        lines = [0]
        while len(lines) < len(seeds):
            lines = [seed for top in lines for seed in (top, 2 * len(lines) - 1 - top)]
        winners: _Slots = [seeds[seed] if seed < len(seeds) else None for seed in lines]
        losers: _Slots = []
        while len(winners) > (1 if double else 2):
            winners, dropped = self._halve(WINNERS, winners)
            if double and losers:
                if len(losers) > len(dropped):
                    losers, _ = self._halve(LOSERS, losers)
                wave = [dropped[i] for i in self._drops(self._levels[WINNERS], len(dropped))]
                mixed = [slot for pair in zip(wave, losers, strict=True) for slot in pair]
                losers, _ = self._halve(LOSERS, mixed)
            elif double:
                losers = dropped
        return [slot for slot in winners + losers if slot]

    def _halve(self, side: str, slots: _Slots) -> tuple[_Slots, _Slots]:
        pairs = [[slot for slot in slots[i : i + 2] if slot] for i in range(0, len(slots), 2)]
        finishes = [[*finish, None, None] for finish in self._play(side, pairs)]
        return [finish[0] for finish in finishes], [finish[1] for finish in finishes]

    def larger_tables(self, winners: list[SeatSource], size: int, double: bool) -> list[SeatSource]:
        losers: list[SeatSource] = []
        while len(winners) > (size // 2 if double else size):
            if len(losers) >= size:
                losers, _ = self._play_round(LOSERS, losers, size)
            winners, dropped = self._play_round(WINNERS, winners, size)
            losers = dropped + losers if double else []
        while len(winners) + len(losers) > size:
            losers, _ = self._play_round(LOSERS, losers, size)
        return winners + losers

    def _play_round(
        self, side: str, slots: list[SeatSource], size: int
    ) -> tuple[list[SeatSource], list[SeatSource]]:
        """The better half of each table goes on. The top seeds get byes and short tables."""
        sizes = table_sizes(len(slots), size)
        byes = len(slots) - sum(sizes)
        tables: list[list[SeatSource]] = [[] for _ in sizes]
        waiting = iter(slots[byes:])
        for row in range(max(sizes)):
            snake = list(zip(tables, sorted(sizes), strict=True))[:: -1 if row % 2 else 1]
            for table, seats in snake:
                if row < seats:
                    table.append(next(waiting))
        finishes = self._play(side, [[slot] for slot in slots[:byes]] + tables)
        ranked = sorted((s for finish in finishes for s in finish), key=lambda s: s.position)
        going_on = [source for source in ranked if source.position < size // 2]
        if size == 4 and len(tables) > 1:
            # Runners-up move along by one table, or they would meet their table's winner again.
            first = len(finishes)
            going_on[first:] = going_on[first + 1 :] + going_on[first : first + 1]
        return going_on, ranked[len(going_on) :]

    def _play(self, side: str, tables: Sequence[Sequence[SeatSource]]) -> list[list[SeatSource]]:
        self._levels[side] += 1
        level, finishes = self._levels[side], []
        for number, sources in enumerate(tables, 1):
            id_ = f"{side}{level}.{number}"
            if sources:
                self.nodes.append(Node(id_, side, level, tuple(sources)))
            finishes.append([SeatSource(id_, position) for position in range(len(sources))])
        return finishes
