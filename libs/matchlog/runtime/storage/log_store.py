"""The logs in JetStream: a fenced append, and reading in order.

An append names the stream sequence of its subject's last message. That fence alone keeps two
writers from forking a history. `Nats-Msg-Id` is not used: on a cluster, the loser of a race that
retries its id can be told of success with nothing stored.
"""

import contextlib
import time
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Self

import msgspec
import nats.errors
from nats.aio.msg import Msg
from nats.js.api import ConsumerInfo, Header, RawStreamMsg, StreamInfo
from nats.js.errors import APIError

from matchlog.retry import Backoff
from matchlog.runtime.errors import LogLost, is_transient, storage_failed, unavailable
from matchlog.runtime.hosting.metrics import APPEND_SECONDS, FENCED
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.subjects import MATCH_LOGS, STORAGE_DAMAGED, LogStream
from matchlog.runtime.storage.consumer import consume
from matchlog.runtime.storage.leaders import ask_to_step_down
from matchlog.runtime.storage.streams import (
    STALE_FENCE,
    current_info,
    get_message,
    node_of,
    subject_count,
)

LOST_HEADER = "Matchlog-Lost"

_KIND_HEADER = "Matchlog-Kind"
_ACK_SECONDS = 1.0
_APPEND_SECONDS = 20.0
_ALARM_SECONDS = 1.0
_DAMAGED = "the server's storage is damaged, and waits for a repair"
_READINGS = 3
_DEPOSING_SECONDS = 10.0
_SHORT_TAIL, _WITHOUT_A_CONSUMER = 12, 256


class MessageKind(StrEnum):
    """What a stored message is. Only an entry has no header."""

    ENTRY = ""
    COPY_MARKER = "copy-marker"
    COPIED_ENTRY = "copied"


class Lost(StrEnum):
    """The marks that a repair leaves, in `LOST_HEADER`."""

    MESSAGE = "message"
    """A tombstone: an empty message in the place of one that is gone."""
    LOG = "log"
    """What remains of a log that must not go on."""


class Fenced(Exception):
    """Another writer has appended since this one last read."""


class _Misplaced(Exception):
    """A consumer is on a follower, whose disk nothing has checked."""


@dataclass(frozen=True, slots=True)
class StoredMessage:
    log_id: str
    sequence: int
    kind: MessageKind
    data: bytes
    is_lost: bool = False

    @classmethod
    def of(cls, subject: str, sequence: int, headers: dict[str, str] | None, data: bytes) -> Self:
        headers = headers or {}
        kind = MessageKind(headers.get(_KIND_HEADER, ""))
        return cls(subject.rpartition(".")[2], sequence, kind, data, LOST_HEADER in headers)

    @classmethod
    def from_raw(cls, raw: RawStreamMsg) -> Self:
        return cls.of(raw.subject or "", raw.seq or 0, raw.headers, raw.data or b"")


async def heed_damage(bus: Bus) -> None:
    """Refuses appends while the copier finds the streams short, since one would fork a history."""

    async def note(_: Msg) -> None:
        bus.connection.damaged_until = time.monotonic() + _ALARM_SECONDS

    await bus.connection.subscribe(STORAGE_DAMAGED, cb=note)


