"""Commands that set a tournament up, and say who is in it."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import count

from matchlog.core.bots import house_level
from matchlog.core.catalog import find_game
from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.log.deal import RANDOMNESS_BYTES, SEED_BYTES
from matchlog.log.identifiers import MAX_NAME_CHARS, clean_name
from matchlog.log.names import new_name
from matchlog.tournament.formats.pairing import league_length
from matchlog.tournament.machine import FORMAT_VERSION
from matchlog.tournament.settings import (
    ALWAYS_EDITABLE,
    MAX_PLAYERS,
    SWISS,
    Settings,
    changed_settings,
    clean_reason,
    clean_text,
    settle,
)
from matchlog.tournament.state import ACTIVE, DISQUALIFIED, WITHDRAWN, Player, Tournament
from matchlog.v1.log_pb2 import Signed
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

Registration = Entry.Registration

_EDITABLE_UNTIL_THE_CUT = {"rounds", "top_cut", "cut_table_size", "cut_best_of", "cut_double"}


def create(
    tournament_id: str, settings: Settings, seed: bytes, commitment: Signed | None = None
) -> Entry:
    """`commitment` is `matchlog.log.deal.commit(signer, tournament_id, seed)`."""
    if len(seed) != SEED_BYTES:
        raise ValueError(f"a seed has {SEED_BYTES} bytes")
    created = Entry.Created(
        format_version=FORMAT_VERSION,
        tournament_id=tournament_id,
        settings=settle(settings),
        seed=seed,
        commitment=commitment,
    )
    return Entry(created=created)


def configure(tournament: Tournament, settings: Settings) -> Entry | None:
    """Replaces all settings. Those that the rounds depend on are locked once one has started."""
    old, new = tournament.settings, settle(settings)
    changed = changed_settings(old, new)
    free = ALWAYS_EDITABLE | (
        set() if tournament.seeds else _EDITABLE_UNTIL_THE_CUT | {"rank_by_size"}
    )
    if tournament.rounds and (fixed := [name for name in changed if name not in free]):
        raise InputError(coded("tournament/settings-fixed", names=fixed))
    if "rounds" in changed and 0 < new.rounds < len(tournament.rounds):
        raise InputError(coded("tournament/rounds-started", count=len(tournament.rounds)))
    if "game" in changed and any(player.house_bot for player in tournament.players.values()):
        raise InputError(coded("tournament/game-fixed"))
    return Entry(configured=new) if changed else None


def register(tournament: Tournament, registrations: Sequence[Registration]) -> Entry:
    """Enters players, before the start or late. Their ids follow on from the last player's."""
    if not registrations:
        raise InputError(coded("tournament/nobody-to-enter"))
    check_player_count(len(tournament.players) + len(registrations))
    if tournament.seeds:
        raise InputError(coded("tournament/knockout-begun"))
    players = [_clean(tournament, registration) for registration in registrations]
    known = list(tournament.players.values())
    people = {player.person_id: player.name for player in known}
    ids = {player.external_id: player.name for player in known}
    for player in players:
        if player.person_id and player.person_id in people:
            raise InputError(
                coded("tournament/already-entered", name=quote(people[player.person_id]))
            )
        if player.external_id and player.external_id in ids:
            holder = quote(ids[player.external_id])
            raise InputError(
                coded("tournament/id-taken", name=holder, id=quote(player.external_id))
            )
        people[player.person_id] = ids[player.external_id] = player.name
    _check_team_sizes(tournament, [player.team for player in players])
    return Entry(registered=Entry.Registered(players=players))


def check_player_count(players: int) -> None:
    if players > MAX_PLAYERS:
        raise InputError(coded("tournament/full", most=MAX_PLAYERS))


def _clean(tournament: Tournament, given: Registration) -> Registration:
    player = Registration(
        name=clean_name(given.name),
        person_id=given.person_id,
        external_id=clean_text(given.external_id, coded("tournament/field-id"), MAX_NAME_CHARS),
        team=_team_name(tournament, given.team) if tournament.duplicate else "",
        bot=given.bot or bool(given.house_bot),
    )
    if given.house_bot:
        player.house_bot = house_level(find_game(tournament.settings.game), given.house_bot)
    if given.HasField("rating"):
        if not math.isfinite(given.rating):
            raise InputError(coded("tournament/bad-rating", name=quote(player.name)))
        player.rating = given.rating
    return player


def _team_name(tournament: Tournament, name: str) -> str:
    """A team that exists can be joined, even if its name would be refused today."""
    name = clean_text(name, coded("tournament/field-team"), MAX_NAME_CHARS)
    exists = any(team.name.casefold() == name.casefold() for team in tournament.teams.values())
    return name if exists or not name else new_name(name)


def _check_team_sizes(tournament: Tournament, joining: Sequence[str]) -> None:
    game = find_game(tournament.settings.game)
    sizes = Counter(
        tournament.teams[player.team].name.casefold()
        for player in tournament.players.values()
        if player.team and player.status == ACTIVE
    )
    sizes.update(name.casefold() for name in joining)
    for name in filter(None, joining):
        if (size := sizes[name.casefold()]) > (most := game.players[-1]):
            raise InputError(
                coded(
                    "tournament/team-too-large",
                    team=quote(name),
                    size=size,
                    game=game.title,
                    most=most,
                )
            )


