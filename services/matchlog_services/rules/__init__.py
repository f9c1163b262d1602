"""The rules service: judges actions and appends them. It is the only writer of a match's log."""

from matchlog.core.game import AnyGame
from matchlog.log.signing import Signer
from matchlog.runtime.hosting.host import Host
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.methods import ARBITER, MATCH_LOG, RULES
from matchlog.runtime.workers.pool import WorkerPool
from matchlog_services.rules.arbiter import ArbiterService
from matchlog_services.rules.heartbeat import WriterHeartbeat
from matchlog_services.rules.match_log import MatchLogService
from matchlog_services.rules.play import RulesService
from matchlog_services.rules.registry import MatchRegistry


async def set_up(host: Host, game: AnyGame, signer: Signer) -> None:
    heartbeat = WriterHeartbeat(host.bus, game.name)
    await heartbeat.listen()
    await host.follow_redactions()
    matches, workers = MatchRegistry(host, heartbeat), WorkerPool()
    arbiter = ArbiterService(game, matches, host.tokens)
    host.serve(RULES, RulesService(game, matches, signer))
    host.serve(ARBITER, arbiter)
    host.serve(MATCH_LOG, MatchLogService(game, matches, signer, arbiter, host.store, workers))
    host.after_calls.callback(workers.close)
    host.after_calls.push_async_callback(matches.hand_over)
    await host.bus.join(subjects.game_calls(game.name))
