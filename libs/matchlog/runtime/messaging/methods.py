"""The unary RPCs, read from the protos, and where on NATS each one is asked."""

from dataclasses import dataclass
from functools import lru_cache

from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from matchlog.core.catalog import game_names
from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.log.identifiers import game_of
from matchlog.runtime.errors import malformed, no_such_match
from matchlog.runtime.messaging import subjects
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
MATCH_LOG = internal_pb2.DESCRIPTOR.services_by_name["MatchLogService"]
DELAY = internal_pb2.DESCRIPTOR.services_by_name["DelayService"]
GATEWAY = gateway_pb2.DESCRIPTOR.services_by_name["GatewayService"]

PUBLIC_SERVICES = (MATCHMAKING, TOURNAMENT, PLAYERS, RULES, ARBITER, REPLAY, BROADCAST)
"""What the gateway passes on."""
PRIVATE_SERVICES = (MATCH_LOG, DELAY)
"""Served on NATS alone."""

MAX_REQUEST_BYTES = 256 << 10


@dataclass(frozen=True, slots=True)
class Route:
    pool: str
    """Heard by all of a service's replicas, one of which takes each call."""
    holder: str = ""
    """Tried first, only for speed: the replica that has the match or the index in memory."""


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
    def wire_name(self) -> str:
        """The name that earlier releases use, since their replicas serve calls in an upgrade."""
        return f"LedgerService.{self.name}" if self.service is MATCH_LOG else self.key

    @property
    def takes_log(self) -> bool:
        return self.name in ("ImportMatch", "Copy")

    def decode(self, body: bytes) -> Message:
        if len(body) > MAX_REQUEST_BYTES and not self.takes_log:
            raise InputError(coded("request-over-kib", kib=MAX_REQUEST_BYTES >> 10))
        try:
            return self.request_type.FromString(body)
        except DecodeError:
            raise malformed(f"the message is not a {self.name}Request") from None

    def route(self, request: Message) -> Route:
        if self.service in (MATCHMAKING, TOURNAMENT, PLAYERS):
            return Route(subjects.MATCHMAKING_CALLS)
        if self.service in (REPLAY, BROADCAST, DELAY):
            searching = self.name == "ListMatches"
            return Route(subjects.REPLAY_CALLS, subjects.SEARCH_CALLS if searching else "")
        return _route_to(getattr(request, "match_id"))  # noqa: B009


@lru_cache(maxsize=4096)
def _route_to(match_id: str) -> Route:
    if (game := game_of(match_id)) not in game_names():
        raise no_such_match(match_id)
    return Route(subjects.game_calls(game), subjects.match_calls(match_id))


def methods_of(service: ServiceDescriptor) -> list[Method]:
    return [
        Method(service, rpc.name, GetMessageClass(rpc.input_type), GetMessageClass(rpc.output_type))
        for rpc in service.methods
        if not rpc.server_streaming
    ]


BY_REQUEST_TYPE = {
    method.request_type: method
    for service in (*PUBLIC_SERVICES, *PRIVATE_SERVICES)
    for method in methods_of(service)
}
