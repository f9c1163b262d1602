"""Decides what the next round is, in any format, and how many there will be."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, permutations

from matchlog.core.catalog import find_game, open_table, parse_options
from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.tournament.formats import round_robin, swiss
from matchlog.tournament.formats.bracket import RESET
from matchlog.tournament.formats.knockout import Knockout, qualifiers
from matchlog.tournament.formats.league import league_standings
from matchlog.tournament.formats.outcomes import who_played
from matchlog.tournament.settings import ROUND_ROBIN, SWISS
from matchlog.tournament.state import Round, Tournament
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

DEFAULT_DEALS = 3


def league_length(tournament: Tournament) -> int:
    """The rounds that are planned before any knockout."""
    settings, rounds = tournament.settings, tournament.league_rounds
    if tournament.knockout_only:
        return 0
    if tournament.duplicate:
        return settings.rounds or DEFAULT_DEALS
    if settings.format == ROUND_ROBIN:
        needed = round_robin.rounds_for(max(2, *map(len, round_robin.groups(tournament))))
        return max(len(rounds), min(needed, settings.rounds or needed))
    field = sum(len(t.entrants) for t in rounds[0].tables) if rounds else len(tournament.ready())
    return settings.rounds or max(1, (field - 1).bit_length())


def planned_rounds(tournament: Tournament) -> int:
    """All rounds, without a final's reset."""
    seeds = tournament.seeds or tournament.ready()
    if not tournament.seeds and not tournament.knockout_only:
        seeds = seeds[: tournament.settings.top_cut]
    depths = {"": 0}
    if len(seeds) > 1:
        knockout = Knockout(tournament, seeds)
        for node in knockout.nodes:
            if node.id != RESET:
                earlier = max(depths[source.node] for source in node.sources)
                depths[node.id] = earlier + bool(knockout.entrants(node))
    return max(len(tournament.rounds), league_length(tournament) + max(depths.values()))


def _league_goes_on(tournament: Tournament) -> bool:
    if tournament.seeds or tournament.knockout_only:
        return False
    played = len(tournament.rounds)
    if tournament.settings.format == ROUND_ROBIN:
        cut_short = 0 < tournament.settings.rounds <= played
        return not cut_short and bool(round_robin.next_tables(tournament))
    return played < league_length(tournament)


def finished(tournament: Tournament) -> bool:
    """It can become false again, after a correction, a reinstatement or an added round."""
    if not tournament.rounds or not all(round_.done for round_ in tournament.rounds):
        return False
    if tournament.revealed:
        return True
    if tournament.seeds:
        return not Knockout(tournament, tournament.seeds).ready()
    more = _league_goes_on(tournament) or tournament.settings.top_cut
    return not more or len(tournament.ready()) < 2


def obstacle(tournament: Tournament) -> str:
    """Why no round can be paired now; empty if one can. A bracket need not wait for all tables."""
    if tournament.revealed:
        return coded("tournament/seed-revealed")
    if finished(tournament):
        return coded("tournament/over")
    playing = [table for r in tournament.rounds for table in r.tables if not table.done]
    if tournament.seeds:
        busy = {entrant for table in playing for entrant in table.entrants}
        ready = Knockout(tournament, tournament.seeds).ready()
        has_table = any(len(entrants) > 1 for _, entrants in ready)  # Byes alone can wait.
        if has_table and all(busy.isdisjoint(entrants) for _, entrants in ready):
            return ""
    if playing:
        return coded("tournament/results-pending", count=len(playing))
    if tournament.duplicate:
        return _team_obstacle(tournament)
    if (count := len(tournament.ready())) >= 2:
        left = count - len(_excused(tournament))
        return "" if left >= 2 else coded("tournament/too-many-excused", count=left)
    if tournament.settings.check_in:
        return coded("tournament/too-few-checked-in", count=count)
    return coded("tournament/too-few-players", count=count)


def _excused(tournament: Tournament) -> list[str]:
    """Those who get the bye that they asked for, if the next round is a Swiss round."""
    if tournament.settings.format != SWISS or not _league_goes_on(tournament):
        return []
    return [player.id for player in tournament.ready_players() if player.excused]


def _team_obstacle(tournament: Tournament) -> str:
    settings, line_ups = tournament.settings, tournament.line_ups()
    if len(line_ups) < 2:
        return coded("tournament/too-few-teams", count=len(line_ups))
    game, options = find_game(settings.game), parse_options(settings.options_json)
    for size, team in {len(members): team for team, members in line_ups.items()}.items():
        try:
            open_table(game, size, options, settings.rules_version)
        except InputError as error:
            return coded(
                "tournament/team-cannot-play",
                team=quote(tournament.teams[team].name),
                cause=str(error),
            )
    return ""


def next_round(tournament: Tournament) -> Entry.Paired:
    if tournament.duplicate:
        return Entry.Paired(tables=[Entry.Pairing(entrants=[team]) for team in tournament.ready()])
    if not _league_goes_on(tournament):
        return _knockout_round(tournament)
    if tournament.settings.format == ROUND_ROBIN:
        return Entry.Paired(
            tables=[Entry.Pairing(entrants=table) for table in round_robin.next_tables(tournament)],
            groups=[Entry.Group(entrants=group) for group in round_robin.groups(tournament)],
        )
    return _swiss_round(tournament)


