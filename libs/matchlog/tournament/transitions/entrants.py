"""Entries about who is in a tournament."""

from collections.abc import Iterable

from matchlog.log.signing import sha256
from matchlog.tournament.state import ACTIVE, Discard, Player, Team, Tournament
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry


def registered(tournament: Tournament, entry: Entry) -> None:
    for new in entry.registered.players:
        tournament.registrations += 1
        id_ = f"p{tournament.registrations}"
        rating = new.rating if new.HasField("rating") else None
        player = Player(
            id_, new.name, new.person_id, new.external_id, rating, new.bot, new.house_bot
        )
        player.team, player.checked_in = _team_named(tournament, new.team), bool(new.house_bot)
        tournament.players[id_] = player
    _review_proposal(tournament, entry)


def linked(tournament: Tournament, entry: Entry) -> None:
    tournament.player(entry.linked.player).person_id = entry.linked.person_id


def renamed(tournament: Tournament, entry: Entry) -> None:
    entrant = tournament.entrant(entry.renamed.id)
    if isinstance(entrant, Player):
        entrant.former_names += (entrant.name,)
    entrant.name = entry.renamed.name


def removed(tournament: Tournament, entry: Entry) -> None:
    id_ = entry.removed.player
    _review_proposal(tournament, entry, [tournament.player(id_).id])
    del tournament.players[id_]
    tournament.notices = [one for one in tournament.notices if one.status_changed.id != id_]


def checked_in(tournament: Tournament, entry: Entry) -> None:
    step = entry.checked_in
    for id_ in step.players:
        tournament.player(id_).checked_in = step.present
    tournament.randomness = sha256(tournament.randomness, step.randomness)
    _review_proposal(tournament, entry, () if step.present else step.players)


def excused(tournament: Tournament, entry: Entry) -> None:
    tournament.player(entry.excused.player).excused = entry.excused.excused
    _review_proposal(tournament, entry, [entry.excused.player])


def teamed(tournament: Tournament, entry: Entry) -> None:
    for member in entry.teamed.members:
        tournament.player(member.player).team = _team_named(tournament, member.team)
    _review_proposal(tournament, entry)


def status_changed(tournament: Tournament, entry: Entry) -> None:
    change = entry.status_changed
    ids = [change.id, tournament.player(change.id).team] if change.with_team else [change.id]
    for id_ in ids:
        tournament.entrant(id_).status = change.status
    leaving = () if change.status == ACTIVE else ids
    for _, table in tournament.tables.values():
        if not table.done and (gone := set(leaving).intersection(table.entrants)):
            table.absent |= gone
            table.play_on()
    _review_proposal(tournament, entry, leaving)


def _team_named(tournament: Tournament, name: str) -> str:
    if not name:
        return ""
    for team in tournament.teams.values():
        if team.name.casefold() == name.casefold():
            return team.id
    id_ = f"t{len(tournament.teams) + 1}"
    tournament.teams[id_] = Team(id_, name)
    return id_


def _review_proposal(tournament: Tournament, entry: Entry, leaving: Iterable[str] = ()) -> None:
    """Drops a proposal that has become invalid. A late entry keeps it, to save any swaps."""
    if proposal := tournament.proposal:
        paired = {entrant for table in proposal.tables for entrant in table.entrants}
        gone = next((id_ for id_ in leaving if id_ in paired or tournament.duplicate), "")
        if gone or tournament.duplicate:
            tournament.drop_proposal(Discard(entry, gone and tournament.labels()[gone]))
