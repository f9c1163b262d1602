"""A knockout as it stands: who is in it, who sits where in the bracket, and who is out.

Nobody goes on by forfeiting, so a place can stay empty. The node that it feeds then has a seat
less. With one entrant left that node is a bye, and with none it is skipped.
"""

from collections.abc import Sequence
from itertools import combinations

from matchlog.core.wording import coded
from matchlog.tournament.formats import bracket, version_1
from matchlog.tournament.formats.bracket import FINAL, LOSERS, RESET, Node, SeatSource
from matchlog.tournament.formats.league import league_standings
from matchlog.tournament.settings import DOUBLE_ELIMINATION, Settings
from matchlog.tournament.state import Tournament
from matchlog.tournament.tables import PairedTable


def bracket_nodes(tournament: Tournament, entrants: int) -> tuple[Node, ...]:
    settings = tournament.settings
    double = settings.cut_double or settings.format == DOUBLE_ELIMINATION
    drops = version_1.drop_order if tournament.version == 1 else bracket.drop_order
    return bracket.build(entrants, _table_size(settings), double, drops)


def _table_size(settings: Settings) -> int:
    return settings.cut_table_size or settings.table_size


def finishing_order(tournament: Tournament, table: PairedTable) -> list[str] | None:
    """Who takes each place at a knockout's table; None until that is known.

    If so many forfeit that one of them would go on or win, none of them takes a place.
    """
    if table.kept_order is not None:
        return table.kept_order
    order = table.order(tournament.seeds)
    if order is None or tournament.version == 1:
        return order
    if table.node in (FINAL, RESET):
        going_on = 1
    else:  # A bye cannot be forfeited, so one who has left may still return.
        going_on = 0 if table.bye else _table_size(tournament.settings) // 2
    return order if len(table.present) >= going_on else order[: len(table.present)]