def _knockout_round(tournament: Tournament) -> Entry.Paired:
    seeds, seats = tournament.seeds or qualifiers(tournament), _SeatHistory(tournament.rounds)
    ready = sorted(Knockout(tournament, seeds).ready(), key=lambda found: len(found[1]) == 1)
    tables = [Entry.Pairing(entrants=seats.rotate(who), node=node.id) for node, who in ready]
    warnings = [] if tournament.seeds or tournament.knockout_only else _cut_ties(tournament, seeds)
    return Entry.Paired(tables=tables, seeds=seeds, warnings=warnings)


def stored_warnings(tournament: Tournament, proposal: Round) -> list[str]:
    """The warnings that the log holds for a proposal, with their codes.

    The log has only their English, so they are worked out again. One that no longer comes out the
    same, as when a namesake has entered since, stays in English.
    """
    if not proposal.warnings:
        return []
    if proposal.seeds:
        derived = _cut_ties(tournament, proposal.seeds)
    else:
        derived = _forced_rematches(tournament, [table.as_paired for table in proposal.tables])
    with_codes = {warning: warning for warning in derived}
    return [with_codes.get(warning, warning) for warning in proposal.warnings]


def _cut_ties(tournament: Tournament, seeds: Sequence[str]) -> list[str]:
    rows, labels, ready = league_standings(tournament), tournament.labels(), set(tournament.ready())
    through = {(row.group, row.rank) for row in rows if row.id in seeds}
    return [
        coded("tournament/cut-by-seeding", name=labels[row.id])
        for row in rows
        if row.id in ready and row.id not in seeds and (row.group, row.rank) in through
    ]


def _swiss_round(tournament: Tournament) -> Entry.Paired:
    excused, rounds = _excused(tournament), tournament.rounds
    ready = set(tournament.ready()).difference(excused)
    rows = [row for row in league_standings(tournament) if row.id in ready]
    chance = tournament.chance(f"round {len(rounds) + 1}")
    if not rounds and tournament.settings.table_size > 2:
        chance.shuffle(rows)  # Or the top seeds would share the first table.
    position = {row.id: index for index, row in enumerate(rows)}
    met: list[Counter[int]] = [Counter() for _ in rows]
    idle_rounds = [len(rounds)] * len(rows)
    for table in (table for round_ in rounds for table in round_.tables if not table.bye):
        for id_ in position.keys() & table.present:
            idle_rounds[position[id_]] -= 1
        here = [position[entrant] for entrant in who_played(table) if entrant in position]
        for entrant in here:
            met[entrant].update(rival for rival in here if rival != entrant)
    seats = _SeatHistory(rounds)
    seat_balances = [seats.seat_balance(row.id) for row in rows]
    history = swiss.PairingHistory(
        [float(row.points) for row in rows], met, idle_rounds, seat_balances
    )
    rounds_left = league_length(tournament) - len(rounds)
    tables = swiss.pair(history, tournament.settings.table_size, rounds_left, chance)
    # Alternate the order, so that the higher-ranked entrant does not always get the first seat.
    turned = (table[::-1] if number % 2 else table for number, table in enumerate(tables))
    seated = [seats.rotate([rows[index].id for index in table]) for table in turned]
    requested = [Entry.Pairing(entrants=[entrant], requested=True) for entrant in excused]
    return Entry.Paired(
        tables=[Entry.Pairing(entrants=entrants) for entrants in seated] + requested,
        warnings=_forced_rematches(tournament, seated),
    )


def _forced_rematches(tournament: Tournament, tables: Sequence[Sequence[str]]) -> list[str]:
    if count := len(rematches(tournament, tables)):
        return [coded("tournament/rematches-forced", count=count)]
    return []


def rematches(
    tournament: Tournament, tables: Sequence[Sequence[str]]
) -> list[tuple[int, str, str]]:
    """The pairs at these tables who have met before, each after its table's number."""
    played = (table for round_ in tournament.rounds for table in round_.tables)
    met = {frozenset(pair) for table in played for pair in combinations(who_played(table), 2)}
    pairs = ((n, a, b) for n, table in enumerate(tables, 1) for a, b in combinations(table, 2))
    return [(number, a, b) for number, a, b in pairs if {a, b} in met]


class _SeatHistory:
    """Gives each entrant the seat that they have had least, and if possible not their last one."""

    def __init__(self, rounds: Sequence[Round]) -> None:
        self._times: Counter[tuple[str, int]] = Counter()
        self._last: dict[str, int] = {}
        for table in (table for round_ in rounds for table in round_.tables if not table.bye):
            for seat, entrant in enumerate(table.entrants):
                self._times[entrant, seat] += 1
                self._last[entrant] = seat

    def seat_balance(self, entrant: str) -> int:
        return self._times[entrant, 0] - self._times[entrant, 1]

    def rotate(self, entrants: Sequence[str]) -> tuple[str, ...]:
        return min(permutations(entrants), key=self._staleness)

    def _staleness(self, order: Sequence[str]) -> tuple[int, int]:
        times = sum(self._times[entrant, seat] for seat, entrant in enumerate(order))
        return times, sum(self._last.get(entrant) == seat for seat, entrant in enumerate(order))
