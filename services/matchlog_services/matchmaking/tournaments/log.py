"""One tournament's event log, folded twice: as it is now, and as the public may know it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.messaging.subjects import MAX_ENTRY_BYTES
from matchlog.runtime.storage.event_log import EventLog
from matchlog.runtime.storage.log_store import LogStore
from matchlog.tournament import Tournament, apply, stamp
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

Command = Callable[[Tournament], Entry | None]


@dataclass(frozen=True, slots=True)
class Author:
    """Who asks for an entry. Each of their request ids makes at most one entry."""

    person_id: str = ""
    name: str = ""
    request_id: str = ""


_SERVER = Author()


class TournamentLog(EventLog):
    def __init__(self, store: LogStore, tournament_id: str) -> None:
        super().__init__(store, tournament_id)
        self.live = Tournament()
        self.created_ms = 0
        self._public = Tournament()
        self._withheld: deque[bytes] = deque()
        self._trial: Tournament | None = None
        """A copy to try new entries on. Kept in step, it is copied again only after a lost race."""

    def validate(self, data: bytes) -> None:
        trial, self._trial = self._trial, None
        if trial is None or trial.last_hash != self.live.last_hash:
            trial = self.live.copy()
        apply(trial, data)
        self._trial = trial

    def apply(self, data: bytes, _: int) -> None:
        if self._trial and self._trial.last_hash == self.live.last_hash:
            apply(self._trial, data)
        apply(self.live, data)
        self._withheld.append(data)
        self.created_ms = self.created_ms or self.live.wall_time_ms

    async def commit(self, command: Command, author: Author = _SERVER) -> None:
        def decide() -> bytes | None:
            if self.has_answered(author) or (entry := command(self.live)) is None:
                return None
            data = stamp(
                self.live, entry, wall_ms(), author.person_id, author.request_id, author.name
            )
            if len(data) > MAX_ENTRY_BYTES:
                raise InputError(coded("step-too-large"))
            return data

        await self._commit(decide)

    def has_answered(self, author: Author) -> bool:
        return (author.person_id, author.request_id) in self.live.requests

    def public(self) -> tuple[Tournament, int]:
        """The tournament behind its delay, and the moment shown."""
        self.publish_due()
        return self._public, wall_ms() - self._public.settings.broadcast_delay_ms

    def publish_due(self) -> int | None:
        """Returns when the public may know of the next entry. Sign-ups are not held back."""
        shown, now_ms = self._public, wall_ms()
        while self._withheld:
            entry, delay_ms = Entry.FromString(self._withheld[0]), shown.settings.broadcast_delay_ms
            in_play = shown.tables or entry.HasField("started")
            if in_play and delay_ms and entry.wall_time_ms + delay_ms > now_ms:
                return entry.wall_time_ms + delay_ms
            apply(shown, self._withheld.popleft())
        return None
