"""The standings of any format."""

from bisect import bisect_left, bisect_right
from fractions import Fraction

from matchlog.core.wording import coded
from matchlog.tournament.formats.criteria import Criterion, Term, total
from matchlog.tournament.formats.knockout import Knockout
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


def compare_teams(tournament: Tournament, deal: Round) -> dict[str, tuple[int, int, int]]:
    """For each team with a result: how many teams it beat, tied with, and was beaten by."""
    fields: dict[int, dict[str, tuple[int, ...]]] = {}
    for table in deal.tables:
        if table.done:
            size = len(table.members) if tournament.settings.rank_by_size else 0
            fields.setdefault(size, {})[table.entrants[0]] = _merit(table)
    compared = {}
    for merits in fields.values():
        ordered = sorted(merits.values())
        for team, merit in merits.items():
            below, up_to = bisect_left(ordered, merit), bisect_right(ordered, merit)
            compared[team] = below, up_to - below - 1 if merit else 0, len(ordered) - up_to
    return compared


def _merit(table: PairedTable) -> tuple[int, ...]:
    """A team's result as a sort key. A forfeit's is empty, which sorts below every other."""
    games = table.games()
    return tuple(games[0][1].rank) if games and not table.absent else ()


def _duplicate_standings(tournament: Tournament) -> list[StandingsRow]:
    """Only closed deals count: a score known sooner would tell other teams their target."""
    sizes = {team: len(members) for team, members in tournament.line_ups().items()}
    sizes |= {t.entrants[0]: len(t.members) for r in tournament.rounds for t in r.tables}
    terms: dict[str, list[Term]] = {t: [] for t in tournament.teams if t in sizes}
    for number, deal in enumerate(tournament.rounds, 1):
        compared = compare_teams(tournament, deal) if deal.deal_closed else {}
        forfeited = {team for table in deal.tables for team in table.absent}
        for team, (beaten, tied, above) in compared.items():
            if team in forfeited:
                origin = coded("tournament/deal-forfeited", deal=number)
            else:
                origin = coded(
                    "tournament/deal-compared", deal=number, beat=beaten, tied=tied, behind=above
                )
            terms[team].append((Fraction(2 * beaten + tied), origin))
    rows = []
    for team, own in terms.items():
        criterion = total("matchpoints", own)
        group = ""
        if tournament.settings.rank_by_size:
            group = coded("tournament/teams-of", size=sizes[team])
        rows.append(StandingsRow(team, group, 0, criterion.value, len(own), [criterion]))
    return ranked(tournament, rows)


def _knockout_standings(tournament: Tournament) -> list[StandingsRow]:
    """Ranks by the stage reached. Those who missed the cut follow, in their league order."""
    knockout = Knockout(tournament, tournament.seeds)
    exits = knockout.exits()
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
        tables = [t for t in knockout.tables.values() if entrant in t.entrants and t.done]
        rows[entrant].played += sum(not table.bye for table in tables)
        stage_reached = Fraction(-keys[entrant][1] + 1)
        rows[entrant].criteria.insert(0, Criterion("knockout", stage_reached, words))
    final = {e: (tournament.entrant(e).status == DISQUALIFIED, *key) for e, key in keys.items()}
    ordered = sorted(final.values())
    for row in rows.values():
        row.group, row.rank = "", bisect_left(ordered, final[row.id]) + 1
    return sorted(rows.values(), key=lambda row: row.rank)
