"""Builds the report: everything that a page or an export shows of a tournament."""

import copy
from dataclasses import replace

from matchlog.log.deal import commitment_to
from matchlog.tournament.formats import pairing
from matchlog.tournament.formats.knockout import Knockout
from matchlog.tournament.formats.standings import standings
from matchlog.tournament.reports import messages
from matchlog.tournament.reports.rounds import calls, round_report
from matchlog.tournament.reports.schema import (
    BracketNode,
    CriterionReport,
    Entrant,
    NextStep,
    Report,
    Standing,
)
from matchlog.tournament.settings import warnings as settings_warnings
from matchlog.tournament.state import Tournament
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

USUAL_GAME_MS = 15 * 60_000
BREAK_MS = 3 * 60_000


def report(tournament: Tournament, staff: bool = True) -> Report:
    """Without `staff`, it leaves out the proposal, the warnings, the calls and the roster's ids."""
    settings, labels, proposal = tournament.settings, tournament.labels(), tournament.proposal
    seeds = tournament.seeds or (proposal.seeds if proposal and staff else [])
    knockout = Knockout(tournament, seeds) if seeds else None
    titles = {node.id: knockout.title(node) for node in knockout.nodes} if knockout else {}
    rounds = [round_report(tournament, r, n, titles) for n, r in enumerate(tournament.rounds, 1)]
    proposed = None
    if proposal and staff:
        proposed = round_report(tournament, proposal, len(rounds) + 1, titles)
        proposed.left_out = messages.left_out(tournament, proposal)
        proposed.warnings = messages.proposal_warnings(tournament, proposal, labels)
    obstacle = pairing.obstacle(tournament)
    return Report(
        id=tournament.id,
        name=settings.name,
        game=settings.game,
        format=settings.format,
        seed_hash=commitment_to(tournament.id, tournament.seed).seed_hash.hex(),
        next_step=_next_step(tournament, obstacle),
        obstacle=obstacle,
        warnings=settings_warnings(settings) + messages.team_warnings(tournament) if staff else [],
        planned_rounds=_planned_rounds(tournament),
        estimate_ms=estimate_ms(tournament),
        paused_at_ms=tournament.paused_at_ms,
        players=_players(tournament, labels, staff),
        teams=_teams(tournament),
        rounds=rounds,
        proposal=proposed,
        standings=_standings(tournament, labels),
        bracket=_bracket(knockout) if knockout else [],
        notices=[messages.notice(tournament, entry, labels) for entry in tournament.notices],
        calls=calls(tournament) if staff else [],
        discarded=messages.discarded(tournament.discard) if staff and tournament.discard else "",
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


def _players(tournament: Tournament, labels: dict[str, str], staff: bool) -> list[Entrant]:
    paired = tournament.paired_ever()
    return [
        Entrant(
            id=player.id,
            name=player.name,
            label=labels[player.id],
            status=_status(player.status),
            checked_in=player.checked_in,
            bot=player.bot,
            team=player.team,
            external_id=player.external_id if staff else "",
            excused=player.excused,
            removable=player.id not in paired,
        )
        for player in tournament.players.values()
    ]


def _teams(tournament: Tournament) -> list[Entrant]:
    teams = {
        t.id: Entrant(t.id, t.name, t.name, _status(t.status)) for t in tournament.teams.values()
    }
    for player in tournament.players.values():
        if player.team:
            teams[player.team].members.append(player.id)
    return list(teams.values())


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
                finish=list(knockout.finish(node)),
                table=table.key if table else "",
            )
        )
    return nodes
