"""The search index: a projection of the milestones into SQLite, so its file can be deleted at will.

Each batch is written in one transaction with its checkpoint. A damaged file is built again. One
that cannot be written, as on a full disk, is left for the next start, and memory is used instead.
"""

import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import structlog
from prometheus_client import Counter, Gauge

from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.log.redactions import Redactions
from matchlog.runtime.auth.access import is_insider
from matchlog.runtime.auth.staff import HOUSE_BOTS
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import unavailable
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.projections.checkpoints import Checkpoint
from matchlog.runtime.projections.milestones import MilestoneFeed
from matchlog.runtime.projections.projection import Projection, Reload
from matchlog.runtime.projections.runner import ProjectionRunner
from matchlog.v1.internal_pb2 import Grant, Milestone
from matchlog.v1.match_pb2 import MatchInfo
from matchlog.v1.matchmaking_pb2 import ROLE_HOUSE_BOT
from matchlog.v1.replay_pb2 import ListMatchesRequest, ListMatchesResponse
from matchlog_services.replay.search.index_file import FILE_ERRORS, IndexFile, discard, is_damage
from matchlog_services.replay.search.listing import Listing, folded, searchable_names

USUAL_PAGE, LARGEST_PAGE = 50, 200

_LAG = Gauge("matchlog_index_lag_entries", "Stored messages that the index has yet to read")
_REBUILDS = Counter("matchlog_index_rebuilds", "Index files found damaged or made from other logs")

log = structlog.get_logger()


class SearchIndex(Projection[Milestone]):
    name = "search"

    def __init__(self, bus: Bus, path: Path | None) -> None:
        self.feed = MilestoneFeed(bus)
        self.runner = ProjectionRunner(self)
        self._bus = bus
        self._path = path
        self._file: IndexFile | None = None
        self._announces = False
        _LAG.set_function(self.runner.lag)

    async def load(self) -> Checkpoint:
        self._close()
        with self._recovering():
            self._file = IndexFile(self._path)
            if checkpoint := self._file.prepare():
                return checkpoint
        log.warning("the index was made by another version")
        await self.reset()
        return Checkpoint()

    async def reset(self) -> None:
        self._close()
        with self._recovering():
            self._discard()
            self._file = IndexFile(self._path)
            self._file.prepare()

    async def apply(self, events: Sequence[Milestone], checkpoint: Checkpoint) -> None:
        changed: dict[str, Listing] = {}
        people: set[str] = set()
        with self._open() as file:
            newest = file.last_number()
            for milestone in events:
                match_id = milestone.match_id
                if not (listing := changed.get(match_id) or file.find(match_id)):
                    listing = Listing(newest := newest + 1, match_id)
                people |= listing.people  # A substitution takes one of them out.
                listing.note(milestone)
                changed[match_id] = listing
            file.write(changed.values(), checkpoint, wall_ms())
        await self._announce(changed.values(), people)

    async def maintain(self, _: Checkpoint | None = None) -> None:
        """Behind a broadcast delay, a match's stage changes with time alone."""
        with self._open() as file:
            aged = file.refresh_stages(wall_ms())
        await self._announce(aged)

    def on_caught_up(self) -> None:
        self._announces = True

    async def search(
        self, request: ListMatchesRequest, redactions: Redactions, caller: Grant
    ) -> ListMatchesResponse:
        size = min(request.page_size or USUAL_PAGE, LARGEST_PAGE)
        if not re.fullmatch(r"[0-9]{0,18}", request.page_token):
            raise InputError(coded("bad-page-token"))
        await self.runner.catch_up()  # Whoever has just made a match must find it.
        now_ms, house = wall_ms(), caller.role == ROLE_HOUSE_BOT
        try:
            await self.maintain()
            with self._open() as file:
                found = file.search(request, size + 1, private_too=house)
                page = ListMatchesResponse(read_to=file.last_move() if request.wanting_bots else 0)
        except Reload:
            raise unavailable("the list of matches cannot be read now") from None
        for listing in found[:size]:
            known = listing.known_at(now_ms, caller.person.person_id)
            info = listing.info if request.wanting_bots else known
            redactions.apply(info)
            hidden = request.player and folded(request.player) not in searchable_names(info)
            if not (hidden or _gives_away_a_result(info, caller, now_ms)):
                page.matches.append(info)
        if len(found) > size:
            page.next_page_token = str(found[size - 1].number)
        return page

    async def _announce(self, listings: Iterable[Listing], others: Iterable[str] = ()) -> None:
        """Has the gateways search again for those who watch their seats."""
        people = set(others)
        for listing in listings:
            people |= listing.people | ({HOUSE_BOTS.person_id} if listing.wants_bots else set())
        for person_id in people if self._announces else ():
            await self._bus.announce(subjects.seats_changed(person_id))

    @contextlib.contextmanager
    def _open(self) -> Iterator[IndexFile]:
        if not self._file:
            raise Reload
        with self._recovering():
            yield self._file

    @contextlib.contextmanager
    def _recovering(self) -> Iterator[None]:
        """Gets rid of a file that has failed, and raises Reload."""
        try:
            yield
        except FILE_ERRORS as error:
            self._close()
            if is_damage(error):
                log.warning("the index is damaged", error=repr(error))
                with self._recovering():
                    self._discard()
            else:
                log.error("the index stays in memory until a restart", error=repr(error))
                self._path = None
            raise Reload from None

    def _discard(self) -> None:
        discard(self._path)
        _REBUILDS.inc()

    def _close(self) -> None:
        if self._file:
            self._file.close()
        self._file, self._announces = None, False


def _gives_away_a_result(info: MatchInfo, caller: Grant, now_ms: int) -> bool:
    """A tournament's new table reveals who won earlier, so it is hidden until the delay passes."""
    if (
        not info.tournament_id
        or info.imported
        or now_ms >= info.created_ms + info.broadcast_delay_ms
    ):
        return False
    own = any(seat.plan.person.person_id == caller.person.person_id != "" for seat in info.seats)
    return not (own or is_insider(caller, info) or caller.role == ROLE_HOUSE_BOT)
