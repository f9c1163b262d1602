"""Says how a roster would be read, and stores nothing."""

from matchlog.core.wording import as_json
from matchlog.tournament.rosters.roster import read_roster
from matchlog.v1.tournament_pb2 import PreviewRosterRequest, PreviewRosterResponse
from matchlog_services.matchmaking.tournaments.registry import TournamentRegistry


async def preview(
    request: PreviewRosterRequest, registry: TournamentRegistry, person_id: str
) -> PreviewRosterResponse:
    roster = await registry.workers.run(person_id, read_roster, request.file, request.teams)
    return PreviewRosterResponse(
        source=roster.source,
        players=roster.players,
        rows=roster.rows,
        columns=roster.columns,
        ignored=roster.ignored,
        warnings=roster.warnings,
        wording_json=as_json([roster.source, *roster.warnings]),
    )
