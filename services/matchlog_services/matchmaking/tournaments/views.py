"""A tournament as its staff see it, and as the public may."""

from matchlog.tournament.reports.encoding import for_pages
from matchlog.v1.tournament_pb2 import LiveTable, TournamentView
from matchlog_services.matchmaking.tournaments.editions import Editions
from matchlog_services.matchmaking.tournaments.reconciler import Reconciler


async def view_of(
    reconciler: Reconciler, editions: Editions, staff: bool, known_version: str = ""
) -> TournamentView:
    log = reconciler.log
    tournament, _ = log.known_to(staff)
    view = TournamentView(
        tournament_id=log.id,
        settings=tournament.settings,
        version=str(editions.version(tournament, staff)),
        staff=staff,
        commitment=tournament.commitment,
    )
    if staff:  # Before the report is waited for, so that it has every match that these name.
        view.live_tables.extend(_live_tables(reconciler))
        view.questions.extend(reconciler.questions.open())
    if view.version != known_version:
        edition = await editions.get(log, staff, for_pages)
        view.MergeFrom(edition.content)
        view.settings.CopyFrom(edition.settings)
        view.version = str(edition.version)
    if not staff:
        del view.settings.arbiters[:]
    view.now_ms = log.known_to(staff)[1]
    return view


def _live_tables(reconciler: Reconciler) -> list[LiveTable]:
    tournament, found = reconciler.log.live, []
    for round_, table, match in tournament.matches():
        seen = reconciler.matches.watched.get(match.match_id)
        if match.needs_staff and seen and seen.sequence:
            live = LiveTable(
                match=match.key,
                round=tournament.number_of(round_),
                table=table.number,
                players=table.seats(match),
                info=seen.info,
            )
            live.info.options_json = ""
            found.append(live)
    return found