class LogStore:
    def __init__(self, bus: Bus, stream: LogStream = MATCH_LOGS) -> None:
        self._bus = bus
        self._js = bus.js
        self._deposed_at = -_DEPOSING_SECONDS
        self._connection = bus.connection
        self._stream = stream

    async def append(
        self,
        log_id: str,
        data: bytes,
        fence: int,
        kind: MessageKind = MessageKind.ENTRY,
        *,
        rollup: bool = False,
    ) -> int:
        """Stores a message after the one at `fence` (0 for none), and returns its own sequence.

        Raises Fenced if it is not stored. After any other error it may or may not be. A `rollup`
        replaces the whole log, which only a derived stream allows.
        """
        if len(data) > self._stream.max_message_bytes:
            raise ValueError(f"an entry of {len(data)} bytes is too large to store")
        if self._connection.is_storage_damaged:
            raise unavailable(_DAMAGED)
        subject = self._stream.subject(log_id)
        headers = {Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(fence)}
        if kind:
            headers[_KIND_HEADER] = kind.value
        if rollup:
            headers[Header.ROLLUP.value] = "sub"
        started, backoff = time.monotonic(), Backoff(_APPEND_SECONDS)
        while True:
            try:
                sequence = await self._publish(subject, data, fence, headers)
            except nats.errors.Error as error:
                # After a time-out it may have landed, so the same bytes go behind the same fence.
                if not is_transient(error) or not await backoff.pause():
                    raise storage_failed(error) from error
            else:
                APPEND_SECONDS.observe(time.monotonic() - started)
                return sequence

    async def _publish(self, subject: str, data: bytes, fence: int, headers: dict[str, str]) -> int:
        answer = await self._connection.request(subject, data, _ACK_SECONDS, headers=headers)
        acknowledgement = msgspec.json.decode(answer.data)
        if not (error := acknowledgement.get("error")):
            return int(acknowledgement["seq"])
        if error.get("err_code") != STALE_FENCE:
            APIError.from_error(error)  # It raises.
        # The append that beat this one may be our own earlier attempt. Entries are salted, so equal
        # bytes mean that it is. Copied entries are identical whoever writes them, so either counts.
        winner = await get_message(self._js, self._stream.name, subject, after=fence)
        if winner is None or winner.data != data:
            FENCED.inc()
            raise Fenced
        return winner.seq or 0

    async def get(self, log_id: str, after: int | None = None) -> StoredMessage | None:
        """A log's last message or, with `after`, its first past that sequence."""
        raw = await get_message(self._js, self._stream.name, self._stream.subject(log_id), after)
        return StoredMessage.from_raw(raw) if raw else None

    async def last_sequence(self, log_id: str) -> int:
        last = await get_message(self._js, self._stream.name, self._stream.subject(log_id))
        return (last and last.seq) or 0

    async def count(self, log_id: str) -> int:
        """Counts a log's messages. Unlike a read, the answer never comes from a deposed leader."""
        return subject_count(await self._sound_info(self._stream.subject(log_id)))

    async def read(
        self, log_id: str, after: int = 0, batch: int = 0
    ) -> AsyncGenerator[StoredMessage]:
        """A log's messages past a sequence, up to the one that is last now. `consume` has `batch`.

        NATS skips a damaged record in silence but still counts it, so a whole reading is counted.
        """
        unread = 0 if after else await self.count(log_id)
        if not (after or unread):
            return
        for _ in range(_READINGS):  # A deposed leader may also give too few.
            async with contextlib.aclosing(self._read(log_id, after, batch)) as messages:
                async for stored in messages:
                    if stored.is_lost and self._stream.is_chained:
                        raise LogLost(log_id)
                    yield stored
                    after, unread = stored.sequence, unread - 1
            if unread <= 0:
                return
        if not self._connection.in_cluster:
            raise LogLost(log_id)
        if time.monotonic() - self._deposed_at > _DEPOSING_SECONDS:  # Another node may have it all.
            self._deposed_at = time.monotonic()
            await ask_to_step_down(self._bus, self._stream.name)
        raise unavailable(_DAMAGED)

    async def _read(self, log_id: str, after: int, batch: int) -> AsyncGenerator[StoredMessage]:
        subject = self._stream.subject(log_id)
        # Asked first, because a consumer would wait for ever at the end.
        last = await self.last_sequence(log_id)
        one_by_one = _SHORT_TAIL
        while after < last:
            # Single gets are cheaper than a consumer for a short tail. They also work whenever the
            # stream has a leader, whereas a consumer may be placed on a node that is down.
            fetched: list[StoredMessage] = []
            while after < last and len(fetched) < one_by_one:
                if not (stored := await self.get(log_id, after)):
                    raise unavailable("the log's storage has lost its leader")
                fetched.append(stored)
                after = stored.sequence
            # On a cluster, the lead may pass to a damaged node at any time.
            info = await self._sound_info() if self._connection.in_cluster else None
            for stored in fetched:
                yield stored
            if after >= last:
                return
            one_by_one = _WITHOUT_A_CONSUMER
            reading = self._consume(subject, after, node_of(info) if info else None, batch)
            try:
                async with contextlib.aclosing(reading) as messages:
                    async for stored in messages:
                        yield stored
                        if (after := stored.sequence) >= last:
                            return
            except _Misplaced:  # NATS picks at random, so the next one may be on the leader.
                one_by_one = _SHORT_TAIL

    async def _sound_info(self, subject: str | None = None) -> StreamInfo:
        info = await current_info(self._js, self._stream.name, subject)
        # Nothing is ever deleted, so a disk has lost the difference.
        if info.state.messages < info.state.last_seq:
            raise unavailable(_DAMAGED)
        return info

    async def follow(self, after: int) -> AsyncGenerator[StoredMessage]:
        """Every log's messages past a sequence, and then each new one, until the first trouble."""
        get_next = partial(get_message, self._js, self._stream.name, self._stream.all)
        async with contextlib.aclosing(self._consume(self._stream.all, after)) as messages:
            async for stored in messages:
                # A gap may be only on the disk of the replica that serves the consumer.
                while after + 1 < stored.sequence and (raw := await get_next(after)):
                    if (after := raw.seq or 0) < stored.sequence:
                        yield StoredMessage.from_raw(raw)
                yield stored
                after = stored.sequence

    async def _consume(
        self, subject: str, after: int, node: str | None = None, batch: int = 0
    ) -> AsyncGenerator[StoredMessage]:
        """With a `node`, it raises _Misplaced if NATS has picked another replica to serve it."""

        def check_node(consumer: ConsumerInfo) -> None:
            if node and node != node_of(consumer):
                raise _Misplaced

        stream = self._stream.name
        messages = consume(self._connection, stream, subject, after, check_node, batch)
        with contextlib.suppress(nats.errors.Error):
            async with contextlib.aclosing(messages):
                async for sequence, message in messages:
                    # A replica that is behind starts from its own end, which may be too early.
                    if sequence > after:
                        yield StoredMessage.of(
                            message.subject, sequence, message.headers, message.data
                        )
