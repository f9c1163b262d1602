"""The unary RPCs, read from the protos, and where on NATS each one is asked."""

from dataclasses import dataclass

from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from matchlog.core.catalog import game_names
from matchlog.core.errors import InputError
from matchlog.log.identifiers import game_of
from matchlog.runtime import subjects
from matchlog.runtime.errors import no_such_match
from matchlog.v1 import (
    arbiter_pb2,
    broadcast_pb2,
    gateway_pb2,
    internal_pb2,
    matchmaking_pb2,
    players_pb2,
    replay_pb2,
    rules_pb2,
    tournament_pb2,
)

MATCHMAKING = matchmaking_pb2.DESCRIPTOR.services_by_name["MatchmakingService"]
PLAYERS = players_pb2.DESCRIPTOR.services_by_name["PlayersService"]
TOURNAMENT = tournament_pb2.DESCRIPTOR.services_by_name["TournamentService"]
RULES = rules_pb2.DESCRIPTOR.services_by_name["RulesService"]
ARBITER = arbiter_pb2.DESCRIPTOR.services_by_name["ArbiterService"]
REPLAY = replay_pb2.DESCRIPTOR.services_by_name["ReplayService"]
BROADCAST = broadcast_pb2.DESCRIPTOR.services_by_name["BroadcastService"]
LEDGER = internal_pb2.DESCRIPTOR.services_by_name["LedgerService"]
GATEWAY = gateway_pb2.DESCRIPTOR.services_by_name["GatewayService"]

PUBLIC_SERVICES = (MATCHMAKING, TOURNAMENT, PLAYERS, RULES, ARBITER, REPLAY, BROADCAST)
"""What the gateway passes on."""

MAX_REQUEST_BYTES = 256 << 10

_USUAL_SECONDS = (8.0,)
# NATS does not say when a responder dies. These calls are safe to repeat, so each try waits longer.
_WHOLE_LOG_SECONDS = (8.0, 24.0, 120.0)
_WHOLE_LOG = frozenset(
    {"ExportMatch", "AuditMatch", "ForkMatch", "ImportMatch", "Copy", "ExportTournament"}
)
_HOLDER_SECONDS = 2.5


@dataclass(frozen=True, slots=True)
class Method:
    service: ServiceDescriptor
    name: str
    request_type: type[Message]
    response_type: type[Message]

    @property
    def key(self) -> str:
        return f"{self.service.name}.{self.name}"

    @property
    def takes_log(self) -> bool:
        return self.name in ("ImportMatch", "Copy")

    def decode(self, body: bytes) -> Message:
        if len(body) > MAX_REQUEST_BYTES and not self.takes_log:
            raise InputError(f"the request is larger than {MAX_REQUEST_BYTES >> 10} KiB")
        try:
            return self.request_type.FromString(body)
        except DecodeError:
            raise InputError(f"the message is not a {self.name}Request") from None

    def routes(self, request: Message) -> list[tuple[str, float]]:
        """The subjects to try in turn, each with how many seconds to wait there."""
        patience = _WHOLE_LOG_SECONDS if self.name in _WHOLE_LOG else _USUAL_SECONDS
        if self.service in (MATCHMAKING, TOURNAMENT, PLAYERS):
            return [(subjects.MATCHMAKING_CALLS, seconds) for seconds in patience]
        if self.service in (REPLAY, BROADCAST):
            return [(subjects.REPLAY_CALLS, seconds) for seconds in patience]
        match_id: str = getattr(request, "match_id")  # noqa: B009
        if (game := game_of(match_id)) not in game_names():
            raise no_such_match(match_id)
        # Going to the holder first is only for speed: the fence makes any replica safe to ask.
        holder = subjects.match_calls(match_id), _HOLDER_SECONDS
        return [holder, *((subjects.game_calls(game), seconds) for seconds in patience)]


def methods_of(service: ServiceDescriptor) -> list[Method]:
    return [
        Method(service, rpc.name, GetMessageClass(rpc.input_type), GetMessageClass(rpc.output_type))
        for rpc in service.methods
        if not rpc.server_streaming
    ]


BY_REQUEST_TYPE = {
    method.request_type: method
    for service in (*PUBLIC_SERVICES, LEDGER)
    for method in methods_of(service)
}
