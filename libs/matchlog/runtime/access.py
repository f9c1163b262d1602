"""Who may make each call, over any transport. A call that is not listed cannot be served.

Roles are the first check. What depends on one match (its seats, arbiters and seal) is checked by
the service that has read its log.
"""

from grpc import StatusCode

from matchlog.log.info import is_arbiter
from matchlog.runtime.errors import ServiceError, denied
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.match_pb2 import MatchInfo
from matchlog.v1.matchmaking_pb2 import (
    ROLE_ARBITER,
    ROLE_HOUSE_BOT,
    ROLE_MEMBER,
    ROLE_ORGANIZER,
    ROLE_PLAYER,
    ROLE_SPECTATOR,
    Role,
)

_PEOPLE = frozenset({ROLE_MEMBER, ROLE_ARBITER, ROLE_ORGANIZER})
_ANYONE = _PEOPLE | {ROLE_SPECTATOR, ROLE_PLAYER, ROLE_HOUSE_BOT}
# Served on NATS alone, which only services can reach, and they send no token.
_SERVICES = frozenset({ROLE_SPECTATOR})

ACCESS: dict[str, frozenset[Role.ValueType]] = {
    "MatchmakingService.SignUp": _ANYONE,
    "MatchmakingService.Invite": frozenset({ROLE_ORGANIZER}),
    "MatchmakingService.Revoke": frozenset({ROLE_ORGANIZER}),
    "MatchmakingService.CreateMatch": _PEOPLE,
    "MatchmakingService.JoinMatch": _PEOPLE | {ROLE_HOUSE_BOT},
    "RulesService.Act": frozenset({ROLE_PLAYER}),
    "RulesService.GetReceipt": frozenset({ROLE_PLAYER}),
    "ReplayService.GetMatch": _ANYONE,
    "ReplayService.ListMatches": _ANYONE,
    "ReplayService.ListUpdates": _ANYONE,
    "ReplayService.GetPosition": _ANYONE,
    "ReplayService.ExportMatch": _ANYONE,
    "ReplayService.AuditMatch": _ANYONE,
    "ReplayService.ForkMatch": _PEOPLE,
    "ReplayService.ImportMatch": _PEOPLE,
    "LedgerService.Open": _SERVICES,
    "LedgerService.Seat": _SERVICES,
    "LedgerService.Wake": _SERVICES,
    "LedgerService.Attest": _SERVICES,
    "LedgerService.Copy": _SERVICES,
}

_ROLE_WORDS = {
    ROLE_MEMBER: "a member's",
    ROLE_PLAYER: "a seat's",
    ROLE_ARBITER: "an arbiter's",
    ROLE_ORGANIZER: "the organizer's",
    ROLE_HOUSE_BOT: "a house bot's",
}


def require_role(caller: Grant, method: str) -> None:
    roles = ACCESS[method]
    if caller.role in roles:
        return
    wanted = " or ".join(words for role, words in _ROLE_WORDS.items() if role in roles)
    message = f"{method.partition('.')[2]} needs {wanted} token"
    if caller.role == ROLE_SPECTATOR:
        raise ServiceError(StatusCode.UNAUTHENTICATED, message)
    raise denied(f"{message}, not {_ROLE_WORDS[caller.role]}")


def require_seat(caller: Grant, match_id: str, seat: int) -> None:
    if caller.role != ROLE_PLAYER or caller.match_id != match_id:
        raise denied(f"that needs the token of seat {seat} in this match")
    if caller.seat != seat:
        raise denied(f"the token is seat {caller.seat}'s, not seat {seat}'s")


def require_sight(caller: Grant, info: MatchInfo) -> None:
    """Lets through whoever may see a match as a spectator does."""
    insider = caller.role == ROLE_HOUSE_BOT or is_arbiter(info, caller.person.person_id)
    if info.private and not insider and caller.match_id != info.match_id:
        raise denied("this is a fork of a sealed match, so only its arbiters may see it")
