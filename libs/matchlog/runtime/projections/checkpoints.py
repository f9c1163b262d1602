"""How far a projection has read its stream."""

from typing import Self

import msgspec
from nats.js import JetStreamContext
from nats.js.errors import NotFoundError, ServiceUnavailableError

from matchlog.log.signing import sha256
from matchlog.runtime.storage.streams import is_led


class Checkpoint(msgspec.Struct, frozen=True):
    """The last message that was applied. The default is the start of a stream."""

    sequence: int = 0
    digest: bytes = b""
    """The message's hash, which reveals a stream that was rebuilt or restored under its name."""

    @classmethod
    def after(cls, sequence: int, data: bytes) -> Self:
        return cls(sequence, sha256(data))

    async def fits(self, js: JetStreamContext, stream: str) -> bool:
        """Whether the stream still holds that message."""
        if not self.sequence:
            return True
        try:
            return sha256((await js.get_msg(stream, self.sequence)).data or b"") == self.digest
        except NotFoundError:
            if not await is_led(js, stream):  # A deposed leader may merely be behind.
                raise ServiceUnavailableError from None
            return False
