"""A record of the streams in plain files, outside JetStream.

Each message is one line with its own checksum, so damage costs only the lines that it touches. A
segment is the file for a fixed range of sequences, so finding a message reads one small file.
"""

import contextlib
import fcntl
import itertools
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from matchlog.core.errors import InputError
from matchlog.log.signing import sha256, write_privately
from matchlog_services.operations.integrity.messages import LOGS, SAVED, SavedMessage, SavedStream
from matchlog_services.operations.launcher.data_folder import sync

FORMAT = 1
SEGMENT_MESSAGES = 4096

_DIGEST_BYTES = 9
_MESSAGE = msgspec.json.Decoder(SavedMessage)


class Manifest(msgspec.Struct, omit_defaults=True):
    format: int
    public_keys: list[str] = []
    streams: dict[str, SavedStream] = {}
    """What each stream is known to have held, even if the segments lack some of it."""
    copy: str = ""
    """In an inventory: where the second copy is, unless it is in its usual place."""
    copy_is_on_another_disk: bool = False


@dataclass(frozen=True, slots=True)
class Journal:
    path: Path

    @property
    def manifest_file(self) -> Path:
        return self.path / "manifest"

    def record_of(self, message: SavedMessage) -> SavedMessage:
        """The form in which this journal keeps a message."""
        return message

    def manifest(self) -> Manifest:
        for line in _checked_lines(self.manifest_file):
            if (manifest := msgspec.json.decode(line, type=Manifest)).format > FORMAT:
                raise InputError(f"{self.path} was written by a newer matchlog")
            return manifest
        return Manifest(FORMAT)

    def save_manifest(self, manifest: Manifest) -> None:
        write_privately(self.manifest_file, _line(manifest))

    def create(self) -> None:
        for folder in (self.path, *(self.path / stream for stream in SAVED)):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        with open(self.path / "lock", "a", opener=_private) as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"a copier is writing to {self.path}") from None
            yield

    def segments(self, stream: str) -> list[int]:
        try:
            names = [path.stem for path in (self.path / stream).glob("*.log")]
        except OSError:
            return []
        return sorted(int(name) for name in names if name.isdecimal())

    def read(self, stream: str, segment: int) -> dict[int, SavedMessage]:
        """The segment's sound records, by sequence."""
        records = map(_MESSAGE.decode, _checked_lines(self._file(stream, segment)))
        return {record.sequence: record for record in records}

    def tail(self, stream: str, count: int) -> list[SavedMessage]:
        """The newest records, in order."""
        found: dict[int, SavedMessage] = {}
        for segment in reversed(self.segments(stream)):
            found |= self.read(stream, segment)
            if len(found) >= count or (found and stream not in LOGS):
                break
        return [found[sequence] for sequence in sorted(found)[-count:]]

    def extent(self, stream: str, tail: Sequence[SavedMessage] | None = None) -> SavedStream:
        """The least that the stream must hold. A caller who has a `tail` saves reading it again."""
        known = self.manifest().streams.get(stream, SavedStream())
        tail = self.tail(stream, 1) if tail is None else tail
        return SavedStream(
            known.messages, max(known.last_sequence, tail[-1].sequence if tail else 0)
        )

    def append(self, stream: str, messages: Sequence[SavedMessage]) -> set[Path]:
        """Returns what has yet to be synced. Lines may come in any order, and more than once."""
        touched = set()
        for segment, group in itertools.groupby(messages, lambda one: segment_of(one.sequence)):
            path = self._file(stream, segment)
            with open(path, "a+b", opener=_private) as file:
                size = file.tell()
                is_torn = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
                lines = (_line(self.record_of(message)) for message in group)
                file.writelines([b"\n", *lines] if is_torn else lines)
            touched |= {path} if size else {path, path.parent}
            if not size and stream not in LOGS:
                self._compact(stream, range(max(0, segment - 2), segment))
        return touched

    def _compact(self, stream: str, segments: Sequence[int]) -> None:
        """Keeps the last record of each subject, or heartbeats would fill the disk."""
        seen = set[str]()
        for segment in reversed(segments):
            records = self.read(stream, segment)
            newest = {one.subject: one for _, one in sorted(records.items())}
            kept = [one for subject, one in newest.items() if subject not in seen]
            seen.update(newest)
            if not kept:
                self._file(stream, segment).unlink(missing_ok=True)
            elif len(kept) < len(records):
                write_privately(self._file(stream, segment), b"".join(map(_line, kept)))
                sync(self.path / stream)

    def _file(self, stream: str, segment: int) -> Path:
        return self.path / stream / f"{segment:08}.log"


class SecondCopy(Journal):
    """Every message whole, and the signing key."""

    @property
    def key_file(self) -> Path:
        return self.path / "signing.key"

    def written_at(self) -> float:
        return max((path.stat().st_mtime for path in self.path.glob("*/*.log")), default=0)


class Inventory(Journal):
    """Whose each message was, and its digest. It names what is lost when the copy is lost too."""

    def record_of(self, message: SavedMessage) -> SavedMessage:
        if message.is_tombstone:
            return message
        return SavedMessage(message.sequence, message.subject, sha256(message.data)[:_DIGEST_BYTES])


def segment_of(sequence: int) -> int:
    return (sequence - 1) // SEGMENT_MESSAGES


def segment_range(segment: int, last_sequence: int) -> range:
    first = segment * SEGMENT_MESSAGES + 1
    return range(first, min(first + SEGMENT_MESSAGES, last_sequence + 1))


def _line(value: msgspec.Struct) -> bytes:
    text = msgspec.json.encode(value)
    return b"%08x %s\n" % (zlib.crc32(text), text)


def _checked_lines(path: Path) -> Iterable[bytes]:
    with contextlib.suppress(OSError), path.open("rb") as file:
        for line in file:
            checksum, _, text = line.rstrip(b"\r\n").partition(b" ")
            if text and checksum == b"%08x" % zlib.crc32(text):
                yield text


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
