"""PlayersService: ratings, and the queues that find people a match.

Both are logs behind the fence (`journal`), so any replica may write them and none has state of its
own. Ratings: `results` reads the match logs, and `tally` folds what it finds into a `ladder` for
each game. Queues: `pairing` chooses tables, `tickets` makes every decision, and `seating` stores
them and opens the matches.
"""

from matchlog.runtime.hosting.host import Host
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.methods import PLAYERS
from matchlog.runtime.projections.checkpoints import Bookmark
from matchlog.runtime.storage.log_store import LogStore
from matchlog_services.matchmaking.queues.handlers import Players
from matchlog_services.matchmaking.queues.matchmaker import Seating
from matchlog_services.matchmaking.ratings.projection import Results
from matchlog_services.matchmaking.ratings.state import Tally


async def set_up_players(host: Host) -> None:
    store = LogStore(host.bus, subjects.PLAYER_LOGS)
    bookmark = Bookmark(host.bus.js, "ratings", Tally)
    results = Results(store, host.store, await bookmark.load())
    seating = await Seating.load(host.bus, store)
    host.keep_running(results.keep_reading())
    host.keep_running(bookmark.keep_saving(results.progress))
    host.keep_running(seating.keep_seating())
    host.serve(PLAYERS, Players(results, seating, host.tokens, host.redactions))
