"""One match's log as it is stored, read into a History and kept in step with it."""

from matchlog.log.delay import delayed, is_sealed
from matchlog.log.history import History
from matchlog.log.identifiers import game_of
from matchlog.log.match import Match
from matchlog.log.record import Record
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import no_such_match, unavailable
from matchlog.runtime.storage.log_store import LogStore, MessageKind
from matchlog.v1.log_pb2 import CopyMarker
from matchlog.v1.match_pb2 import MatchInfo


class StoredMatch:
    """After any error from `catch_up` or an append, drop it and read the log again."""

    def __init__(self, store: LogStore, match_id: str) -> None:
        game_of(match_id)
        self.match_id = match_id
        self.history = History()
        self.marker: CopyMarker | None = None
        self.sequence = 0
        self.size = 0
        """In bytes."""
        self._store = store

    @property
    def imported(self) -> bool:
        return self.marker is not None and self.marker.HasField("trailer")

    @property
    def exists(self) -> bool:
        """An import exists once all its entries are stored, and a fork after one entry more."""
        if self.marker is None:
            return bool(self.history.records)
        return len(self.history) >= self.marker.length + (not self.imported)

    def require(self) -> History:
        if not self.exists:
            raise no_such_match(self.match_id)
        return self.history

    @property
    def sealed(self) -> bool:
        return not self.imported and is_sealed(self.require().head, wall_ms())

    def shown(self, *, live: bool) -> tuple[Match, int]:
        """The match as insiders (`live`) or outsiders may know it, and how far behind that is."""
        head = self.require().head
        delay_ms = 0 if live or not self.sealed else head.info.broadcast_delay_ms
        return delayed(self.history, wall_ms()) if delay_ms else head, delay_ms

    def info(self, *, live: bool = False) -> MatchInfo:
        info = MatchInfo(imported=self.imported, sealed=self.sealed)
        info.MergeFrom(self.shown(live=live)[0].info)
        return info

    async def catch_up(self) -> None:
        async for stored in self._store.read(self.match_id, self.sequence):
            if stored.kind == MessageKind.COPY_MARKER:
                self.marker = CopyMarker.FromString(stored.data)
            else:
                self.history.extend(stored.data)
            self.sequence = stored.sequence
            self.size += len(stored.data)

    async def is_stale(self) -> bool:
        return await self._store.last_sequence(self.match_id) != self.sequence

    async def require_whole(self) -> None:
        """Rules out a stale read, before a client gets a final "no such update" error."""
        if await self._store.count(self.match_id) > len(self.history) + (self.marker is not None):
            raise unavailable("the log has more than was read")

    async def append(self, record: Record, *, copied: bool = False) -> None:
        """Stores a record that the history has proposed."""
        await self._append(record.data, MessageKind.COPIED_ENTRY if copied else MessageKind.ENTRY)
        self.history.commit(record)

    async def begin_copy(self, marker: CopyMarker) -> None:
        await self._append(marker.SerializeToString(), MessageKind.COPY_MARKER)
        self.marker = marker

    async def append_copied(self, data: bytes) -> None:
        self.history.extend(data)
        await self._append(data, MessageKind.COPIED_ENTRY)

    async def _append(self, data: bytes, kind: MessageKind) -> None:
        self.sequence = await self._store.append(self.match_id, data, self.sequence, kind)
        self.size += len(data)
