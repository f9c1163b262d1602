"""A player's own part in a tournament: what they may do for themselves, and their page."""

import hmac

from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.log.redactions import Redactions
from matchlog.runtime.errors import denied
from matchlog.tournament import Tournament
from matchlog.tournament.commands import registration
from matchlog.tournament.commands.registration import Registration
from matchlog.tournament.commands.scheduling import seated
from matchlog.tournament.formats import pairing
from matchlog.tournament.state import ACTIVE, DISQUALIFIED, WITHDRAWN, Player
from matchlog.v1.log_pb2 import Person
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from matchlog.v1.tournament_pb2 import Attendance, AttendTournamentRequest
from matchlog_services.matchmaking.tournaments.people import player_of
from matchlog_services.matchmaking.tournaments.steps import register
from matchlog_services.matchmaking.tournaments.views import redacted

_ANNOUNCEMENTS = 20


def attend(
    tournament: Tournament, request: AttendTournamentRequest, person: Person, code: str
) -> Entry | None:
    player, step = player_of(tournament, person.person_id), request.WhichOneof("step")
    if player is None:
        if step != "sign_up":
            raise denied(coded("not-entered"))
        return _sign_up(tournament, request.sign_up, person, code)
    if player.status == DISQUALIFIED:
        raise denied(coded("disqualified"))
    match step:
        case "sign_up":
            return registration.set_status(tournament, player.id, ACTIVE)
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


def attendance(
    tournament: Tournament, person_id: str, redactions: Redactions, now_ms: int
) -> Attendance | None:
    """It is not delayed, so it tells of no table but the player's own."""
    if not (player := player_of(tournament, person_id)):
        return None
    labels, team = redacted(tournament, redactions).labels(), tournament.teams.get(player.team)
    members = [p for p in tournament.players.values() if team and p.team == team.id]
    latest = tournament.rounds[-1].tables if tournament.rounds else []
    announced = [entry for entry in tournament.notices if entry.HasField("announced")]
    return Attendance(
        player=player.id,
        name=player.name,
        status=team.status if team and player.status == ACTIVE else player.status,
        must_check_in=tournament.settings.check_in and not player.checked_in,
        team=team.name if team else "",
        team_members=[labels[member.id] for member in members if member.status == ACTIVE],
        round=len(tournament.rounds),
        bye=any(table.bye and player.id in table.entrants for table in latest),
        table=_table_of(tournament, player, labels),
        paused_at_ms=tournament.paused_at_ms,
        finished=pairing.finished(tournament),
        announcements=[
            Attendance.Announcement(time_ms=entry.wall_time_ms, text=entry.announced.text)
            for entry in announced[-_ANNOUNCEMENTS:]
        ],
        now_ms=now_ms,
    )


def _table_of(
    tournament: Tournament, player: Player, labels: dict[str, str]
) -> Attendance.Table | None:
    for number, round_ in enumerate(tournament.rounds, 1):
        for table in round_.tables:
            match = table.live_match
            if not match or not match.match_id or player.id in table.absent:
                continue
            ids = [one.id for one in seated(tournament, table, match)]
            if player.id in ids:
                return Attendance.Table(
                    match_id=match.match_id,
                    seat=ids.index(player.id),
                    round=number,
                    number=table.number,
                    names=[labels[id_] for id_ in ids],
                    starts_at_ms=round_.starts_at_ms,
                    ends_at_ms=round_.ends_at_ms,
                    game=len(table.games()) + 1,
                    best_of=table.best_of,
                )
    return None