def link(tournament: Tournament, player: str, person_id: str) -> Entry | None:
    """Says which person plays as a player, as when a card is scanned or a substitute steps in."""
    if tournament.player(player).person_id == person_id:
        return None
    for other in tournament.players.values():
        if person_id and other.person_id == person_id:
            raise InputError(coded("tournament/person-taken", name=quote(other.name)))
    return Entry(linked=Entry.Linked(player=player, person_id=person_id))


def rename(tournament: Tournament, id_: str, name: str) -> Entry | None:
    entrant = tournament.entrant(id_)
    if name == entrant.name:
        return None
    name = new_name(name, bot=isinstance(entrant, Player) and entrant.bot)
    for team in tournament.teams.values() if id_ in tournament.teams else ():
        if team is not entrant and team.name.casefold() == name.casefold():
            raise InputError(coded("tournament/team-name-taken", name=quote(team.name)))
    return None if name == entrant.name else Entry(renamed=Entry.Renamed(id=id_, name=name))


def remove(tournament: Tournament, player: str) -> Entry:
    name = quote(tournament.player(player).name)
    if player in tournament.paired_ever():
        raise InputError(coded("tournament/not-removable", name=name))
    return Entry(removed=Entry.Removed(player=player))


def excuse(tournament: Tournament, player: str, excused: bool = True) -> Entry | None:
    """Gives a player a bye in the next round, for a draw's points, or takes that back."""
    if tournament.player(player).excused == excused:
        return None
    swiss_goes_on = tournament.settings.format == SWISS and not tournament.seeds
    if excused and not (swiss_goes_on and len(tournament.rounds) < league_length(tournament)):
        raise InputError(coded("tournament/no-round-to-miss"))
    return Entry(excused=Entry.Excused(player=player, excused=excused))


def check_in(
    tournament: Tournament, players: Sequence[str], present: bool = True, randomness: bytes = b""
) -> Entry | None:
    check_randomness(randomness)
    changed = [id_ for id_ in players if tournament.player(id_).checked_in != present]
    checked_in = Entry.CheckedIn(players=changed, present=present, randomness=randomness)
    return Entry(checked_in=checked_in) if changed else None


def check_randomness(randomness: bytes) -> None:
    if len(randomness) > RANDOMNESS_BYTES:
        raise InputError(coded("tournament/long-randomness", most=RANDOMNESS_BYTES))


def join_team(tournament: Tournament, player: str, team_name: str) -> Entry | None:
    """Moves a player to a team, new or not; with no name, out of their team."""
    _require_teams(tournament)
    name, team = (
        _team_name(tournament, team_name),
        tournament.teams.get(tournament.player(player).team),
    )
    if name.casefold() == (team.name.casefold() if team else ""):
        return None
    _check_team_sizes(tournament, [name])
    return Entry(teamed=Entry.Teamed(members=[Entry.Membership(player=player, team=name)]))


def draw_teams(tournament: Tournament) -> Entry | None:
    """Draws the ready players who have no team into new ones, as even as they can be."""
    _require_teams(tournament)
    players = [player.id for player in tournament.ready_players() if not player.team]
    if not players:
        return None
    tournament.chance(f"teams {len(tournament.teams)}").shuffle(players)
    needed = max(-(-len(players) // tournament.settings.table_size), 2 - len(tournament.line_ups()))
    taken = {team.name.casefold() for team in tournament.teams.values()}
    free_names = (f"Team {number}" for number in count(1) if f"team {number}" not in taken)
    names = [next(free_names) for _ in range(needed)]
    members = [Entry.Membership(player=p, team=names[i % needed]) for i, p in enumerate(players)]
    return Entry(teamed=Entry.Teamed(members=members))


def _require_teams(tournament: Tournament) -> None:
    if not tournament.duplicate:
        raise InputError(coded("tournament/no-teams"))


def set_status(
    tournament: Tournament, id_: str, status: Entry.Status.ValueType, reason: str = ""
) -> Entry | None:
    """Withdraws or disqualifies a player or a team, or lets them return.

    Returning also lifts a disqualification, so the caller should allow that only to the organizer.
    """
    entrant, reason = tournament.entrant(id_), clean_reason(reason)
    if status not in (ACTIVE, WITHDRAWN, DISQUALIFIED):
        raise InputError(coded("tournament/bad-status"))
    if entrant.status == status or (entrant.status, status) == (DISQUALIFIED, WITHDRAWN):
        return None
    if status == DISQUALIFIED and not reason:
        raise InputError(coded("tournament/disqualification-reason"))
    if status == ACTIVE and id_ in tournament.players and (team := tournament.players[id_].team):
        _check_team_sizes(tournament, [tournament.teams[team].name])
    return Entry(reason=reason, status_changed=Entry.StatusChanged(id=id_, status=status))


def come_back(tournament: Tournament, player: str) -> Entry | None:
    """A player's own return, which brings a team that has withdrawn back with them."""
    team = tournament.teams.get(tournament.player(player).team)
    entry = set_status(tournament, player, ACTIVE)
    if not team or team.status != WITHDRAWN:
        return entry
    if not entry:
        return set_status(tournament, team.id, ACTIVE)
    entry.status_changed.with_team = True
    return entry
