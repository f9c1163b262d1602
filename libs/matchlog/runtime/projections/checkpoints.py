"""How far a service has read its streams, and what was pending there, so that a start is quick.

A bookmark is derived data. Any replica may save over another's, since an older one only means more
to read. One that is missing, unreadable or made from other logs is ignored.
"""

import asyncio
import contextlib
import zlib
from collections.abc import Callable
from typing import Generic, TypeVar

import msgspec
import structlog
from nats.js import JetStreamContext
from nats.js.errors import NotFoundError

from matchlog.log.signing import sha256
from matchlog.runtime.messaging.subjects import CHECKPOINTS_STREAM
from matchlog.runtime.outages import despite_outages
from matchlog.runtime.storage.streams import get_message

StateT = TypeVar("StateT")

MAX_BYTES = 900 << 10
SAVE_SECONDS = 5.0

log = structlog.get_logger()


class Progress(msgspec.Struct, Generic[StateT]):
    read_to: dict[str, int]
    """A sequence for each stream."""
    state: StateT


class _Saved(msgspec.Struct):
    packed: bytes
    digests: list[bytes]


class Bookmark(Generic[StateT]):
    def __init__(self, js: JetStreamContext, name: str, state_type: type[StateT]) -> None:
        self._js = js
        self._subject = f"bookmark.{name}"
        self._progress_type = Progress[state_type]  # type: ignore[valid-type]
        self._last_hash = b""

    async def load(self) -> Progress[StateT] | None:
        if not (stored := await get_message(self._js, CHECKPOINTS_STREAM, self._subject)):
            return None
        with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError, zlib.error):
            saved = msgspec.msgpack.decode(stored.data or b"", type=_Saved)
            encoded = zlib.decompress(saved.packed)
            progress = msgspec.msgpack.decode(encoded, type=self._progress_type)
            if saved.digests == await self._digests(progress):
                self._last_hash = sha256(encoded)
                return progress
        log.warning("a bookmark does not fit the logs, so they are read again", name=self._subject)
        return None

    async def save(self, progress: Progress[StateT]) -> None:
        """Does nothing if it is as last time. If it is too large, the one before stays."""
        encoded = msgspec.msgpack.encode(progress)
        if (new_hash := sha256(encoded)) == self._last_hash:
            return
        packed = await asyncio.to_thread(zlib.compress, encoded)
        if len(packed) > MAX_BYTES:
            log.warning("a bookmark is too large to save", name=self._subject, bytes=len(packed))
        else:
            saved = _Saved(packed, await self._digests(progress))
            await self._js.publish(self._subject, msgspec.msgpack.encode(saved))
        self._last_hash = new_hash

    async def keep_saving(self, look: Callable[[], Progress[StateT] | None]) -> None:
        while True:
            await asyncio.sleep(SAVE_SECONDS)
            with despite_outages("a bookmark"):
                if progress := look():
                    await self.save(progress)

    async def _digests(self, progress: Progress[StateT]) -> list[bytes]:
        return [await digest_at(self._js, *place) for place in progress.read_to.items()]


async def digest_at(js: JetStreamContext, stream: str, sequence: int) -> bytes:
    """Tells a stream from another of its name, such as an older backup's. Empty with no message."""
    with contextlib.suppress(NotFoundError):
        if sequence > 0:
            return sha256((await js.get_msg(stream, sequence)).data or b"")
    return b""


async def end_of(js: JetStreamContext, stream: str) -> int:
    return (await js.stream_info(stream)).state.last_seq
