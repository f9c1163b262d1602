"""Hosts tournaments: keeps their logs, and makes their matches follow them.

The rules of an event are in `matchlog.tournament`, which is pure. A request only appends a decision
to the tournament's log (`steps`, `attending`). A `Director` then compares that log with each
match's own and mends the difference, so any replica can carry on from any crash.
"""

from matchlog.log.signing import Signer
from matchlog.runtime.hosting.host import Host
from matchlog.runtime.messaging.methods import TOURNAMENT
from matchlog_services.matchmaking.tournaments.handlers import TournamentService
from matchlog_services.matchmaking.tournaments.registry import Venue


def host_tournaments(host: Host, signer: Signer) -> None:
    venue = Venue(host.bus, signer)
    host.serve(TOURNAMENT, TournamentService(venue, host, signer))
    host.keep_running(venue.run())
