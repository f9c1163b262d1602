"""The matchmaking service: people and their tokens, and getting them into matches."""

from matchlog.log.signing import Signer
from matchlog.runtime import subjects
from matchlog.runtime.host import Host
from matchlog.runtime.methods import MATCHMAKING
from matchlog_services.matchmaking.handlers import Matchmaking


async def set_up(host: Host, signer: Signer) -> None:
    matchmaking = Matchmaking(host.bus, host.tokens, signer)
    await matchmaking.enrol_staff()
    host.serve(MATCHMAKING, matchmaking)
    await host.bus.listen(subjects.MATCHMAKING_CALLS)
