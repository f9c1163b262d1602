"""The searchable list of matches. It is read off the logs, so its file can be deleted at will.

Changes gather in memory, and are written together with how far the logs were read. A damaged
file is built again. One that cannot be written, as on a full disk, is left for the next start.
"""

import asyncio
import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

import nats.errors
import structlog
from nats.js import JetStreamContext
from prometheus_client import Counter, Gauge

from matchlog.core.errors import InputError
from matchlog.log.redactions import Redactions
from matchlog.log.signing import sha256
from matchlog.runtime.auth.access import is_insider
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import unavailable
from matchlog.runtime.messaging.subjects import MATCHES_STREAM
from matchlog.runtime.outages import despite_outages
from matchlog.runtime.projections.checkpoints import digest_at, end_of
from matchlog.runtime.storage.log_store import LogStore, MessageKind, StoredMessage
from matchlog.runtime.tasks import until_first_ends
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.log_pb2 import CopyMarker, Entry
from matchlog.v1.match_pb2 import MatchInfo
from matchlog.v1.matchmaking_pb2 import ROLE_HOUSE_BOT
from matchlog.v1.replay_pb2 import ListMatchesRequest, ListMatchesResponse
from matchlog_services.replay.search.index_file import FILE_ERRORS, IndexFile, discard, is_damage
from matchlog_services.replay.search.listing import (
    Listing,
    changes_listing,
    folded,
    searchable_names,
)

USUAL_PAGE, LARGEST_PAGE = 50, 200

_BATCH_MESSAGES = 1000
_CATCH_UP_SECONDS = 5.0
_LOOK_SECONDS = 2.0
_RETRY_SECONDS = 0.25
_BEHIND = "the list of matches is catching up with the logs"

_LAG = Gauge("matchlog_index_lag_entries", "Stored entries that the index has yet to read")
_REBUILDS = Counter("matchlog_index_rebuilds", "Index files found damaged or made from other logs")

log = structlog.get_logger()