class Knockout:
    def __init__(self, tournament: Tournament, seeds: list[str]) -> None:
        self.seeds = seeds
        self.tables = {t.node: t for r in tournament.rounds for t in r.tables if t.node}
        self._size = _table_size(tournament.settings)
        nodes = bracket_nodes(tournament, len(seeds))
        self._orders = {"": seeds}
        for node in nodes:
            if table := self.tables.get(node.id):
                if (order := finishing_order(tournament, table)) is not None:
                    self._orders[node.id] = order
            elif node.sources and not self._seats(node.sources):
                self._orders[node.id] = []
        self._double = nodes[-1].id == RESET
        self._final = next(node for node in nodes if node.id == FINAL)
        self.nodes = [node for node in nodes if node.id != RESET or self._reset_possible()]

    def entrants(self, node: Node) -> list[str | None]:
        """The entrants at a node: None for a seat that is not decided yet, and no empty seat."""
        if node.id in self.tables:
            return list(self.tables[node.id].entrants)
        if node.id == RESET:
            finish = self._orders.get(FINAL)
            return [*self._unbeaten(), finish[0]] if finish else [None, None]
        return self._seats(node.sources)

    def finish(self, node: Node) -> list[str]:
        """Who has taken each place at a node, the first first."""
        return self._orders.get(node.id, [])

    @property
    def without_champion(self) -> bool:
        return self._orders.get(self.nodes[-1].id) == []

    def ready(self) -> list[tuple[Node, list[str]]]:
        """The nodes that can be paired now."""
        waiting = ((n, self.entrants(n)) for n in self.nodes if n.id not in self.tables)
        return [(n, list(filter(None, seats))) for n, seats in waiting if seats and all(seats)]

    def exits(self) -> dict[str, tuple[Node, int]]:
        """The node and position at which each entrant's run ended, the winner's too."""
        onward = {source: node for node in self.nodes for source in node.sources}
        exits: dict[str, tuple[Node, int]] = {}
        for node in self.nodes:
            for entrant in filter(None, self.entrants(node) if node.id == RESET else ()):
                exits.pop(entrant, None)
            for position, entrant in enumerate(self.finish(node)):
                if SeatSource(node.id, position) not in onward:
                    exits[entrant] = node, position
            # They rank with those who went out of the losers' side where they would have joined it.
            stage = onward.get(SeatSource(node.id, self._size // 2), node)
            exits |= dict.fromkeys(self.unplaced(node), (stage, self._size - 1))
        return exits

    def unplaced(self, node: Node) -> list[str]:
        """Those who forfeited at a node and were left without a place."""
        if node.id not in self.tables or node.id not in self._orders:
            return []
        return [e for e in self.tables[node.id].entrants if e not in self._orders[node.id]]

    def title(self, node: Node) -> str:
        if node.side == RESET:
            return coded("tournament/final-reset")
        if node.side == FINAL:
            return coded("tournament/grand-final") if self._double else coded("tournament/final")
        if node.side == LOSERS:
            return coded("tournament/losers-round", number=node.level)
        if self._double:
            return coded("tournament/winners-round", number=node.level)
        match max(other.level for other in self.nodes) - node.level:
            case 0:
                return coded("tournament/semi-final")
            case 1:
                return coded("tournament/quarter-final")
        return coded("tournament/knockout-round", number=node.level)

    def _seats(self, sources: Sequence[SeatSource]) -> list[str | None]:
        seats: list[str | None] = []
        for node, position in sources:
            seats += self._orders[node][position : position + 1] if node in self._orders else [None]
        return seats

    def _unbeaten(self) -> list[str | None]:
        """The finalists from the winners' side: the better half of a full table."""
        return self._seats(self._final.sources[: self._size // 2])

    def _reset_possible(self) -> bool:
        finish, unbeaten = self._orders.get(FINAL), self._unbeaten()
        if finish is None:
            return bool(unbeaten)
        return bool(finish and unbeaten) and finish[0] not in unbeaten


def dependent_tables(before: Tournament, after: Tournament, key: str) -> list[PairedTable]:
    """The later tables whose seats hang on a place that has changed at this table of a knockout.

    It follows the bracket, not the players, since a place that was empty has no player to follow.
    """
    round_, table = before.table(key)
    old, new = finishing_order(before, table) or [], finishing_order(after, after.table(key)[1])
    places = range(_table_size(before.settings))
    changed = {
        SeatSource(table.node, p) for p in places if new is None or old[p : p + 1] != new[p : p + 1]
    }
    later = before.rounds[before.rounds.index(round_) + 1 :]
    # A swap involves two tables, so neither can stand without the other.
    swapped = [{t.node for t in r.tables if t.swapped} for r in later]
    nodes, hit = bracket_nodes(before, len(before.seeds)), set[str]()
    while reached := {
        node.id
        for node in nodes
        if node.id not in hit and not changed.isdisjoint(node.sources or [SeatSource(FINAL, 0)])
    }:
        hit |= reached.union(*(group for group in swapped if group & reached))
        changed = {SeatSource(node, place) for node in hit for place in places}
    return [table for round_ in later for table in round_.tables if table.node in hit]


def qualifiers(tournament: Tournament) -> list[str]:
    """Who would be in the knockout if it began now, the top seed first."""
    ready = tournament.ready()
    if tournament.knockout_only:
        return ready
    eligible = set(ready)
    tiers: dict[str, tuple[int, str]] = {}
    taken: dict[str, int] = {}
    rows = [row for row in league_standings(tournament) if row.id in eligible]
    for row in rows:
        taken[row.group] = taken.get(row.group, 0) + 1
        tiers[row.id] = taken[row.group], row.group
    # Groups differ in size, so like places are compared by points for each table played.
    rows.sort(key=lambda row: (tiers[row.id][0], -row.points / max(1, row.played)))
    seeds = [row.id for row in rows[: tournament.settings.top_cut]]
    if len(taken) > 1 and len(seeds) > 2:
        _spread(seeds, tiers, bracket_nodes(tournament, len(seeds)))
    return seeds


def _spread(seeds: list[str], tiers: dict[str, tuple[int, str]], nodes: Sequence[Node]) -> None:
    """Swaps seeds with the same place in their groups, while that makes group-mates meet later."""
    onward = {source: node.id for node in nodes for source in node.sources}
    paths = []
    for seed in range(len(seeds)):
        path = [onward[SeatSource("", seed)]]
        while after := onward.get(SeatSource(path[-1], 0)):
            path.append(after)
        paths.append(set(path))
    # The sooner two seeds can meet, the more of the way to the final they share.
    clash = [[len(seeds) ** len(one & other) for other in paths] for one in paths]

    def cost(seed: int) -> int:
        group = tiers[seeds[seed]][1]
        return sum(
            clash[seed][s] for s, e in enumerate(seeds) if s != seed and tiers[e][1] == group
        )

    improved = True
    while improved:
        improved = False
        for low, high in combinations(reversed(range(len(seeds))), 2):
            if tiers[seeds[low]][0] != tiers[seeds[high]][0]:
                continue
            before = cost(low) + cost(high)
            seeds[low], seeds[high] = seeds[high], seeds[low]
            if cost(low) + cost(high) < before:
                improved = True
            else:
                seeds[low], seeds[high] = seeds[high], seeds[low]
