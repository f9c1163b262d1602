"""What a match's log says of its table, in its tournament's terms. Nothing here does I/O."""

from matchlog.tournament import Tournament
from matchlog.tournament.commands import scheduling
from matchlog.tournament.commands.scheduling import seated
from matchlog.tournament.state import ACTIVE, Player
from matchlog.v1.log_pb2 import Person
from matchlog.v1.match_pb2 import STAGE_WAITING
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from matchlog_services.matchmaking.tournaments.match_watcher import WatchedMatch


def observe(tournament: Tournament, key: str, seen: WatchedMatch) -> Entry | None:
    """The entry that brings the tournament up to date with the match, if it is not."""
    _, table, match = tournament.match(key)
    info = seen.info
    held_by_arbiter = match.live and info.held and not info.held_by_tournament
    observed = Entry.Observed(
        match=key,
        entry=seen.last_entry,
        paused_at_ms=seen.held_since_ms if held_by_arbiter else None,
        calling_seats=sorted(info.calling_seats),
        stand_ins=[
            Entry.StandIn(seat=seat, person=person)
            for seat, player in enumerate(seated(tournament, table, match))
            if (person := _stand_in(player, seat, seen)) is not None
        ],
        seat_empty=match.live and seen.dealt and info.stage == STAGE_WAITING,
    )
    return scheduling.observe(tournament, observed)


def latecomers(tournament: Tournament, key: str, seen: WatchedMatch, by_ms: int) -> set[str]:
    """The entrants with a seat that is empty, or was first taken after that time.

    Nobody is to blame for a house bot's seat, nor for one that is about to get a bot.
    """
    _, table, match = tournament.match(key)
    late = set()
    for seat, player in enumerate(seated(tournament, table, match)):
        place = seen.info.seats[seat]
        in_time = (seen.dealt or place.HasField("person")) and seen.first_taken_ms[seat] <= by_ms
        excused = place.plan.bot or (player.status != ACTIVE and seat not in seen.reseated)
        if not (in_time or excused):
            late.add(table.entrants[0] if table.members else player.id)
    return late


def _stand_in(player: Player, seat: int, seen: WatchedMatch) -> Person | None:
    place = seen.info.seats[seat]
    if seat not in seen.reseated and (player.house_bot or not place.plan.bot):
        return None
    if place.plan.bot:
        return Person(name=place.person.name, bot=True)
    person = place.person if place.HasField("person") else place.plan.person
    return None if person.person_id == player.person_id != "" else person