class Index:
    def __init__(self, path: Path | None, js: JetStreamContext) -> None:
        self._path = path
        self._js = js
        self._file: IndexFile | None = None
        self._failures: asyncio.Queue[Exception] = asyncio.Queue()
        self._read_to = 0
        self._listed = 0
        self._due = 0
        """Where the logs ended a look ago. An index that has read less is behind."""
        self._advanced = asyncio.Event()
        self._changed: dict[str, Listing] = {}
        self._moved: dict[str, int] = {}
        self._last_data = b""

    def problem(self) -> str | None:
        return None if self._file and self._read_to >= self._due else _BEHIND

    async def follow(self, store: LogStore) -> None:
        unfit = False
        while True:
            try:
                with despite_outages("the index"):
                    if unfit:
                        discard(self._path)
                        _REBUILDS.inc()
                    unfit = False
                    with contextlib.closing(IndexFile(self._path)) as file:
                        await self._keep_current(file, store)
                    log.warning("the index was made from other logs, or by another version")
                    unfit = True
            except FILE_ERRORS as error:
                if unfit := is_damage(error):
                    log.warning("the index is damaged", error=repr(error))
                else:
                    log.error("the index stays in memory until a restart", error=repr(error))
                    self._path = None
            await asyncio.sleep(_RETRY_SECONDS)

    async def search(
        self, request: ListMatchesRequest, redactions: Redactions, caller: Grant
    ) -> ListMatchesResponse:
        size = min(request.page_size or USUAL_PAGE, LARGEST_PAGE)
        if not re.fullmatch(r"[0-9]{0,18}", request.page_token):
            raise InputError("the page token is not one that this server gave")
        # Whoever has just made a match must find it. The house bots will ask again.
        wanted = 0 if request.wanting_bots else await end_of(self._js, MATCHES_STREAM)
        file = await self._read_as_far_as(wanted)
        now_ms, house = wall_ms(), caller.role == ROLE_HOUSE_BOT
        with self._reporting_trouble():
            self._write(file)
            found = file.search(request, size + 1, now_ms, private_too=house)
        page = ListMatchesResponse(read_to=self._read_to if request.wanting_bots else 0)
        for listing in found[:size]:
            info = redactions.apply(
                listing.info if request.wanting_bots else listing.known_at(now_ms)
            )
            hidden = request.player and folded(request.player) not in searchable_names(info)
            if not (hidden or _gives_away_a_result(info, caller, now_ms)):
                page.matches.append(info)
        if len(found) > size:
            page.next_page_token = str(found[size - 1].number)
        return page

    async def _keep_current(self, file: IndexFile, store: LogStore) -> None:
        """Returns only if the file does not fit the logs."""
        progress = file.prepare()
        if not progress or progress[1] != await digest_at(self._js, MATCHES_STREAM, progress[0]):
            return
        self._read_to, self._due = progress[0], await end_of(self._js, MATCHES_STREAM)
        if self._due and not self._read_to:
            log.info("building the index of matches")
        self._file, self._failures = file, asyncio.Queue()
        self._changed, self._moved, self._listed = {}, {}, file.last_number()
        self._announce_progress()
        try:
            await until_first_ends(self._read(file, store), self._tend(file), self._fail())
        finally:
            self._file = None

    async def _read(self, file: IndexFile, store: LogStore) -> None:
        async with contextlib.aclosing(store.follow(self._read_to)) as messages:
            async for stored in messages:
                self._note(file, stored)
                self._announce_progress()
                if stored.sequence % _BATCH_MESSAGES == 0:
                    self._write(file)

    async def _tend(self, file: IndexFile) -> None:
        end = self._due
        while True:
            _LAG.set(max(0, end - self._read_to))
            await asyncio.sleep(_LOOK_SECONDS)
            self._write(file)
            self._due = end
            with contextlib.suppress(nats.errors.Error):
                end = await end_of(self._js, MATCHES_STREAM)

    async def _fail(self) -> None:
        raise await self._failures.get()

    @contextlib.contextmanager
    def _reporting_trouble(self) -> Iterator[None]:
        try:
            yield
        except FILE_ERRORS as error:
            self._file = None
            self._failures.put_nowait(error)
            raise unavailable("the list of matches cannot be read now") from None

    async def _read_as_far_as(self, sequence: int) -> IndexFile:
        try:
            async with asyncio.timeout(_CATCH_UP_SECONDS):
                while not self._file or self._read_to < max(sequence, self._due):
                    await self._advanced.wait()
                return self._file
        except TimeoutError:
            raise unavailable(_BEHIND) from None

    def _announce_progress(self) -> None:
        self._advanced.set()
        self._advanced.clear()

    def _note(self, file: IndexFile, stored: StoredMessage) -> None:
        if stored.kind == MessageKind.COPY_MARKER:
            self._changing(file, stored).note_marker(CopyMarker.FromString(stored.data))
        else:
            entry, copied = Entry.FromString(stored.data), stored.kind == MessageKind.COPIED_ENTRY
            if copied or changes_listing(entry):
                self._changing(file, stored).note(entry, copied=copied)
        self._moved[stored.log_id] = self._read_to = stored.sequence
        self._last_data = stored.data

    def _changing(self, file: IndexFile, stored: StoredMessage) -> Listing:
        if (match_id := stored.log_id) not in self._changed:
            if not (listing := file.find(match_id)):
                self._listed += 1
                listing = Listing(self._listed, match_id)
            self._changed[match_id] = listing
        return self._changed[match_id]

    def _write(self, file: IndexFile) -> None:
        if self._moved:
            file.write(self._changed.values(), self._moved, sha256(self._last_data), wall_ms())
            self._changed, self._moved = {}, {}


def _gives_away_a_result(info: MatchInfo, caller: Grant, now_ms: int) -> bool:
    """Who sits at a tournament's new table tells who won the last, so that waits for the delay."""
    if (
        not info.tournament_id
        or info.imported
        or now_ms >= info.created_ms + info.broadcast_delay_ms
    ):
        return False
    own = any(seat.plan.person.person_id == caller.person.person_id != "" for seat in info.seats)
    return not (own or is_insider(caller, info) or caller.role == ROLE_HOUSE_BOT)
