"""Tells which of a roster's players have entered already, so that an updated list adds the rest."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from matchlog.tournament.state import Player, Tournament
from matchlog.v1.tournament_log_pb2 import TournamentEntry

Registration = TournamentEntry.Registration

_COMPARED_CHARS = 256


def known_players(tournament: Tournament, registrations: Sequence[Registration]) -> list[str]:
    """For each registration, the id of the player that it already is, or "".

    Ids decide where both sides have one, and names otherwise. A player is matched once, so of two
    namesakes in the list one may be new. The surest matches are made first, which lets a team or a
    rating say which one that is. A house bot is always new.
    """
    known = [""] * len(registrations)
    unmatched = {p.id: p for p in tournament.players.values() if not p.house_bot}
    # One who has an id has fewer players to match, and so chooses first.
    order = sorted(enumerate(registrations), key=lambda pair: not pair[1].external_id)

    def match(
        key: Callable[[Registration], Hashable], keys: Callable[[Player], Iterable[Hashable]]
    ) -> None:
        players = defaultdict(list)
        for player in unmatched.values():
            for one in filter(None, keys(player)):
                players[one].append(player)
        for index, given in order:
            if known[index] or given.house_bot:
                continue
            for player in players[key(given)]:
                if player.id in unmatched and not _ids_differ(given, player):
                    known[index] = unmatched.pop(player.id).id
                    break

    def details(player: Player) -> tuple[str, str, float]:
        team = tournament.teams[player.team].name if player.team else ""
        return name_key(player.name), name_key(team), player.rating or 0

    match(lambda r: r.person_id, lambda p: [p.person_id])
    match(lambda r: r.external_id.strip(), lambda p: [p.external_id])
    match(lambda r: (name_key(r.name), name_key(r.team), r.rating), lambda p: [details(p)])
    match(lambda r: name_key(r.name), lambda p: [name_key(p.name)])
    match(lambda r: name_key(r.name), lambda p: map(name_key, p.former_names))
    return known


def name_key(name: str) -> str:
    """The same for two spellings that differ only in case, spaces or the width of letters."""
    # It is cut first, because normalizing takes quadratic time in a run of combining marks.
    return "".join(unicodedata.normalize("NFKC", name[:_COMPARED_CHARS]).casefold().split())


def _ids_differ(given: Registration, player: Player) -> bool:
    if given.person_id and given.person_id == player.person_id:
        return False
    ids = given.external_id.strip(), player.external_id
    return all(ids) and ids[0] != ids[1]
