"""Pages of a match's updates: those that a client has missed, and those behind a delay."""

import copy
from dataclasses import replace
from itertools import islice

from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.log.history import History
from matchlog.log.info import is_running
from matchlog.log.match import check_seat
from matchlog.log.updates import updates_after
from matchlog.runtime.auth.access import is_insider, require_holder, require_sight
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.redaction_store import RedactionStore
from matchlog.runtime.workers.pacing import paced
from matchlog.v1.internal_pb2 import Grant, ListDelayedUpdatesRequest, ListDelayedUpdatesResponse
from matchlog.v1.match_pb2 import STAGE_OVER, MatchInfo
from matchlog.v1.replay_pb2 import GetPositionRequest, ListUpdatesRequest, ListUpdatesResponse
from matchlog_services.replay.match_cache import MatchCache, requester
from matchlog_services.replay.seal import attest

UPDATES_PER_PAGE = 200
_PAGE_BYTES = 448 << 10  # So that a page travels in one message.


class UpdateHandlers:
    def __init__(self, bus: Bus, matches: MatchCache, redactions: RedactionStore) -> None:
        self._bus = bus
        self._matches = matches
        self._redactions = redactions

    async def list_updates(self, request: ListUpdatesRequest, caller: Grant) -> ListUpdatesResponse:
        seat = request.seat if request.HasField("seat") else None
        after = request.after if request.HasField("after") else None
        if inspects := bool(request.inspection_id):
            look = GetPositionRequest(request_id=request.inspection_id, match_id=request.match_id)
            await attest(self._bus, look, caller, "moves")
        page, _, _ = await self._page(request.match_id, caller, seat, after, inspects=inspects)
        return page

    async def list_delayed_updates(
        self, request: ListDelayedUpdatesRequest, caller: Grant
    ) -> ListDelayedUpdatesResponse:
        after = request.after if request.HasField("after") else None
        page, shown, history = await self._page(request.match_id, caller, None, after)
        answer = ListDelayedUpdatesResponse(
            page=page, clock_runs=is_running(shown) and page.stage != STAGE_OVER
        )
        if page.newest < history.head.newest_update[None]:
            coming = history.record_of_update(None, page.newest + 1).entry
            answer.next_in_ms = coming.wall_time_ms + page.delay_ms - wall_ms()
        return answer

    async def _page(
        self,
        match_id: str,
        caller: Grant,
        seat: int | None,
        after: int | None,
        *,
        inspects: bool = False,
    ) -> tuple[ListUpdatesResponse, MatchInfo, History]:
        """Also gives the match's facts as far as the caller may know them, and its whole log."""
        person = requester(caller, match_id)
        async with self._matches.acquire(match_id, person) as stored:
            history, sealed = stored.history, stored.sealed
            require_sight(caller, history.head.info)
            check_seat(history.head, seat)
            if seat is not None and sealed:
                require_holder(caller, history.head, seat)
            match, delay_ms = stored.shown(live=is_insider(caller, history.head.info))
            info, newest = copy.copy(match.info), match.newest_update[seat]
            after = newest - 1 if after is None else after
            if after > newest:
                await stored.require_whole()
                raise InputError(coded("update-not-yet", number=after, newest=newest))
            page = ListUpdatesResponse(
                newest=newest,
                stage=info.stage,
                match_time_ms=match.shown_time_at(wall_ms() - delay_ms),
                delay_ms=delay_ms,
            )
        # The past does not change, so the match's other callers need not wait for the rendering.
        redactions, size = self._redactions.current.for_match(info), 0
        if inspects:
            redactions = replace(redactions, boards_hidden=False)
        updates = updates_after(history, seat, after, redactions, indexed=not sealed)
        async for update in paced(person, islice(updates, min(newest - after, UPDATES_PER_PAGE))):
            page.updates.append(update)
            if (size := size + update.ByteSize()) >= _PAGE_BYTES:
                break
        return page, info, history
