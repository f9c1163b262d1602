"""Creates streams, and stores a backup's messages in them."""

import asyncio
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from nats.js import JetStreamContext
from nats.js.api import StreamConfig

from matchlog.core.errors import InputError
from matchlog.runtime.messaging import subjects
from matchlog.runtime.storage.streams import STREAMS
from matchlog_services.operations.backups.archive import Message, Reader
from matchlog_services.operations.launcher.installation import patiently

# Nothing stored names their sequences, and a month of pulses leaves gaps of millions.
_RENUMBERED = (subjects.HEARTBEATS_STREAM, subjects.TOKENS_STREAM)
_AT_ONCE = 512
_BYTES_AT_ONCE = 1 << 20
_ACK_SECONDS = 30.0


async def load(js: JetStreamContext, backup: Reader, replicas: int) -> None:
    for config in STREAMS:
        if config.name in backup.manifest.streams:
            await _load_stream(js, backup, replace(config, num_replicas=replicas))


async def _load_stream(js: JetStreamContext, backup: Reader, config: StreamConfig) -> None:
    name = config.name or ""
    await patiently(js.add_stream, replace(config, deny_delete=False))
    await patiently(js.stream_info, name)  # Only its leader answers.
    messages, fillers = backup.messages(name), list[int]()
    if name in _RENUMBERED:
        messages = _renumbered(messages)
    else:
        last = backup.manifest.streams[name].last_sequence
        messages = _without_gaps(messages, last, (config.subjects or [""])[0][:-1], fillers)
    for batch in _batches(messages):
        sent = (
            js.publish(m.subject, m.data, _ACK_SECONDS, headers=m.headers or None) for m in batch
        )
        for message, ack in zip(batch, await asyncio.gather(*sent), strict=True):
            if ack.seq != message.sequence:
                raise InputError(f"something else writes to {name}; stop it, and try again")
    for sequence in fillers:
        await js.delete_msg(name, sequence)
    await js.update_stream(config)


def _renumbered(messages: Iterable[Message]) -> Iterator[Message]:
    for sequence, message in enumerate(messages, 1):
        yield Message(sequence, message.subject, message.data, message.headers)


def _without_gaps(
    messages: Iterable[Message], last: int, prefix: str, fillers: list[int]
) -> Iterator[Message]:
    """Each missing sequence is taken by a filler, which is noted to be deleted."""
    reached = 0
    for message in itertools.chain(messages, [None]):
        for sequence in range(reached + 1, message.sequence if message else last + 1):
            fillers.append(sequence)
            yield Message(sequence, f"{prefix}gap-{sequence}", b"")
        if message:
            reached = message.sequence
            yield message


def _batches(messages: Iterable[Message]) -> Iterator[list[Message]]:
    batch, size = [], 0
    for message in messages:
        batch.append(message)
        if len(batch) == _AT_ONCE or (size := size + len(message.data)) > _BYTES_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield batch
