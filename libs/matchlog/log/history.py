"""A whole log in memory. It validates each entry that is added, and gives any past state."""

import bisect
import secrets
from collections.abc import Iterable, Iterator
from typing import Self

from matchlog.core.errors import InputError, UnsupportedError
from matchlog.core.wording import coded
from matchlog.log.match import Match
from matchlog.log.record import SALT_BYTES, BrokenLog, Record, check_index
from matchlog.v1.log_pb2 import Entry

SNAPSHOT_ENTRIES = 128
"""Seeking replays at most this many entries, however long the match."""

_DERIVED = {
    "refusal": coded("noun-verdict"),
    "effects": "effects",
    "result": coded("noun-result"),
    "position_hash": coded("noun-position"),
    "deadline_ms": coded("noun-deadline"),
}


class History:
    """`head` is the match after the last record. After any error, drop the whole history."""

    head: Match

    def __init__(self) -> None:
        self.records: list[Record] = []
        self.seating_entries = 0
        """How many entries come before the deal, or before the result if there was no deal."""
        self._snapshots: list[Match] = []
        self._last_seek: Match | None = None
        self._taken_back_to: dict[int, Match] = {}
        self._requests: dict[tuple[object, ...], int] = {}

    @classmethod
    def read(cls, entries: Iterable[bytes]) -> Self:
        history = cls()
        for data in entries:
            history.extend(data)
        return history

    def __len__(self) -> int:
        return len(self.records)

    def propose(self, entry: Entry) -> Record:
        """Completes an entry that has its cause and stamp. Store it, then `commit` it."""
        entry.index = len(self)
        entry.previous_hash = self._last_hash()
        entry.salt = secrets.token_bytes(SALT_BYTES)
        self._judge(entry)
        return Record.encode(entry)

    def extend(self, data: bytes) -> None:
        """Replays a stored entry and adds it. Raises BrokenLog if the outcome differs."""
        index = len(self)
        record = Record.decode(data, index)
        check_index(record.entry.index, index)
        if record.entry.previous_hash != self._last_hash():
            raise BrokenLog(index, coded("entry-unchained"))
        if record.entry.HasField("action") and self.find(record.entry):
            raise BrokenLog(index, coded("request-repeated"))
        again = cause_of(record.entry)
        self._judge(again)
        if again != record.entry:
            raise BrokenLog(index, _mismatch(difference(record.entry, again)))
        self.commit(record)

    def commit(self, record: Record) -> None:
        entry = record.entry
        self.head.commit(record)
        self.records.append(record)
        if entry.index == self.seating_entries:
            self.seating_entries += not (entry.position_hash or entry.HasField("result"))
        if entry.index % SNAPSHOT_ENTRIES == 0:
            self._snapshots.append(self.head.copy())
        if entry.HasField("forked"):
            self._requests.clear()
        if entry.request_id:
            self._requests[_request_key(entry)] = entry.index

    def find(self, request: Entry) -> Record | None:
        """The entry that the same actor made with the same request id, cause and seat."""
        index = self._requests.get(_request_key(request))
        return None if index is None else self.records[index]

    def at(self, index: int) -> Match:
        """A copy of the match as it was after one entry."""
        self._last_seek = next(self.walk(checked_index(index, len(self))))
        return self._last_seek.copy()

    def walk(self, start: int = 0) -> Iterator[Match]:
        """The match after each entry from `start` on: one object, changed as the walk goes on."""
        match, nearer = self._snapshots[start // SNAPSHOT_ENTRIES], self._last_seek
        # Spectators behind a delay ask again and again for the same entry, or the next.
        match = (nearer if nearer and match.length < nearer.length <= start + 1 else match).copy()
        while True:
            if match.length > start:
                yield match
            if match.length == len(self):
                return
            record = self.records[match.length]
            match.judge(cause_of(record.entry), self._past)
            match.commit(record)

    def index_before_update(self, seat: int | None, number: int) -> int:
        """An entry at or shortly before the one that gave an audience its update of that number."""
        later = bisect.bisect_left(self._snapshots, number, key=lambda at: at.newest_update[seat])
        return max(0, later - 1) * SNAPSHOT_ENTRIES

    def _past(self, index: int) -> Match:
        # Cached, because replaying nested takebacks would otherwise take exponential time.
        if index not in self._taken_back_to:
            self._taken_back_to[index] = self.at(index)
        return self._taken_back_to[index].copy()

    def _last_hash(self) -> bytes:
        return self.records[-1].hash if self.records else b""

    def _judge(self, entry: Entry) -> None:
        if not self.records:
            if not entry.HasField("opened"):
                raise BrokenLog(0, coded("entry-not-opening"))
            try:
                self.head = Match(entry.opened)
            except UnsupportedError:
                raise
            except InputError as error:
                raise BrokenLog(0, str(error)) from None
        self.head.judge(entry, self._past)


def checked_index(index: int, count: int) -> int:
    if not 0 <= index < count:
        raise InputError(coded("entry-out-of-range", index=index, last=count - 1))
    return index


def _mismatch(part: str | None) -> str:
    if part == "effects":
        return coded("effects-differ")
    return coded("outcome-differs", part=part)


def _request_key(entry: Entry) -> tuple[object, ...]:
    return entry.actor, entry.request_id, entry.WhichOneof("cause"), entry.action.seat


def cause_of(entry: Entry) -> Entry:
    """A copy of an entry without the fields that `Match.judge` derives from its cause."""
    bare = Entry()
    bare.CopyFrom(entry)
    for name in _DERIVED:
        bare.ClearField(name)  # type: ignore[arg-type]
    return bare


def difference(stored: Entry, again: Entry) -> str | None:
    """The noun for the first derived field in which two entries differ."""
    was, should_be = (
        {field.name: value for field, value in entry.ListFields()} for entry in (stored, again)
    )
    return next(
        (word for name, word in _DERIVED.items() if was.get(name) != should_be.get(name)), None
    )
