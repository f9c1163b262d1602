"""The rules service: judges actions and appends them. It is the only writer of a match's log."""

from matchlog.core.game import AnyGame
from matchlog.log.signing import Signer
from matchlog.runtime.hosting.host import Host
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.methods import ARBITER, MATCH_LOG, RULES
from matchlog_services.rules.arbiter import Desk
from matchlog_services.rules.heartbeat import Heartbeat
from matchlog_services.rules.match_log import MatchLogService
from matchlog_services.rules.play import Play
from matchlog_services.rules.registry import Matches


async def set_up(host: Host, game: AnyGame, signer: Signer) -> None:
    pulse = Heartbeat(host.bus, host.store)
    await pulse.listen()
    await host.follow_redactions()
    matches = Matches(host, pulse)
    host.serve(RULES, Play(game, matches, signer))
    desk = Desk(game, matches, host.tokens)
    host.serve(ARBITER, desk)
    host.serve(MATCH_LOG, MatchLogService(game, matches, signer, desk))
    host.keep_running(matches.keep_beating())
    host.after_calls.push_async_callback(matches.hand_over)
    await host.bus.join(subjects.game_calls(game.name))
