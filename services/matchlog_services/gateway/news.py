"""What a stream sends."""

from dataclasses import dataclass
from functools import cached_property

from matchlog.v1.gateway_pb2 import PlayResponse
from matchlog_services.gateway.json_codec import to_json


@dataclass(frozen=True)
class News:
    """One message for clients, encoded once however many get it."""

    message: PlayResponse

    @cached_property
    def binary(self) -> bytes:
        """It reads as a WatchResponse too, whose fields are the same."""
        return self.message.SerializeToString()

    @cached_property
    def json(self) -> str:
        return to_json(self.message)
