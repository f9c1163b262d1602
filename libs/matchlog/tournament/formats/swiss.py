"""Swiss pairing. Entrants are numbers here: 0 leads the standings.

In order of weight: byes go round; nobody meets a rival again; equal points sit together; both
of a pair get the side that they are due.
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
class Field:
    points: Sequence[float]
    met: Sequence[Counter[int]]
    """How often each has played each other."""
    rests: Sequence[int]
    """Rounds without a table: byes, and rounds missed, so that staying away earns no bye."""
    leanings: Sequence[int]
    """How much more often each has had the first seat than the second."""


def pair(field: Field, table_size: int, rounds_left: int, chance: random.Random) -> Tables:
    """Tables from the top down, then each bye as a table of one."""
    tables = _pairs(field, rounds_left) if table_size == 2 else _larger(field, table_size, chance)
    return sorted(map(sorted, tables), key=lambda table: (len(table) == 1, table))


def _repeats(field: Field, table: Sequence[int]) -> int:
    return sum(field.met[a].get(b, 0) for a, b in combinations(table, 2))


def _pairs(field: Field, rounds_left: int) -> Tables:
    size = len(field.points)
    tables = _match(field, _WINDOW)
    if size > _WINDOW and any(_repeats(field, table) for table in tables):
        tables = _match(field, size)
    return _plan_ahead(field, tables, rounds_left) if size <= _MAX_PLANNED_FIELD else tables


def _match(field: Field, window: int) -> Tables:
    """The cheapest perfect matching. In an odd field, whoever gets the extra node has the bye."""
    size, points = len(field.points), field.points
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
            cost = _REMATCH * field.met[a].get(b, 0) ** 2 + _POINT_GAP * gap * gap + distance
            clash = max(0, field.leanings[a] * field.leanings[b])
            edges.append((a, b, cost + _SAME_SIDE * clash))
    if size % 2:
        for a in _due_a_bye(field):
            edges.append((a, size, _POINT_GAP * (levels[points[a]] + 1) ** 2 * 2 + 2 * (size - a)))
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size + size % 2))
    ceiling = max(cost for _, _, cost in edges) + 1
    graph.add_edges_from([(a, b, ceiling - cost) for a, b, cost in edges])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [[entrant for entrant in both if entrant < size] for both in matched]


def _due_a_bye(field: Field) -> list[int]:
    fewest = min(field.rests)
    return [entrant for entrant, rests in enumerate(field.rests) if rests == fewest]


def _plan_ahead(field: Field, best: Tables, rounds_left: int) -> Tables:
    """In a small field the best round can force a rematch later. Then take one that does not."""
    size = len(field.points)
    barred = [set(met) for met in field.met]
    if size % 2:
        barred.append(set(range(size)) - set(_due_a_bye(field)))
        for entrant in barred[size]:
            barred[entrant].add(size)
    rounds = min(rounds_left, len(barred) - 1 - max(map(len, barred)))
    if rounds < 2:
        return best
    padded = [table if len(table) == 2 else [*table, size] for table in best]
    if not any(_repeats(field, table) for table in best) and _Search(barred).lasts(padded, rounds):
        return best
    search = _Search(barred)
    for tables in search.seatings(list(range(len(barred))), [2] * len(padded)):
        if search.lasts(tables, rounds):
            return [[entrant for entrant in table if entrant < size] for table in tables]
    return best


class _Search:
    """Backtracks over seatings without a rematch, nearest rivals first, for a bounded while."""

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


def _larger(field: Field, table_size: int, chance: random.Random) -> Tables:
    size = len(field.points)
    sizes = table_sizes(size, table_size)
    by_claim = sorted(range(size), key=lambda entrant: (field.rests[entrant], -entrant))
    byes = by_claim[: size - sum(sizes)]
    playing = [entrant for entrant in range(size) if entrant not in byes]
    waiting = iter(playing)
    tables = [[next(waiting) for _ in range(seats)] for seats in sizes]
    _improve(field, tables, chance)
    if size <= _MAX_SEARCHED_FIELD and any(_repeats(field, table) for table in tables):
        tables = next(_Search([set(met) for met in field.met]).seatings(playing, sizes), tables)
    return tables + [[entrant] for entrant in byes]


def _improve(field: Field, tables: Tables, chance: random.Random) -> None:
    """Local search: swaps someone at a table with a rematch away, unless that makes more of them.

    It looks at the next tables first and further off as it fails, so that points stay close.
    """
    repeats = [_repeats(field, table) for table in tables]
    troubled = [index for index, count in enumerate(repeats) if count]
    failures = 0
    for _ in range(min(_SEARCH_STEPS, _SWAPS_A_PLAYER * len(field.points))):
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
        after = _repeats(field, one), _repeats(field, other)
        gain = repeats[here] + repeats[there] - sum(after)
        failures = 0 if gain > 0 else failures + 1
        # Once stuck, it also takes swaps that gain nothing, to get off the plateau.
        if gain > 0 or (gain == 0 and reach > 2):
            tables[here], tables[there] = one, other
            repeats[here], repeats[there] = after
            troubled = [index for index, count in enumerate(repeats) if count]
