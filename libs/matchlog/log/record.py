"""An entry together with its stored bytes, and the stored forms of the core's facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, overload

from google.protobuf.message import DecodeError

from matchlog.core.facts import Effect, Refusal, Result
from matchlog.core.wording import coded
from matchlog.log.signing import sha256
from matchlog.v1 import log_pb2
from matchlog.v1.log_pb2 import Entry

FORMAT_VERSION = 1
SALT_BYTES = 16


class BrokenLog(Exception):
    """A log that breaks the rules or the format: it is forged or damaged."""

    def __init__(self, index: int | None, problem: str) -> None:
        located = coded("at-entry", index=index, cause=problem)
        super().__init__(problem if index is None else located)
        self.index = index
        self.problem = problem


@dataclass(frozen=True, slots=True)
class Record:
    """Hashes and exports use `data`. Encoding `entry` again need not give the same bytes."""

    data: bytes
    hash: bytes
    entry: Entry

    @classmethod
    def encode(cls, entry: Entry) -> Self:
        data = entry.SerializeToString()
        return cls(data, sha256(data), entry)

    @classmethod
    def decode(cls, data: bytes, index: int) -> Self:
        try:
            entry = Entry.FromString(data)
        except DecodeError:
            raise BrokenLog(index, coded("entry-unreadable")) from None
        # A field that a later one replaced is checked by nobody, yet protobuf keeps its memory.
        if len(needed := entry.SerializeToString()) < len(data):
            entry = Entry.FromString(needed)
        return cls(data, sha256(data), entry)


class Records(Sequence[Record]):
    """A view of stored entries that decodes each as it is read. Decoded, one takes over 1 KB."""

    def __init__(self, entries: Sequence[bytes]) -> None:
        self._entries = entries

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> "Records": ...
    def __getitem__(self, index: int | slice) -> "Record | Records":
        if isinstance(index, slice):
            return Records(self._entries[index])
        return Record.decode(self._entries[index], index)


def check_index(found: int, index: int) -> None:
    if found != index:
        raise BrokenLog(index, coded("entry-misplaced", found=found))


def store_effect(effect: Effect) -> log_pb2.Effect:
    return log_pb2.Effect(
        code=effect.code, values=effect.values, text=effect.text, private_to=effect.private_to
    )


def load_effect(stored: log_pb2.Effect) -> Effect:
    private_to = stored.private_to if stored.HasField("private_to") else None
    return Effect(stored.code, tuple(stored.values), stored.text, private_to)


def store_refusal(refusal: Refusal) -> log_pb2.Refusal:
    return log_pb2.Refusal(code=refusal.code, values=refusal.values)


def load_refusal(stored: log_pb2.Refusal) -> Refusal:
    return Refusal(stored.code, tuple(stored.values))


def load_result(stored: log_pb2.Result) -> Result:
    """Without the game's score sheet, which is not stored."""
    won = stored.won if stored.HasField("won") else None
    return Result(
        places=tuple(stored.places),
        scores=tuple(stored.scores),
        sheet={},
        won=won,
        rank=tuple(stored.rank),
    )


def store_result(result: Result) -> log_pb2.Result:
    return log_pb2.Result(
        places=result.places, scores=result.scores, won=result.won, rank=result.rank
    )
