"""What a player may do for themselves."""

import hmac

from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.runtime.errors import denied
from matchlog.tournament import Tournament
from matchlog.tournament.commands import registration
from matchlog.tournament.commands.registration import Registration
from matchlog.tournament.formats import pairing
from matchlog.tournament.state import DISQUALIFIED, WITHDRAWN
from matchlog.v1.log_pb2 import Person
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from matchlog.v1.tournament_pb2 import AttendTournamentRequest
from matchlog_services.matchmaking.tournaments.people import player_of
from matchlog_services.matchmaking.tournaments.steps import register


def attend(
    tournament: Tournament, request: AttendTournamentRequest, person: Person, code: str
) -> Entry | None:
    player, step = player_of(tournament, person.person_id), request.WhichOneof("step")
    if player is None:
        if step != "sign_up":
            raise denied(coded("not-entered"))
        return _sign_up(tournament, request.sign_up, person, code)
    team = tournament.teams.get(player.team)
    if player.status == DISQUALIFIED or (team and team.status == DISQUALIFIED):
        raise denied(coded("disqualified"))
    match step:
        case "sign_up":
            return registration.come_back(tournament, player.id)
        case "check_in":
            return registration.check_in(tournament, [player.id], randomness=request.check_in)
        case "join_team":
            _require_open_teams(tournament)
            return registration.join_team(tournament, player.id, request.join_team)
        case "withdraw":
            return registration.set_status(tournament, player.id, WITHDRAWN)
    raise InputError(coded("step-needed"))


def _sign_up(
    tournament: Tournament, step: AttendTournamentRequest.SignUp, person: Person, code: str
) -> Entry:
    if not hmac.compare_digest(step.code.encode(), code.encode()):
        raise denied(coded("wrong-sign-up-link"))
    if tournament.settings.sign_up_closed or pairing.finished(tournament):
        raise InputError(coded("sign-up-closed"))
    if step.team and tournament.duplicate:
        _require_open_teams(tournament)
    new = Registration(name=person.name, person_id=person.person_id, team=step.team, bot=person.bot)
    return register(tournament, [new])


def _require_open_teams(tournament: Tournament) -> None:
    if tournament.rounds and tournament.duplicate:
        raise InputError(coded("teams-closed"))
