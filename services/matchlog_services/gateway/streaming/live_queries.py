"""One stream of all of a person's matches, whoever seated them. It is read off replay's index."""

import asyncio
from collections.abc import AsyncIterator

from matchlog.runtime.auth.access import require_role
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.endpoints import service_errors
from matchlog.v1.gateway_pb2 import WatchSeatsResponse
from matchlog.v1.match_pb2 import STAGE_PLAYING, STAGE_WAITING, MatchInfo
from matchlog.v1.replay_pb2 import ListMatchesRequest, ListMatchesResponse
from matchlog_services.gateway.streaming.feeds import Feeds

_LOOK_SECONDS = 0.5


async def own_seats(bus: Bus, feeds: Feeds, token: str) -> AsyncIterator[WatchSeatsResponse]:
    told: list[str] | None = None
    while True:
        with service_errors():
            caller = await feeds.admit(token)
            require_role(caller, "GatewayService.WatchSeats")
            matches = await _live_matches(bus, caller.person.person_id, token)
        if (match_ids := [match.match_id for match in matches]) != told:
            told = match_ids
            yield WatchSeatsResponse(matches=matches)
        await asyncio.sleep(_LOOK_SECONDS)


async def _live_matches(bus: Bus, person_id: str, token: str) -> list[MatchInfo]:
    search = ListMatchesRequest(person_id=person_id, stages=[STAGE_WAITING, STAGE_PLAYING])
    matches: list[MatchInfo] = []
    while True:
        page = await bus.call(search, ListMatchesResponse, token)
        matches += page.matches
        if not page.next_page_token:
            return matches
        search.page_token = page.next_page_token
