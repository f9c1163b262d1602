"""Compares a stream with a journal's records of it, at a cost that the history does not raise."""

import asyncio
from collections.abc import Mapping, Sequence

from nats.js import JetStreamContext

from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.v1.internal_pb2 import MilestoneBatch
from matchlog_services.operations.integrity.journal import Journal, SecondCopy
from matchlog_services.operations.integrity.messages import (
    LOGS,
    SAVED,
    SavedMessage,
    SavedStream,
    fetch_message,
    read_messages,
    stream_state,
)
from matchlog_services.operations.integrity.witnesses import Witnesses

TAIL_MESSAGES = 1000


async def damaged_streams(bus: Bus, witnesses: Witnesses) -> list[str]:
    """Those that are shorter than they were, have gaps, or differ in their newest messages."""

    async def is_sound(stream: str) -> bool:
        if stream == subjects.MATCHES_STREAM and await _is_behind_the_milestones(bus.js):
            return False
        return not await dissenters(bus, stream, witnesses.journals, TAIL_MESSAGES)

    return [stream for stream in SAVED if not await is_sound(stream)]


async def dissenters(
    bus: Bus, stream: str, journals: Sequence[Journal], depth: int
) -> list[Journal]:
    """The journals that know of something that the stream lacks, by their last `depth` records."""

    def read(journal: Journal) -> tuple[Journal, SavedStream, list[SavedMessage]]:
        tail = journal.tail(stream, depth)
        return journal, journal.extent(stream, tail), tail

    testimonies = [await asyncio.to_thread(read, journal) for journal in journals]
    state = await stream_state(bus.js, stream)  # Last, since the journals may be growing.
    found = []
    stored: dict[int, SavedMessage] = {}
    for journal, extent, tail in testimonies:
        if falls_short(stream, state, extent):
            found.append(journal)
        elif stream != subjects.HEARTBEATS_STREAM:  # Those expire.
            if unread := [one.sequence for one in tail if one.sequence not in stored]:
                reading = read_messages(bus, stream, unread[0] - 1, unread[-1])
                stored |= {one.sequence: one async for one in reading}
            if await missing_records(bus.js, stream, journal, tail, stored):
                found.append(journal)
    return found


def falls_short(stream: str, state: SavedStream, extent: SavedStream) -> bool:
    expires = stream == subjects.HEARTBEATS_STREAM
    is_fewer = state.messages < extent.messages and not expires
    has_gaps = stream in LOGS and state.messages < state.last_sequence
    return is_fewer or has_gaps or state.last_sequence < extent.last_sequence


async def missing_records(
    js: JetStreamContext,
    stream: str,
    journal: Journal,
    records: Sequence[SavedMessage],
    stored: Mapping[int, SavedMessage],
) -> list[SavedMessage]:
    """Those of a journal's records that the stream neither holds nor has replaced."""

    def is_held(record: SavedMessage, message: SavedMessage | None) -> bool:
        if message and message.is_tombstone:  # Its loss is known, but a copy can still undo it.
            return record.is_tombstone or not isinstance(journal, SecondCopy)
        return message is not None and (record.is_tombstone or journal.record_of(message) == record)

    missing = [one for one in records if not is_held(one, stored.get(one.sequence))]
    if stream in LOGS:
        return missing
    unreplaced = []
    for record in {one.subject: one for one in missing}.values():
        last = await fetch_message(js, stream, subject=record.subject)
        is_current = last and last.sequence == record.sequence and is_held(record, last)
        if not (is_current or (last and last.sequence > record.sequence)):
            unreplaced.append(record)
    return unreplaced


async def _is_behind_the_milestones(js: JetStreamContext) -> bool:
    reached = await last_milestone(js)
    return (await stream_state(js, subjects.MATCHES_STREAM)).last_sequence < reached


async def last_milestone(js: JetStreamContext) -> int:
    """How far the match logs reached by the milestones, which testify where no journal was kept."""
    stream = subjects.MILESTONES.name
    last = (await stream_state(js, stream)).last_sequence
    batch = await fetch_message(js, stream, last) if last else None
    return MilestoneBatch.FromString(batch.data).sequence if batch else 0
