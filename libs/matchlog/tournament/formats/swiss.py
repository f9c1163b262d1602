"""Swiss pairing. Entrants are numbered by their position in the standings, from 0.

The goals, most important first: byes are shared out evenly; nobody meets a rival again; entrants
with equal points meet; and each gets the seat that they have had less often.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

import rustworkx

from matchlog.tournament.formats.bracket import table_sizes

Tables = list[list[int]]

_WINDOW = 40
"""How far down the standings a rival is looked for at first."""
_SEARCH_STEPS = 30_000
_SWAPS_A_PLAYER = 150
_MAX_SEARCHED_FIELD = 64
_MAX_PLANNED_FIELD = 20
_REMATCH, _POINT_GAP, _SAME_SIDE = 10**18, 10**7, 10**3


@dataclass(frozen=True, slots=True)
class PairingHistory:
    """What each entrant has had so far, by their number."""

    points: Sequence[float]
    met: Sequence[Counter[int]]
    """How often each has played each other."""
    idle_rounds: Sequence[int]
    """Byes and missed rounds. Missed ones count so that being absent does not earn a bye."""
    seat_balances: Sequence[int]
    """How much more often each has had the first seat than the second."""


def pair(
    history: PairingHistory, table_size: int, rounds_left: int, chance: random.Random
) -> Tables:
    """Tables from the top down, then each bye as a table of one."""
    tables = (
        _pairs(history, rounds_left) if table_size == 2 else _larger(history, table_size, chance)
    )
    return sorted(map(sorted, tables), key=lambda table: (len(table) == 1, table))


def _repeats(history: PairingHistory, table: Sequence[int]) -> int:
    return sum(history.met[a].get(b, 0) for a, b in combinations(table, 2))


def _pairs(history: PairingHistory, rounds_left: int) -> Tables:
    size = len(history.points)
    tables = _match(history, _WINDOW)
    if size > _WINDOW and any(_repeats(history, table) for table in tables):
        tables = _match(history, size)
    return _plan_ahead(history, tables, rounds_left) if size <= _MAX_PLANNED_FIELD else tables


def _match(history: PairingHistory, window: int) -> Tables:
    """The cheapest perfect matching. In an odd field, whoever gets the extra node has the bye."""
    size, points = len(history.points), history.points
    line: list[int] = []  # Neighbours are ideal rivals: a score group's top half meets its bottom.
    for _, tied in groupby(range(size), key=points.__getitem__):
        group = list(tied)
        if len(line) % 2:
            line.append(group.pop(0))
        half = len(group) // 2
        line += [e for both in zip(group[:half], group[half:], strict=False) for e in both]
        line += group[2 * half :]
    levels = {value: level for level, value in enumerate(sorted(set(points)))}
    edges = []
    for i, a in enumerate(line):
        for distance, b in enumerate(line[i + 1 : i + 1 + window]):
            gap = levels[points[a]] - levels[points[b]]
            cost = _REMATCH * history.met[a].get(b, 0) ** 2 + _POINT_GAP * gap * gap + distance
            clash = max(0, history.seat_balances[a] * history.seat_balances[b])
            edges.append((a, b, cost + _SAME_SIDE * clash))
    if size % 2:
        for a in _bye_candidates(history):
            edges.append((a, size, _POINT_GAP * (levels[points[a]] + 1) ** 2 * 2 + 2 * (size - a)))
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size + size % 2))
    ceiling = max(cost for _, _, cost in edges) + 1
    graph.add_edges_from([(a, b, ceiling - cost) for a, b, cost in edges])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [[entrant for entrant in both if entrant < size] for both in matched]


def _bye_candidates(history: PairingHistory) -> list[int]:
    fewest = min(history.idle_rounds)
    return [entrant for entrant, idle in enumerate(history.idle_rounds) if idle == fewest]


def _plan_ahead(history: PairingHistory, best: Tables, rounds_left: int) -> Tables:
    """In a small field the best pairing can force a later rematch. Avoids that if it can."""
    size = len(history.points)
    barred = [set(met) for met in history.met]
    if size % 2:
        barred.append(set(range(size)) - set(_bye_candidates(history)))
        for entrant in barred[size]:
            barred[entrant].add(size)
    rounds = min(rounds_left, len(barred) - 1 - max(map(len, barred)))
    if rounds < 2:
        return best
    padded = [table if len(table) == 2 else [*table, size] for table in best]
    has_rematch = any(_repeats(history, table) for table in best)
    if not has_rematch and _Search(barred).lasts(padded, rounds):
        return best
    search = _Search(barred)
    for tables in search.seatings(list(range(len(barred))), [2] * len(padded)):
        if search.lasts(tables, rounds):
            return [[entrant for entrant in table if entrant < size] for table in tables]
    return best


class _Search:
    """Backtracks over seatings without a rematch, nearest rivals first, up to a limit of steps."""

    def __init__(self, barred: Sequence[set[int]]) -> None:
        self._barred = [set(rivals) for rivals in barred]
        self._steps = _SEARCH_STEPS

    def seatings(self, waiting: list[int], sizes: list[int]) -> Iterator[Tables]:
        if not waiting:
            yield []
        for size in sorted(set(sizes), reverse=True):
            other_sizes = list(sizes)
            other_sizes.remove(size)
            for table in self._tables(waiting[:1], waiting[1:], size):
                for rest in self.seatings([e for e in waiting if e not in table], other_sizes):
                    yield [table, *rest]

    def _tables(self, seated: list[int], others: list[int], size: int) -> Iterator[list[int]]:
        if len(seated) == size:
            yield seated
            return
        others = [entrant for entrant in others if entrant not in self._barred[seated[-1]]]
        for index, entrant in enumerate(others):
            self._steps -= 1
            if self._steps < 0:
                return
            yield from self._tables([*seated, entrant], others[index + 1 :], size)

    def lasts(self, pairs: Tables, rounds: int) -> bool:
        """Whether these pairs can be the first of so many rounds without a rematch."""
        if rounds == 1:
            return True
        self._toggle(pairs)
        following = self.seatings(list(range(len(self._barred))), [2] * len(pairs))
        found = any(self.lasts(tables, rounds - 1) for tables in following)
        self._toggle(pairs)
        return found

    def _toggle(self, pairs: Tables) -> None:
        for a, b in pairs:
            self._barred[a] ^= {b}
            self._barred[b] ^= {a}


def _larger(history: PairingHistory, table_size: int, chance: random.Random) -> Tables:
    size = len(history.points)
    sizes = table_sizes(size, table_size)
    by_claim = sorted(range(size), key=lambda entrant: (history.idle_rounds[entrant], -entrant))
    byes = by_claim[: size - sum(sizes)]
    playing = [entrant for entrant in range(size) if entrant not in byes]
    waiting = iter(playing)
    tables = [[next(waiting) for _ in range(seats)] for seats in sizes]
    _improve(history, tables, chance)
    if size <= _MAX_SEARCHED_FIELD and any(_repeats(history, table) for table in tables):
        tables = next(_Search([set(met) for met in history.met]).seatings(playing, sizes), tables)
    return tables + [[entrant] for entrant in byes]


def _improve(history: PairingHistory, tables: Tables, chance: random.Random) -> None:
    """Local search: moves entrants away from tables with a rematch, if that adds no others.

    It looks at the next tables first and further off as it fails, so that points stay close.
    """
    repeats = [_repeats(history, table) for table in tables]
    troubled = [index for index, count in enumerate(repeats) if count]
    failures = 0
    for _ in range(min(_SEARCH_STEPS, _SWAPS_A_PLAYER * len(history.points))):
        if not troubled or len(tables) == 1:
            return
        here = chance.choice(troubled)
        reach = 1 + failures // 20
        there = chance.randint(max(0, here - reach), min(len(tables) - 1, here + reach))
        if there == here:
            continue
        one, other = list(tables[here]), list(tables[there])
        i, j = chance.randrange(len(one)), chance.randrange(len(other))
        one[i], other[j] = other[j], one[i]
        after = _repeats(history, one), _repeats(history, other)
        gain = repeats[here] + repeats[there] - sum(after)
        failures = 0 if gain > 0 else failures + 1
        # Once stuck, it also takes swaps that gain nothing, to get off the plateau.
        if gain > 0 or (gain == 0 and reach > 2):
            tables[here], tables[there] = one, other
            repeats[here], repeats[there] = after
            troubled = [index for index, count in enumerate(repeats) if count]
