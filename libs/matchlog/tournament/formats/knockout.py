"""A knockout as it stands: who is in it, who sits where in the bracket, and who is out."""

from collections.abc import Sequence
from itertools import combinations

from matchlog.core.wording import coded
from matchlog.tournament.formats import bracket
from matchlog.tournament.formats.bracket import FINAL, LOSERS, RESET, Node, SeatSource
from matchlog.tournament.formats.league import league_standings
from matchlog.tournament.settings import DOUBLE_ELIMINATION, Settings
from matchlog.tournament.state import Tournament


def bracket_nodes(settings: Settings, entrants: int) -> tuple[Node, ...]:
    if settings.top_cut:
        return bracket.build(entrants, settings.cut_table_size, settings.cut_double)
    return bracket.build(entrants, settings.table_size, settings.format == DOUBLE_ELIMINATION)


class Knockout:
    def __init__(self, tournament: Tournament, seeds: list[str]) -> None:
        self.seeds = seeds
        self.tables = {t.node: t for r in tournament.rounds for t in r.tables if t.node}
        self._orders = {"": seeds} | {n: t.order(seeds) or [] for n, t in self.tables.items()}
        nodes = bracket_nodes(tournament.settings, len(seeds))
        self._double = nodes[-1].id == RESET
        self._going_on = (tournament.settings.cut_table_size or tournament.settings.table_size) // 2
        self._final = next(node for node in nodes if node.id == FINAL)
        self.nodes = [node for node in nodes if node.id != RESET or self._reset_possible()]

    def entrants(self, node: Node) -> list[str | None]:
        """The entrants at a node, with None for a seat that is not decided yet."""
        if node.id in self.tables:
            return list(self.tables[node.id].entrants)
        if node.id == RESET:
            finish = self._orders.get(FINAL)
            return [*self._unbeaten(), finish[0]] if finish else [None, None]
        return [self._who(source) for source in node.sources]

    def ready(self) -> list[tuple[Node, list[str]]]:
        """The nodes that can be paired now."""
        waiting = ((n, self.entrants(n)) for n in self.nodes if n.id not in self.tables)
        return [(node, list(filter(None, seats))) for node, seats in waiting if all(seats)]

    def exits(self) -> dict[str, tuple[Node, int]]:
        """The node and position at which each entrant's run ended, the winner's too."""
        onward = {source for node in self.nodes for source in node.sources}
        exits: dict[str, tuple[Node, int]] = {}
        for node in self.nodes:
            for entrant in filter(None, self.entrants(node) if node.id == RESET else ()):
                exits.pop(entrant, None)
            for position, entrant in enumerate(self._orders.get(node.id, ())):
                if SeatSource(node.id, position) not in onward:
                    exits[entrant] = node, position
        return exits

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

    def _who(self, source: SeatSource) -> str | None:
        order = self._orders.get(source.node)
        return order[source.position] if order else None

    def _unbeaten(self) -> list[str | None]:
        """The finalists from the winners' side: the better half of a full table."""
        return [self._who(source) for source in self._final.sources[: self._going_on]]

    def _reset_possible(self) -> bool:
        finish = self._orders.get(FINAL)
        return not finish or finish[0] not in self._unbeaten()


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
        _spread(seeds, tiers, bracket_nodes(tournament.settings, len(seeds)))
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
