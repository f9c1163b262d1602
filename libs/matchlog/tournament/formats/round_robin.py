"""Round robins by Berger tables, with extra rounds for games that a swap or a late entry left."""

from collections.abc import Sequence
from itertools import combinations

import rustworkx

from matchlog.tournament.state import Tournament


def berger(size: int, round_: int) -> list[tuple[int, int]]:
    """The pairs of a round, all counted from 0, for an even size. The first has the first seat."""
    last = size - 1
    pivot = round_ * (size // 2) % last
    others = [((pivot + step) % last, (pivot - step) % last) for step in range(1, size // 2)]
    return [(last, pivot) if round_ % 2 else (pivot, last), *others]


def groups(tournament: Tournament) -> list[list[str]]:
    """Assigns seeds to groups in snake order (A, B, B, A). A late entrant joins the smallest."""
    ready = tournament.ready()
    if not tournament.league_rounds:
        count = max(1, min(tournament.settings.groups, len(ready) // 2))
        lanes = [*range(count), *reversed(range(count))]
        return [
            [e for i, e in enumerate(ready) if lanes[i % len(lanes)] == g] for g in range(count)
        ]
    found = [list(group) for group in tournament.league_rounds[-1].groups]
    placed = {entrant for group in found for entrant in group}
    for entrant in ready:
        if entrant not in placed:
            min(found, key=len).append(entrant)
    return found


def rounds_for(entrants: int) -> int:
    return entrants - 1 + entrants % 2


def next_tables(tournament: Tournament) -> list[list[str]]:
    """The next round's pairs and byes; nothing once all have met."""
    rounds, ready = tournament.league_rounds, set(tournament.ready())
    met = {tuple(table.entrants) for round_ in rounds for table in round_.tables}
    now = groups(tournament)
    tables = []
    for group, at_start in zip(now, rounds[0].groups if rounds else now, strict=True):
        pairs = _scheduled(group, len(at_start), len(rounds))
        # Whoever has left still loses by forfeit, so that every rival gets the same from them.
        pairs = [[a, b] for a, b in pairs if met.isdisjoint([(a, b), (b, a)])]
        busy = {entrant for pair in pairs for entrant in pair}
        free = [entrant for entrant in group if entrant in ready and entrant not in busy]
        tables += pairs + _catch_up(free, met)
    busy = {entrant for table in tables for entrant in table}
    byes = [[e] for group in now for e in group if e in ready and e not in busy]
    return tables + byes if tables else []


def _scheduled(group: Sequence[str], size: int, round_: int) -> list[list[str]]:
    if round_ >= rounds_for(size):
        return []
    pairs = berger(size + size % 2, round_)
    return [[group[a], group[b]] for a, b in pairs if max(a, b) < len(group)]


def _catch_up(free: Sequence[str], met: set[tuple[str, ...]]) -> list[list[str]]:
    graph: rustworkx.PyGraph[str, None] = rustworkx.PyGraph()
    graph.add_nodes_from(free)
    pairs = combinations(range(len(free)), 2)
    graph.add_edges_from_no_data(
        [(a, b) for a, b in pairs if met.isdisjoint([(free[a], free[b]), (free[b], free[a])])]
    )
    matched = sorted(map(sorted, rustworkx.max_weight_matching(graph, max_cardinality=True)))
    return [[free[a], free[b]] if (a + b) % 2 else [free[b], free[a]] for a, b in matched]
