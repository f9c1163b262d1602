"""Who may make each call, over any transport. A call that is not listed cannot be served.

Roles are the first check. What depends on one match (its seats, arbiters and seal) is checked by
the service that has read its log.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from grpc import StatusCode

from matchlog.core.wording import coded
from matchlog.log.info import is_arbiter
from matchlog.runtime.errors import ServiceError, denied, invalid, unavailable
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.log_pb2 import SeatPlan
from matchlog.v1.match_pb2 import MatchInfo
from matchlog.v1.matchmaking_pb2 import (
    ROLE_ARBITER,
    ROLE_CASTER,
    ROLE_HOUSE_BOT,
    ROLE_MEMBER,
    ROLE_ORGANIZER,
    ROLE_PLAYER,
    ROLE_SPECTATOR,
    Role,
)

if TYPE_CHECKING:  # The gateway and timers need not load the rules of play.
    from matchlog.log.match import Match

_PEOPLE = frozenset({ROLE_MEMBER, ROLE_ARBITER, ROLE_CASTER, ROLE_ORGANIZER})
_ORGANIZER = frozenset({ROLE_ORGANIZER})
_CASTERS = _ORGANIZER | {ROLE_CASTER}
_ANYONE = _PEOPLE | {ROLE_SPECTATOR, ROLE_PLAYER, ROLE_HOUSE_BOT}
# Served on NATS alone, which only services can reach, and they send no token.
_SERVICES = frozenset({ROLE_SPECTATOR})

ACCESS: dict[str, frozenset[Role.ValueType]] = {
    "MatchmakingService.SignUp": _ANYONE,
    "MatchmakingService.Invite": _ORGANIZER,
    "MatchmakingService.Revoke": _ORGANIZER,
    "MatchmakingService.ListInvited": _ORGANIZER,
    "MatchmakingService.GetKeys": _ANYONE,
    "MatchmakingService.GetCaller": _ANYONE,
    "MatchmakingService.ListGames": _ANYONE,
    "MatchmakingService.Rematch": frozenset({ROLE_PLAYER}),
    "MatchmakingService.CreateMatch": _PEOPLE,
    "MatchmakingService.JoinMatch": _PEOPLE | {ROLE_HOUSE_BOT},
    "PlayersService.GetProfile": _ANYONE,
    "PlayersService.GetLeaderboard": _ANYONE,
    "PlayersService.ListQueues": _ANYONE,
    "PlayersService.EnterQueue": _PEOPLE,
    "PlayersService.GetTicket": _PEOPLE,
    "PlayersService.FillWithBots": _PEOPLE,
    "PlayersService.ConfirmReady": _PEOPLE,
    "PlayersService.LeaveQueue": _PEOPLE,
    "TournamentService.CreateTournament": _ORGANIZER,
    "TournamentService.ListTournaments": _ANYONE,
    "TournamentService.GetTournament": _ANYONE,
    "TournamentService.PreviewRoster": _ORGANIZER,
    "TournamentService.DirectTournament": _ORGANIZER | {ROLE_ARBITER},
    "TournamentService.AttendTournament": _PEOPLE,
    "TournamentService.GetAttendance": _PEOPLE,
    "TournamentService.ListCards": _ORGANIZER,
    "TournamentService.ExportResults": _ANYONE,
    "TournamentService.ExportTournament": _ORGANIZER,
    "RulesService.Act": frozenset({ROLE_PLAYER}),
    "RulesService.GetReceipt": frozenset({ROLE_PLAYER}),
    "ArbiterService.CallArbiter": frozenset({ROLE_PLAYER}),
    "ArbiterService.Rule": _ORGANIZER | {ROLE_ARBITER},
    "ReplayService.GetMatch": _ANYONE,
    "ReplayService.ListMatches": _ANYONE,
    "ReplayService.ListUpdates": _ANYONE,
    "ReplayService.ListRefusals": _ANYONE,
    "ReplayService.GetPosition": _ANYONE,
    "ReplayService.ExportMatch": _ANYONE,
    "ReplayService.AuditMatch": _ANYONE,
    "ReplayService.ForkMatch": _PEOPLE,
    "ReplayService.ImportMatch": _PEOPLE,
    "BroadcastService.ClaimOverlay": _CASTERS,
    "BroadcastService.SetScene": _CASTERS,
    "BroadcastService.GetOverlay": _ANYONE,
    "BroadcastService.GetInsight": _CASTERS,
    "BroadcastService.Hide": _ORGANIZER,
    "BroadcastService.ListHidden": _ORGANIZER,
    "GatewayService.WatchSeats": _PEOPLE | {ROLE_HOUSE_BOT},
    "GatewayService.GetSite": _ANYONE,
    "GatewayService.GetQrCode": _ANYONE,
    "DelayService.ListDelayedUpdates": _SERVICES,
    "MatchLogService.Describe": _SERVICES,
    "MatchLogService.Open": _SERVICES,
    "MatchLogService.Seat": _SERVICES,
    "MatchLogService.Order": _SERVICES,
    "MatchLogService.Wake": _SERVICES,
    "MatchLogService.Attest": _SERVICES,
    "MatchLogService.Copy": _SERVICES,
}

STARTING_MATCHES = frozenset(
    {
        "MatchmakingService.CreateMatch",
        "PlayersService.EnterQueue",
        "ReplayService.ForkMatch",
        "ReplayService.ImportMatch",
    }
)
"""On an invite-only server these need an invitation, as does opening a rematch."""

CARD_HOLDER = "card-"
"""The id prefix of people whom the organizer has entered in a tournament by name."""

_MOST_PLANS = 1000
_ROLE_WORDS = {
    ROLE_MEMBER: coded("role-member"),
    ROLE_PLAYER: coded("role-seat"),
    ROLE_ARBITER: coded("role-arbiter"),
    ROLE_CASTER: coded("role-caster"),
    ROLE_ORGANIZER: coded("role-organizer"),
    ROLE_HOUSE_BOT: coded("role-house-bot"),
}


def require_role(caller: Grant, method: str, *, invite_only: bool = False) -> None:
    roles = ACCESS[method]
    if caller.role in roles:
        if invite_only and method in STARTING_MATCHES:
            require_invitation(caller)
        return
    wanted = [words for role, words in _ROLE_WORDS.items() if role in roles]
    needed = coded("token-needed", call=method.partition(".")[2], roles=wanted)
    if caller.role == ROLE_SPECTATOR:
        raise ServiceError(StatusCode.UNAUTHENTICATED, needed)
    raise denied(coded("wrong-token", needed=needed, role=_ROLE_WORDS[caller.role]))


def is_invited(person: Grant) -> bool:
    by_role = person.role in (ROLE_ARBITER, ROLE_CASTER, ROLE_ORGANIZER)
    return person.invited or by_role or person.person.person_id.startswith(CARD_HOLDER)


def require_invitation(person: Grant) -> None:
    if not is_invited(person):
        raise denied(coded("invitation-needed"))


def require_seat(caller: Grant, match_id: str, seat: int) -> None:
    if caller.role != ROLE_PLAYER or caller.match_id != match_id:
        raise denied(coded("seat-token-needed", seat=seat))
    if caller.seat != seat:
        raise denied(coded("other-seats-token", own=caller.seat, seat=seat))


def require_holder(caller: Grant, match: "Match", seat: int) -> None:
    """Like `require_seat`, but also refuses a caller whose seat has gone to a substitute."""
    require_seat(caller, match.info.match_id, seat)
    if caller.person.person_id not in match.players:  # A token is issued after its entry is stored.
        raise unavailable("the log has more than was read")
    if match.info.seats[seat].person.person_id != caller.person.person_id:
        raise denied(coded("seat-given-away"))


def unreserved(plans: Sequence[SeatPlan]) -> Sequence[SeatPlan]:
    if len(plans) > _MOST_PLANS:  # A request has room for 130,000, which take long to look through.
        raise invalid(coded("too-many-seats", count=len(plans)))
    if any(plan.HasField("person") or plan.bot_name for plan in plans):
        raise denied(coded("seat-not-reservable"))
    return plans


def require_sight(caller: Grant, info: MatchInfo) -> None:
    """Lets through whoever may see a match as a spectator does."""
    if info.private and not is_insider(caller, info) and caller.role != ROLE_HOUSE_BOT:
        raise denied(coded("private-fork-unseen"))


def is_insider(caller: Grant, info: MatchInfo) -> bool:
    """Whether the caller plays in a match or arbitrates it, and so is not kept behind its delay."""
    if caller.role == ROLE_PLAYER:  # The seat may have gone to a substitute.
        own = caller.match_id == info.match_id
        return own and info.seats[caller.seat].person.person_id == caller.person.person_id
    person_id = caller.person.person_id
    seated = any(seat.person.person_id == person_id != "" for seat in info.seats)
    return seated or is_arbiter(info, person_id)
