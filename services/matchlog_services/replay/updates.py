"""Pages of a match's updates: those that a client has missed, and those behind a delay."""

from itertools import islice

from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.log.info import is_running
from matchlog.log.match import Match, check_seat, is_visible
from matchlog.log.updates import updates_after
from matchlog.runtime.auth.access import is_insider, require_holder, require_sight
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.storage.redaction_store import RedactionStore
from matchlog.runtime.storage.stored_match import StoredMatch
from matchlog.v1.internal_pb2 import Grant, ListDelayedUpdatesRequest, ListDelayedUpdatesResponse
from matchlog.v1.match_pb2 import STAGE_OVER
from matchlog.v1.replay_pb2 import ListUpdatesRequest, ListUpdatesResponse
from matchlog_services.replay.match_cache import MatchCache

UPDATES_PER_PAGE = 200


class UpdateHandlers:
    def __init__(self, matches: MatchCache, redactions: RedactionStore) -> None:
        self._matches = matches
        self._redactions = redactions

    async def list_updates(self, request: ListUpdatesRequest, caller: Grant) -> ListUpdatesResponse:
        seat = request.seat if request.HasField("seat") else None
        after = request.after if request.HasField("after") else None
        async with self._matches.acquire(request.match_id) as stored:
            page, _ = await self._page(stored, caller, seat, after)
            return page

    async def list_delayed_updates(
        self, request: ListDelayedUpdatesRequest, caller: Grant
    ) -> ListDelayedUpdatesResponse:
        after = request.after if request.HasField("after") else None
        async with self._matches.acquire(request.match_id) as stored:
            page, shown = await self._page(stored, caller, None, after)
            records = stored.history.records
            withheld = (records[at].entry for at in range(shown.length, len(records)))
            coming = next((entry for entry in withheld if is_visible(entry, None)), None)
            return ListDelayedUpdatesResponse(
                page=page,
                clock_runs=is_running(shown.info) and page.stage != STAGE_OVER,
                next_in_ms=coming.wall_time_ms + page.delay_ms - wall_ms() if coming else None,
            )

    async def _page(
        self, stored: StoredMatch, caller: Grant, seat: int | None, after: int | None
    ) -> tuple[ListUpdatesResponse, Match]:
        """Also gives the match as far as the caller may know it."""
        history, sealed = stored.history, stored.sealed
        require_sight(caller, history.head.info)
        check_seat(history.head, seat)
        if seat is not None and sealed:
            require_holder(caller, history.head.info, seat)
        match, delay_ms = stored.shown(live=is_insider(caller, history.head.info))
        newest = match.newest_update[seat]
        after = newest - 1 if after is None else after
        if after > newest:
            await stored.require_whole()
            raise InputError(coded("update-not-yet", number=after, newest=newest))
        redactions = self._redactions.current.for_match(match.info)
        updates = updates_after(history, seat, after, redactions, indexed=not sealed)
        page = ListUpdatesResponse(
            updates=islice(updates, min(newest - after, UPDATES_PER_PAGE)),
            newest=newest,
            stage=match.info.stage,
            match_time_ms=match.shown_time_at(wall_ms() - delay_ms),
            delay_ms=delay_ms,
        )
        return page, match
