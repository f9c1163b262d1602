"""The matchmaking service: people and their tokens, and getting them into matches."""

from matchlog.log.signing import Signer
from matchlog.runtime.hosting.host import Host
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.methods import MATCHMAKING
from matchlog_services.matchmaking.handlers import Matchmaking
from matchlog_services.matchmaking.queues import set_up_players
from matchlog_services.matchmaking.tournaments import host_tournaments


async def set_up(host: Host, signer: Signer) -> None:
    matchmaking = Matchmaking(host.bus, host.tokens, signer, invite_only=host.settings.invite_only)
    await matchmaking.enrol_staff()
    host.serve(MATCHMAKING, matchmaking)
    await host.follow_redactions()
    await set_up_players(host)
    host_tournaments(host, signer)
    await host.bus.join(subjects.MATCHMAKING_CALLS)
