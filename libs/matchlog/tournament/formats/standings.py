"""The standings of any format."""

from bisect import bisect_left, bisect_right
from collections import Counter
from fractions import Fraction

from matchlog.core.wording import coded
from matchlog.tournament.formats.criteria import Criterion, Term, format_number, total
from matchlog.tournament.formats.knockout import Knockout, finishing_order
from matchlog.tournament.formats.league import StandingsRow, league_standings, ranked
from matchlog.tournament.state import DISQUALIFIED, Round, Tournament
from matchlog.tournament.tables import PairedTable


def standings(tournament: Tournament) -> list[StandingsRow]:
    if tournament.duplicate:
        return _duplicate_standings(tournament)
    if tournament.seeds:
        return _knockout_standings(tournament)
    if tournament.knockout_only:
        return [StandingsRow(entrant, rank=1) for entrant in tournament.ready()]
    return league_standings(tournament)


def table_places(tournament: Tournament, table: PairedTable) -> list[int]:
    """The places of a finished table's players. Whoever forfeited is never first."""
    places = list(table.places().values())
    if tournament.version > 1 and not table.present:
        places = [len(places)] * len(places)
    if table.node and table.kept_order is None and (order := finishing_order(tournament, table)):
        return [order.index(e) + 1 if e in order else len(places) for e in table.entrants]
    return places


def compare_teams(tournament: Tournament, deal: Round) -> dict[str, tuple[int, int, int]]:
    """For each team with a result: how many teams it beat, tied with, and was beaten by."""
    fields: dict[int, dict[str, tuple[int, ...]]] = {}
    for table in deal.tables:
        if table.done:
            fields.setdefault(_field(tournament, table), {})[table.entrants[0]] = _merit(table)
    compared = {}
    for merits in fields.values():
        ordered = sorted(merits.values())
        for team, merit in merits.items():
            below, up_to = bisect_left(ordered, merit), bisect_right(ordered, merit)
            compared[team] = below, up_to - below - 1 if merit else 0, len(ordered) - up_to
    return compared


def _field(tournament: Tournament, table: PairedTable) -> int:
    """Teams are compared with those of the same field: their size, or 0 for all teams."""
    return len(table.members) if tournament.settings.rank_by_size else 0


def _merit(table: PairedTable) -> tuple[int, ...]:
    """A team's result as a sort key. A forfeit's is empty, which sorts below every other."""
    games = table.games()
    return tuple(games[0][1].rank) if games and not table.absent else ()


def _duplicate_standings(tournament: Tournament) -> list[StandingsRow]:
    """Only closed deals count: a score known sooner would tell other teams their target."""
    sizes = {team: len(members) for team, members in tournament.line_ups().items()}
    sizes |= {t.entrants[0]: len(t.members) for r in tournament.rounds for t in r.tables}
    terms: dict[str, list[Term]] = {t: [] for t in tournament.teams if t in sizes}
    deals = {number: deal for number, deal in enumerate(tournament.rounds, 1) if deal.deal_closed}
    fields = {
        number: Counter(_field(tournament, table) for table in deal.tables if table.done)
        for number, deal in deals.items()
    }
    for number, deal in deals.items():
        compared = compare_teams(tournament, deal)
        for table in (table for table in deal.tables if table.done):
            team, field = table.entrants[0], _field(tournament, table)
            if table.absent:
                term: Term = Fraction(0), coded("tournament/deal-forfeited", deal=number)
            else:
                term = _matchpoints(number, *compared[team])
                if tournament.version > 1:
                    most = max(teams[field] for teams in fields.values())
                    term = _neuberg(term, fields[number][field], most)
            terms[team].append(term)
    rows = []
    for team, own in terms.items():
        criterion = total("matchpoints", own)
        group = ""
        if tournament.settings.rank_by_size:
            group = coded("tournament/teams-of", size=sizes[team])
        rows.append(StandingsRow(team, group, 0, criterion.value, len(own), [criterion]))
    return ranked(tournament, rows)


def _matchpoints(deal: int, beaten: int, tied: int, above: int) -> Term:
    origin = coded("tournament/deal-compared", deal=deal, beat=beaten, tied=tied, behind=above)
    return Fraction(2 * beaten + tied), origin


def _neuberg(term: Term, teams: int, most: int) -> Term:
    """Neuberg's formula: the matchpoints if each of the results had come up most / teams times."""
    if teams == most:
        return term
    points, origin = term
    words = coded(
        "tournament/neuberg", deal=origin, points=format_number(points), most=most, teams=teams
    )
    return (points + 1) * most / teams - 1, words


def _knockout_standings(tournament: Tournament) -> list[StandingsRow]:
    """Ranks by the stage reached. Those who missed the cut follow, in their league order."""
    knockout = Knockout(tournament, tournament.seeds)
    exits = knockout.exits()
    forfeited_at = {e: node for node in knockout.nodes for e in knockout.unplaced(node)}
    stages = list(dict.fromkeys((node.side, node.level) for node in knockout.nodes))
    league = [] if tournament.knockout_only else league_standings(tournament)
    rows = {id_: StandingsRow(id_) for id_ in knockout.seeds} | {row.id: row for row in league}
    keys = {row.id: (1, row.rank, 0) for row in league}
    for entrant in knockout.seeds:
        keys[entrant], words = (0, -len(stages), 0), coded("tournament/still-in")
        if entrant in exits:
            node, position = exits[entrant]
            keys[entrant] = 0, -stages.index((node.side, node.level)), position
            words = coded(
                "tournament/knockout-exit", stage=knockout.title(node), place=position + 1
            )
        if entrant in forfeited_at:
            stage = knockout.title(forfeited_at[entrant])
            words = coded("tournament/knockout-forfeit", stage=stage)
        tables = [t for t in knockout.tables.values() if entrant in t.entrants and t.done]
        rows[entrant].played += sum(not table.bye for table in tables)
        stage_reached = Fraction(-keys[entrant][1] + 1)
        rows[entrant].criteria.insert(0, Criterion("knockout", stage_reached, words))
    final = {e: (tournament.entrant(e).status == DISQUALIFIED, *key) for e, key in keys.items()}
    ordered = sorted(final.values())
    best_rank = 2 if knockout.without_champion else 1
    for row in rows.values():
        row.group, row.rank = "", max(best_rank, bisect_left(ordered, final[row.id]) + 1)
    return sorted(rows.values(), key=lambda row: row.rank)
