"""Says how a roster would be read and which of its players have entered, and stores nothing."""

from matchlog.core.wording import as_json
from matchlog.tournament.commands.registration import check_player_count
from matchlog.tournament.rosters.known import known_players
from matchlog.tournament.rosters.roster import read_roster
from matchlog.v1.tournament_pb2 import PreviewRosterRequest, PreviewRosterResponse
from matchlog_services.matchmaking.tournaments.registry import TournamentRegistry


async def preview(
    request: PreviewRosterRequest, registry: TournamentRegistry, person_id: str
) -> PreviewRosterResponse:
    if request.players:
        check_player_count(len(request.players))
        response, players = PreviewRosterResponse(), request.players
    else:
        response = await _read(request, registry, person_id)
        players = response.players
    if request.tournament_id:
        log = (await registry.find(request.tournament_id)).log
        response.known.extend(known_players(log.live, players))
    return response


async def _read(
    request: PreviewRosterRequest, registry: TournamentRegistry, person_id: str
) -> PreviewRosterResponse:
    roster = await registry.workers.run(
        person_id, read_roster, request.file, request.teams, request.layout
    )
    return PreviewRosterResponse(
        source=roster.source,
        players=roster.players,
        rows=roster.rows,
        columns=roster.columns,
        ignored=roster.ignored,
        warnings=roster.warnings,
        wording_json=as_json([roster.source, *roster.warnings]),
        layout=roster.layout,
        outline=roster.outline,
    )
