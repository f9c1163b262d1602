"""Finds the rated results in the match logs, and keeps them in a log of their own.

Each entry there names the sequence that it was read at, and is appended only behind a lower one.
So a result is stored once, however many replicas read it and wherever one of them is killed.
"""

import asyncio
import contextlib

from matchlog.log.info import note_entry
from matchlog.log.rulings import ORGANIZER_ID
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.messaging.subjects import PLAYER_LOGS
from matchlog.runtime.outages import despite_outages
from matchlog.runtime.projections.checkpoints import Progress
from matchlog.runtime.storage.event_log import Journal
from matchlog.runtime.storage.log_store import LogStore, MessageKind, StoredMessage
from matchlog.v1.log_pb2 import Entry
from matchlog.v1.match_pb2 import MatchInfo
from matchlog.v1.players_log_pb2 import RatingsEntry
from matchlog_services.matchmaking.ratings.state import Tally, TooFarBack

_LOG_ID = "ratings"
_VOID_PREFIX = "tournament:void"
_BOOKMARK_ENTRIES = 10_000  # What a restart reads again, at most, when only bots have played.
_SAVE_ENTRIES = 100  # The tally is large, and so few results are quickly folded again.
_COUNTS_AT_ONCE = 100
_RETRY_SECONDS = 0.5


class Results:
    def __init__(self, store: LogStore, matches: LogStore, start: Progress[Tally] | None) -> None:
        self._store = store
        self._matches = matches
        self._saved_at = start.read_to[PLAYER_LOGS.stream] if start else 0
        self._tally = start.state if start else Tally()
        self._journal = Journal(store, _LOG_ID, RatingsEntry, self._tally.apply, self._saved_at)
        self._counting = asyncio.Lock()

    async def tally(self) -> Tally:
        """With every result that the public may know by now."""
        async with self._counting:
            try:
                await _count(self._journal, self._tally)
            except TooFarBack:
                tally = Tally()
                journal = Journal(self._store, _LOG_ID, RatingsEntry, tally.apply)
                await _count(journal, tally)
                self._journal, self._tally, self._saved_at = journal, tally, -_SAVE_ENTRIES
            return self._tally

    def progress(self) -> Progress[Tally] | None:
        if self._counting.locked() or self._journal.sequence < self._saved_at + _SAVE_ENTRIES:
            return None
        self._saved_at = self._journal.sequence
        return Progress({PLAYER_LOGS.stream: self._saved_at}, self._tally)

    async def keep_reading(self) -> None:
        while True:
            with despite_outages("rating"):
                read_to = (await self.tally()).read_to
                async with contextlib.aclosing(self._matches.follow(read_to)) as messages:
                    async for stored in messages:
                        await self._read(stored)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _read(self, stored: StoredMessage) -> None:
        journal, tally = self._journal, self._tally
        if stored.sequence <= tally.read_to:
            return
        found = await self._found_in(stored) if stored.kind == MessageKind.ENTRY else None
        if found or stored.sequence >= tally.read_to + _BOOKMARK_ENTRIES:
            entry = found or RatingsEntry(sequence=stored.sequence)
            await journal.decide(lambda: entry if entry.sequence > tally.read_to else None)
            await self.tally()

    async def _found_in(self, stored: StoredMessage) -> RatingsEntry | None:
        entry = Entry.FromString(stored.data)
        void = _makes_void(entry)
        competitive_result = entry.HasField("result") and not entry.result.HasField("won")
        if not (void or competitive_result) or not entry.position_hash:  # No hash before the deal.
            return None
        if not (info := await self._rated_match(stored)):
            return None
        delay_ms = info.broadcast_delay_ms
        return RatingsEntry(
            sequence=stored.sequence,
            match_id=stored.log_id,
            people=() if void else [seat.person for seat in info.seats],
            places=() if void else entry.result.places,
            public_ms=entry.wall_time_ms + delay_ms if delay_ms else 0,
            first=not info.HasField("result"),
        )

    async def _rated_match(self, end: StoredMessage) -> MatchInfo | None:
        """Its facts before an entry, if different people, none a bot, played it from the start."""
        info = MatchInfo()
        async with contextlib.aclosing(self._matches.read(end.log_id)) as messages:
            async for stored in messages:
                if stored.kind != MessageKind.ENTRY:  # A fork, whose first entries are copies.
                    return None
                if stored.sequence == end.sequence:
                    break
                entry = Entry.FromString(stored.data)
                note_entry(info, entry)
                if _seats_a_bot_or_substitute(entry):
                    return None
        people = {seat.person.person_id for seat in info.seats}
        return info if len(people) == len(info.seats) > 1 else None


async def _count(journal: Journal[RatingsEntry], tally: Tally) -> None:
    await journal.catch_up()
    for number, _ in enumerate(tally.count_due(wall_ms()), 1):
        if number % _COUNTS_AT_ONCE == 0:
            await asyncio.sleep(0)


def _makes_void(entry: Entry) -> bool:
    """A tournament says so of a match that was forfeited or annulled, or is to be played again."""
    ruled = entry.HasField("ruling") and entry.actor == ORGANIZER_ID
    return ruled and entry.request_id.startswith(_VOID_PREFIX)


def _seats_a_bot_or_substitute(entry: Entry) -> bool:
    house_bot = any(plan.bot for plan in entry.opened.seats)
    return house_bot or entry.joined.bot or entry.ruling.HasField("substitute")
