"""Signs a stored log that the rules disagree with, so that it can be exported as evidence.

Such a log cannot be judged, so whether it is sealed is read from its entries as they stand. Its
export fails every audit, at the entry where the server's own reading failed.
"""

import contextlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from grpc import StatusCode

from matchlog.core.wording import coded
from matchlog.log.record import SALT_BYTES, BrokenLog, Record
from matchlog.log.ruling_origin import ORGANIZER_ID
from matchlog.log.signing import Signer, sha256
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import ServiceError, invalid, unavailable
from matchlog.runtime.storage.log_store import Fenced, LogStore, MessageKind, StoredMessage
from matchlog.runtime.storage.stored_match import read_fairly
from matchlog.v1.internal_pb2 import AttestRequest
from matchlog.v1.log_pb2 import (
    CopyMarker,
    Entry,
    Forked,
    Inspected,
    Opened,
    Person,
    Signed,
    Trailer,
)


@dataclass(slots=True)
class _Unjudged:
    """What a log says of itself."""

    marker: CopyMarker | None = None
    start: Opened | Forked | None = None
    arbiters: Sequence[Person] = ()
    is_over: bool = False
    released_ms: int | None = None
    last: Entry | None = None
    """The last entry that can be decoded."""
    last_hash: bytes = b""
    length: int = 0
    sequence: int = 0

    def note(self, message: StoredMessage) -> None:
        self.sequence = message.sequence
        if message.kind == MessageKind.COPY_MARKER:
            self.marker = CopyMarker.FromString(message.data)
            return
        with contextlib.suppress(BrokenLog):
            self._note_entry(Record.decode(message.data, self.length).entry)
        self.length, self.last_hash = self.length + 1, sha256(message.data)

    @property
    def sealed(self) -> bool:
        if self.released_ms is None or self.start is None:
            return True
        if isinstance(self.start, Forked):
            return self.start.private
        delay_ms = self.start.broadcast_delay_ms
        return delay_ms > 0 and wall_ms() < self.released_ms + delay_ms

    def _note_entry(self, entry: Entry) -> None:
        self.last = entry
        match entry.WhichOneof("cause"):
            case "opened" if self.length == 0:
                self.start, self.arbiters = entry.opened, entry.opened.arbiters
            case "forked" if self.marker:
                self.start, self.is_over, self.released_ms = entry.forked, False, None
                self.arbiters = entry.forked.arbiters
            case "ruling" if entry.ruling.HasField("appoint") and entry.actor == ORGANIZER_ID:
                self.arbiters = entry.ruling.appoint.arbiters
            case "released" if self.is_over:
                self.released_ms = entry.wall_time_ms
        self.is_over |= entry.HasField("result")


async def attest_broken(
    store: LogStore, signer: Signer, request: AttestRequest, fault: BrokenLog
) -> Signed:
    if request.purpose not in ("export", "audit"):
        raise fault
    log = _Unjudged()
    messages = read_fairly(store, request.match_id, 0, request.person_id)
    async with contextlib.aclosing(messages):
        async for message in messages:
            log.note(message)
    if log.marker and log.marker.HasField("trailer"):
        if log.length < log.marker.length:
            raise fault
        return log.marker.trailer
    if not log.start or log.start.match_id != request.match_id:
        raise fault  # Nothing says who may have it.
    if log.sealed:
        if not any(one.person_id == request.actor != "" for one in log.arbiters):
            raise ServiceError(StatusCode.DATA_LOSS, coded("broken-log-sealed", cause=str(fault)))
        await _record_inspection(store, log, request)
    trailer = Trailer(match_id=request.match_id, entry_count=log.length, last_hash=log.last_hash)
    return signer.sign(trailer, like=log.start.commitment)


async def _record_inspection(store: LogStore, log: _Unjudged, request: AttestRequest) -> None:
    """Under rules that agree with the log, the match goes on, and its players must then be told.

    An inspection changes nothing, so its outcome is that of the entry before, and needs no rules.
    """
    if not request.request_id:
        raise invalid(coded("inspection-needs-request-id"))
    last, inspected = log.last, Inspected(purpose=request.purpose)
    assert last
    same_request = (last.actor, last.request_id) == (request.actor, request.request_id)
    if same_request and last.inspected == inspected:
        return
    entry = Entry(
        index=last.index + 1,
        match_time_ms=last.match_time_ms,
        wall_time_ms=wall_ms(),
        writer=secrets.token_hex(6),  # It has no heartbeat, so the clocks stay stopped.
        previous_hash=log.last_hash,
        salt=secrets.token_bytes(SALT_BYTES),
        actor=request.actor,
        request_id=request.request_id,
        deadline_ms=last.deadline_ms if last.HasField("deadline_ms") else None,
        position_hash=last.position_hash,
        inspected=inspected,
    )
    data = entry.SerializeToString()
    try:
        sequence = await store.append(request.match_id, data, log.sequence)
    except Fenced:
        raise unavailable("the log has more than was read") from None
    log.note(StoredMessage(request.match_id, sequence, MessageKind.ENTRY, data))
