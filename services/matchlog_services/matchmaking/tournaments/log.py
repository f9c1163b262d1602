"""One tournament's stored log, folded twice: as it is now, and as the public may know it."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from matchlog.core.errors import InputError
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.storage.log_store import MAX_ENTRY_BYTES, Fenced, LogStore
from matchlog.tournament import Tournament, apply, stamp
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

Command = Callable[[Tournament], Entry | None]


@dataclass(frozen=True, slots=True)
class Author:
    """Who asks for an entry. One request id of theirs makes at most one."""

    person_id: str = ""
    name: str = ""
    request_id: str = ""


_SERVER = Author()


class TournamentLog:
    def __init__(self, store: LogStore, tournament_id: str) -> None:
        self.live = Tournament()
        self.created_ms = 0
        self._public = Tournament()
        self._withheld: deque[bytes] = deque()
        self._store = store
        self._id = tournament_id
        self._sequence = 0
        self._lock = asyncio.Lock()

    def public(self) -> tuple[Tournament, int]:
        """The tournament behind its delay, and the moment shown. Sign-ups are not held back."""
        shown, now_ms = self._public, wall_ms()
        while self._withheld:
            entry, delay_ms = Entry.FromString(self._withheld[0]), shown.settings.broadcast_delay_ms
            in_play = shown.tables or entry.HasField("started")
            if in_play and delay_ms and entry.wall_time_ms + delay_ms > now_ms:
                break
            apply(shown, self._withheld.popleft())
        return shown, now_ms - shown.settings.broadcast_delay_ms

    def has_answered(self, author: Author) -> bool:
        return (author.person_id, author.request_id) in self.live.requests

    async def catch_up(self) -> None:
        async with self._lock:
            await self._read()

    async def commit(self, command: Command, author: Author = _SERVER) -> None:
        """Appends what the command decides on the newest state: again, if it loses a race."""
        async with self._lock:
            while True:
                await self._read()
                if self.has_answered(author) or (entry := command(self.live)) is None:
                    return
                data = stamp(
                    self.live, entry, wall_ms(), author.person_id, author.request_id, author.name
                )
                if len(data) > MAX_ENTRY_BYTES:
                    raise InputError("that is too much for one step: send it in parts")
                try:
                    sequence = await self._store.append(self._id, data, self._sequence)
                except Fenced:
                    continue
                self._take(data, sequence)
                return

    async def _read(self) -> None:
        async for stored in self._store.read(self._id, self._sequence):
            self._take(stored.data, stored.sequence)

    def _take(self, data: bytes, sequence: int) -> None:
        apply(self.live, data)
        self._withheld.append(data)
        self._sequence = sequence
        self.created_ms = self.created_ms or self.live.wall_time_ms
