"""A whole log in memory. It validates each entry that is added, and gives any past state.

It keeps the stored bytes and a few indexes, so no question about it takes a pass over the log.
"""

import bisect
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

from matchlog.core.errors import InputError, UnsupportedError
from matchlog.core.game import AnyPosition
from matchlog.core.wording import coded
from matchlog.log.match import Match, is_visible
from matchlog.log.record import SALT_BYTES, BrokenLog, Record, Records, check_index, load_effect
from matchlog.log.signing import sha256
from matchlog.v1.log_pb2 import Entry

SNAPSHOT_ENTRIES = 128
"""Seeking replays at most this many entries, however long the match."""

# Roughly what is kept in memory for each entry besides its bytes, and for each position.
_ENTRY_BYTES, _POSITION_BYTES = 200, 15_000

_DERIVED = {
    "refusal": coded("noun-verdict"),
    "effects": "effects",
    "result": coded("noun-result"),
    "position_hash": coded("noun-position"),
    "deadline_ms": coded("noun-deadline"),
}


@dataclass(slots=True)
class _Moment:
    position: AnyPosition | None
    last: Record


class History:
    """`head` is the match after the last record. After any error, drop the whole history."""

    head: Match

    def __init__(self) -> None:
        self.entries: list[bytes] = []
        self.records = Records(self.entries)
        self.size = 0
        """Of the entries, in bytes."""
        self.seating_entries = 0
        """How many entries come before the deal, or before the result if there was no deal."""
        self.revealing_entry = -1
        """The index of the last entry that made public all that the seats had seen before it."""
        self.refused_entries: list[int] = []
        self._snapshots: list[Match] = []
        self._last_seek: Match | None = None
        self._taken_back_to: dict[int, _Moment] = {}
        self._requests: dict[bytes, int] = {}

    @classmethod
    def read(cls, entries: Iterable[bytes]) -> Self:
        history = cls()
        for data in entries:
            history.extend(data)
        return history

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def memory_bytes(self) -> int:
        """An estimate. A snapshot has its own copy of the options, which are in entry 0."""
        options = len(self._snapshots) * len(self.entries[0]) if self.entries else 0
        positions = len(self._snapshots) + len(self._taken_back_to)
        return self.size + _ENTRY_BYTES * len(self) + _POSITION_BYTES * positions + options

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
        self.entries.append(record.data)
        self.size += len(record.data)
        reveals = self.head.table.game.reveals
        if entry.HasField("result") or any(map(reveals, map(load_effect, entry.effects))):
            self.revealing_entry = entry.index
        if entry.HasField("refusal"):
            self.refused_entries.append(entry.index)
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

    def walk_updates(self, seat: int | None, after: int) -> Iterator[Match]:
        """Like `walk`, but stops only at an audience's updates, and skips long runs of others."""
        while after < self.head.newest_update[seat]:
            start, nearer = self.index_before_update(seat, after + 1), self._last_seek
            if nearer and nearer.newest_update[seat] - is_visible(nearer.last.entry, seat) <= after:
                start = max(start, nearer.length - 1)
            for match in islice(self.walk(start), SNAPSHOT_ENTRIES + 1):
                if match.newest_update[seat] > after:
                    after += 1
                    if after == self.head.newest_update[seat]:  # The next to ask will start here.
                        self._last_seek = match.copy()
                    yield match

    def record_of_update(self, seat: int | None, number: int) -> Record:
        """The entry that gave an audience its update of that number, from 1 to the newest."""
        snapshot = self._snapshots[self.index_before_update(seat, number) // SNAPSHOT_ENTRIES]
        record, reached = snapshot.last, snapshot.newest_update[seat]
        while reached < number:
            record = self.records[record.entry.index + 1]
            reached += is_visible(record.entry, seat)
        return record

    def index_before_update(self, seat: int | None, number: int) -> int:
        """An entry at or shortly before the one that gave an audience its update of that number."""
        later = bisect.bisect_left(self._snapshots, number, key=lambda at: at.newest_update[seat])
        return max(0, later - 1) * SNAPSHOT_ENTRIES

    def _past(self, index: int) -> _Moment:
        # Cached, because replaying nested takebacks would otherwise take exponential time.
        if index not in self._taken_back_to:
            match = self.at(index)
            self._taken_back_to[index] = _Moment(match.position, match.last)
        then = self._taken_back_to[index]
        return _Moment(then.position and then.position.copy(), then.last)

    def _last_hash(self) -> bytes:
        return self.head.last.hash if self.entries else b""

    def _judge(self, entry: Entry) -> None:
        if not self.entries:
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


def _request_key(entry: Entry) -> bytes:
    """Hashed, because the parts themselves would take more room than most entries."""
    parts = entry.actor, entry.request_id, entry.WhichOneof("cause"), entry.action.seat
    return sha256(repr(parts).encode())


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
