"""Builds the report: everything that a page or an export shows of a tournament."""

import copy
from dataclasses import replace

from matchlog.log.deal import commitment_to
from matchlog.tournament.commands.scheduling import boards_public
from matchlog.tournament.formats import pairing
from matchlog.tournament.formats.knockout import Knockout
from matchlog.tournament.formats.standings import compare_teams, standings
from matchlog.tournament.reports.messages import notice, proposal_warnings, team_warnings
from matchlog.tournament.reports.schema import (
    BracketNode,
    CriterionReport,
    Entrant,
    MatchReport,
    NextStep,
    Report,
    RoundReport,
    Standing,
    TableReport,
)
from matchlog.tournament.settings import warnings as settings_warnings
from matchlog.tournament.state import Round, Tournament
from matchlog.tournament.tables import PairedTable, ScheduledMatch
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

USUAL_GAME_MS = 15 * 60_000
BREAK_MS = 3 * 60_000


def report(tournament: Tournament, staff: bool = True) -> Report:
    """Without `staff`, it leaves out the proposal and the warnings."""
    settings, labels, proposal = tournament.settings, tournament.labels(), tournament.proposal
    seeds = tournament.seeds or (proposal.seeds if proposal and staff else [])
    knockout = Knockout(tournament, seeds) if seeds else None
    titles = {node.id: knockout.title(node) for node in knockout.nodes} if knockout else {}
    rounds = [_round(tournament, r, n, titles) for n, r in enumerate(tournament.rounds, 1)]
    proposed = None
    if proposal and staff:
        proposed = _round(tournament, proposal, len(rounds) + 1, titles)
        proposed.warnings = proposal_warnings(tournament, proposal, labels)
    obstacle = pairing.obstacle(tournament)
    return Report(
        id=tournament.id,
        name=settings.name,
        game=settings.game,
        format=settings.format,
        seed_hash=commitment_to(tournament.id, tournament.seed).seed_hash.hex(),
        next_step=_next_step(tournament, obstacle),
        obstacle=obstacle,
        warnings=settings_warnings(settings) + team_warnings(tournament) if staff else [],
        planned_rounds=_planned_rounds(tournament),
        estimate_ms=estimate_ms(tournament),
        paused_at_ms=tournament.paused_at_ms,
        players=[
            Entrant(p.id, p.name, labels[p.id], _status(p.status), p.checked_in, p.bot, p.team)
            for p in tournament.players.values()
        ],
        teams=_teams(tournament),
        rounds=rounds,
        proposal=proposed,
        standings=_standings(tournament, labels),
        bracket=_bracket(knockout) if knockout else [],
        notices=[notice(tournament, entry, labels) for entry in tournament.notices],
    )


def _next_step(tournament: Tournament, obstacle: str) -> NextStep:
    if tournament.proposal:
        return "start"
    if not all(round_.done for round_ in tournament.rounds):
        return "wait"
    return "done" if pairing.finished(tournament) else "enter" if obstacle else "pair"


def _planned_rounds(tournament: Tournament) -> int:
    """Until the first round is paired, all who have entered are expected to check in."""
    if not tournament.rounds and not tournament.proposal:
        tournament = replace(tournament, settings=copy.copy(tournament.settings))
        tournament.settings.check_in = False
    return pairing.planned_rounds(tournament)


def estimate_ms(tournament: Tournament) -> int:
    """The time to go, from the round limit, or else the rounds so far, or else a typical game."""
    if pairing.finished(tournament):
        return 0
    settings = tournament.settings
    done = [round_ for round_ in tournament.rounds if round_.done]
    round_ms = (settings.round_limit_ms or USUAL_GAME_MS * settings.best_of) + BREAK_MS
    if not settings.round_limit_ms and len(tournament.rounds) > 1:
        first, *later = tournament.rounds
        round_ms = (later[-1].starts_at_ms - first.starts_at_ms) // len(later)
    return max(1, _planned_rounds(tournament) - len(done)) * round_ms


def _status(status: Entry.Status.ValueType) -> str:
    return Entry.Status.Name(status).removeprefix("STATUS_").lower()


def _teams(tournament: Tournament) -> list[Entrant]:
    teams = {
        t.id: Entrant(t.id, t.name, t.name, _status(t.status)) for t in tournament.teams.values()
    }
    for player in tournament.players.values():
        if player.team:
            teams[player.team].members.append(player.id)
    return list(teams.values())


def _round(
    tournament: Tournament, round_: Round, number: int, titles: dict[str, str]
) -> RoundReport:
    sealed = tournament.duplicate and not round_.deal_closed
    compared = compare_teams(tournament, round_) if round_.deal_closed else {}
    tables = [
        TableReport(
            number=table.number,
            key=table.key,
            title=titles.get(table.node, ""),
            node=table.node,
            entrants=list(table.entrants),
            members=list(table.members),
            absent=[entrant for entrant in table.entrants if entrant in table.absent],
            done=table.done,
            places=[] if sealed or not table.done else _places(round_, table, compared),
            series=[]
            if table.members
            else [h / 2 for h in table.half_wins(table.games()).values()],
            matches=[_match(table, match, sealed) for match in table.matches],
        )
        for table in round_.tables
        if not table.bye
    ]
    return RoundReport(
        number=number,
        knockout=bool(round_.seeds),
        tables=tables,
        byes=[table.entrants[0] for table in round_.tables if table.bye],
        warnings=list(round_.warnings),
        done=round_.done,
        starts_at_ms=round_.starts_at_ms,
        ends_at_ms=round_.ends_at_ms,
        time_called=round_.time_called,
        sealed=sealed,
        boards_public=bool(round_.index) and boards_public(tournament, round_),
    )


def _places(
    round_: Round, table: PairedTable, compared: dict[str, tuple[int, int, int]]
) -> list[int]:
    if table.members:
        return [compared[table.entrants[0]][2] + 1]
    if table.node and not table.kept_order and (order := table.order(round_.seeds)):
        return [order.index(entrant) + 1 for entrant in table.entrants]
    return list(table.places().values())


def _match(table: PairedTable, match: ScheduledMatch, sealed: bool) -> MatchReport:
    seats = list(table.members or match.entrants)
    shown = MatchReport(match.key, match.match_id, "waiting", seats, match.corrected)
    if match.cancelled:
        shown.state = "cancelled"
    elif result := match.result:
        shown.state = "over"
        if not sealed:
            shown.places, shown.scores = list(result.places), list(result.scores)
            shown.rank = list(result.rank)
    elif match.begun:
        shown.state = "playing"
    return shown


def _standings(tournament: Tournament, labels: dict[str, str]) -> list[Standing]:
    return [
        Standing(
            rank=row.rank,
            id=row.id,
            name=tournament.entrant(row.id).name,
            label=labels[row.id],
            group=row.group,
            status=_status(tournament.entrant(row.id).status),
            played=row.played,
            points=float(row.points),
            figures=[CriterionReport(f.name, float(f.value), f.working) for f in row.criteria],
        )
        for row in standings(tournament)
    ]


def _bracket(knockout: Knockout) -> list[BracketNode]:
    nodes = []
    for node in knockout.nodes:
        table = knockout.tables.get(node.id)
        nodes.append(
            BracketNode(
                id=node.id,
                side=node.side,
                level=node.level,
                title=knockout.title(node),
                sources=[(source.node, source.position) for source in node.sources],
                entrants=knockout.entrants(node),
                finish=(table and table.order(knockout.seeds)) or [],
                table=table.key if table else "",
            )
        )
    return nodes
