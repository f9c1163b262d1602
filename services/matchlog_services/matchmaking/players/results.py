"""Finds the rated results in the match logs, and keeps them in a log of their own.

Each entry there names the sequence that it was read at, and is appended only behind a lower one.
So a result is stored once, however many replicas read it and wherever one of them is killed.
"""

import asyncio
import contextlib
import heapq
from collections import defaultdict

from matchlog.log.identifiers import game_of
from matchlog.log.info import note_entry
from matchlog.log.rulings import ORGANIZER_ID
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.store import Kind, LogStore, Stored
from matchlog.tournament.ratings import RatedResult
from matchlog.v1.log_pb2 import Entry, Person
from matchlog.v1.match_pb2 import MatchInfo
from matchlog.v1.players_log_pb2 import RatingsEntry
from matchlog_services.matchmaking.players.journal import Journal, despite_outages
from matchlog_services.matchmaking.players.ladder import Ladder

_LOG_ID = "ratings"
_VOID_PREFIX = "tournament:void"
_BOOKMARK_ENTRIES = 10_000  # What a restart reads again, at most, when only bots have played.
_RETRY_SECONDS = 0.5


class Results:
    def __init__(self, store: LogStore, matches: LogStore) -> None:
        self.people: dict[str, Person] = {}
        self._journal = Journal(store, _LOG_ID, RatingsEntry, self._apply)
        self._matches = matches
        self._read_to = 0
        self._uncounted: list[tuple[int, int, RatedResult]] = []
        self._ladders: defaultdict[str, Ladder] = defaultdict(Ladder)

    async def ladders(self) -> defaultdict[str, Ladder]:
        """By game, with every result that the public may know by now."""
        await self._journal.catch_up()
        now_ms, due = wall_ms(), {}
        while self._uncounted and self._uncounted[0][0] <= now_ms:
            _, sequence, result = heapq.heappop(self._uncounted)
            due[sequence] = result
        for sequence in sorted(due):
            self._ladders[game_of(due[sequence].match_id)].count(due[sequence], sequence)
        return self._ladders

    async def keep_reading(self) -> None:
        while True:
            with despite_outages("rating"):
                await self.ladders()
                async with contextlib.aclosing(self._matches.follow(self._read_to)) as messages:
                    async for stored in messages:
                        await self._read(stored)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _read(self, stored: Stored) -> None:
        if stored.sequence <= self._read_to:
            return
        found = await self._found_in(stored) if stored.kind == Kind.ENTRY else None
        if found or stored.sequence >= self._read_to + _BOOKMARK_ENTRIES:
            entry = found or RatingsEntry(sequence=stored.sequence)
            await self._journal.decide(lambda: entry if entry.sequence > self._read_to else None)

    async def _found_in(self, stored: Stored) -> RatingsEntry | None:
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
        )

    async def _rated_match(self, end: Stored) -> MatchInfo | None:
        """Its facts up to an entry, if different people, none a bot, played it from the start."""
        info = MatchInfo()
        async with contextlib.aclosing(self._matches.read(end.log_id)) as messages:
            async for stored in messages:
                if stored.kind != Kind.ENTRY:  # A fork, whose first entries are copies.
                    return None
                entry = Entry.FromString(stored.data)
                note_entry(info, entry)
                if _seats_a_bot_or_substitute(entry):
                    return None
                if stored.sequence == end.sequence:
                    break
        people = {seat.person.person_id for seat in info.seats}
        return info if len(people) == len(info.seats) > 1 else None

    def _apply(self, entry: RatingsEntry, _: int) -> None:
        self._read_to = entry.sequence
        if entry.match_id:
            self.people.update((person.person_id, person) for person in entry.people)
            people = [person.person_id for person in entry.people]
            result = RatedResult(entry.match_id, people, list(entry.places))
            heapq.heappush(self._uncounted, (entry.public_ms, entry.sequence, result))


def _makes_void(entry: Entry) -> bool:
    """A tournament says so of a match that was forfeited or annulled, or is to be played again."""
    ruled = entry.HasField("ruling") and entry.actor == ORGANIZER_ID
    return ruled and entry.request_id.startswith(_VOID_PREFIX)


def _seats_a_bot_or_substitute(entry: Entry) -> bool:
    house_bot = any(plan.bot for plan in entry.opened.seats)
    return house_bot or entry.joined.bot or entry.ruling.HasField("substitute")
