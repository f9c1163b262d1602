"""Takes a point-in-time backup, although reading it may take minutes while play goes on.

It saves messages, not JetStream's snapshots. An older nats-server cannot read a newer one's, and
2.15 loses messages from one that 2.10 took of a stream in use.
"""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Iterable
from functools import partial
from pathlib import Path
from typing import IO

import nats.errors
from nats.js import JetStreamContext
from nats.js.api import StreamState

from matchlog.core.errors import InputError
from matchlog.log.signing import Signer
from matchlog.retry import retry
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import is_transient
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.consumer import consume
from matchlog.runtime.storage.streams import STREAMS, get_message
from matchlog_services.operations.backups.archive import (
    FORMAT,
    BackupWriter,
    Manifest,
    SavedMessage,
)
from matchlog_services.operations.installation import ELECTION_SECONDS, keys_in_use

_OTHER_LOGS = (subjects.TOURNAMENT_LOGS.name, subjects.PLAYER_LOGS.name)
LOGS = (subjects.MATCHES_STREAM, *_OTHER_LOGS)
DERIVED = (subjects.MILESTONES.name, subjects.CHECKPOINTS_STREAM, f"OBJ_{subjects.PAYLOADS_BUCKET}")
SAVED = tuple(config.name for config in STREAMS if config.name and config.name not in DERIVED)

_QUIET_SECONDS = 30.0
_MIN_CONSUMER_MESSAGES = 32


async def save(bus: Bus, key_file: Path, file: IO[bytes]) -> Manifest:
    signer = Signer.load(key_file)
    if missing := await keys_in_use(bus.js) - set(signer.public_keys):
        raise InputError(f"{key_file} lacks the key {min(missing).hex()}, which the matches use")
    with contextlib.closing(BackupWriter(file)) as writer:
        writer.add_key(await asyncio.to_thread(key_file.read_bytes))
        # Save the heartbeats first. A later one would run a clock on past a move that is left out.
        await writer.add_stream(
            subjects.HEARTBEATS_STREAM, _messages(bus, subjects.HEARTBEATS_STREAM)
        )
        states, taken_ms = await _consistent_states(bus.js), wall_ms()
        for name, state in states.items():
            saved = await writer.add_stream(name, _messages(bus, name, state.last_seq))
            if saved.messages != state.messages:
                raise InputError(f"NATS gave {saved.messages} of {name}'s {state.messages} entries")
            saved.last_sequence = state.last_seq
        # Save tokens and settings last, so that every seat has its token and names stay hidden.
        for name in SAVED:
            if name not in writer.streams:
                await writer.add_stream(name, _messages(bus, name))
        manifest = Manifest(
            format=FORMAT,
            taken_ms=taken_ms,
            public_keys=[key.hex() for key in signer.public_keys],
            token_generation=signer.generation,
            streams=writer.streams,
            sha256=dict(writer.sha256),
        )
        writer.finish(manifest)
    return manifest


async def _consistent_states(js: JetStreamContext) -> dict[str, StreamState]:
    """The logs' states at one instant: the others did not move while the matches' was read."""

    async def states(names: Iterable[str]) -> dict[str, StreamState]:
        infos = await asyncio.gather(*map(js.stream_info, names))
        return {info.config.name or "": info.state for info in infos}

    give_up_at, after = time.monotonic() + _QUIET_SECONDS, await states(_OTHER_LOGS)
    while time.monotonic() < give_up_at:
        before, matches = after, await states([subjects.MATCHES_STREAM])
        after = await states(_OTHER_LOGS)
        if all(after[name].last_seq == before[name].last_seq for name in _OTHER_LOGS):
            return matches | after
    raise InputError("tournaments and queues were never still for a moment; try again")


async def _messages(bus: Bus, stream: str, end: int | None = None) -> AsyncIterator[SavedMessage]:
    """Without `end`, it reads up to the live end, since a replaced message moves there."""
    last = await get_message(bus.js, stream, ">")
    bulk_end, after = min((last and last.seq) or 0, end or 1 << 63), 0
    get_next = partial(get_message, bus.js, stream, ">")
    while raw := await retry(partial(get_next, after), is_transient, ELECTION_SECONDS):
        if end is not None and (raw.seq or 0) > end:
            return
        after = raw.seq or 0
        yield _message(after, raw.subject or "", raw.headers, raw.data or b"")
        if bulk_end - after < _MIN_CONSUMER_MESSAGES:
            continue
        with contextlib.suppress(nats.errors.Error):  # Fall back on single reads from the leader.
            async with contextlib.aclosing(consume(bus.connection, stream, "", after)) as arrivals:
                async for sequence, one in arrivals:
                    if after < sequence <= bulk_end:
                        after = sequence
                        yield _message(sequence, one.subject, one.headers, one.data)
                    if sequence >= bulk_end:
                        bulk_end = 0
                        break


def _message(
    sequence: int, subject: str, headers: dict[str, str] | None, data: bytes
) -> SavedMessage:
    """Drops NATS's own headers, such as a fence, which applied only to the first write."""
    own = {key: text for key, text in (headers or {}).items() if not key.startswith("Nats-")}
    return SavedMessage(sequence, subject, data, own)
