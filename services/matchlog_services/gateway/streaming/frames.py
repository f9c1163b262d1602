"""What a stream sends."""

from collections.abc import Awaitable, Callable
from typing import TypeAlias

from matchlog.v1.gateway_pb2 import PlayResponse
from matchlog_services.gateway.json_codec import to_json


class Frame:
    """One message for clients, encoded once however many get it."""

    __slots__ = ("_binary", "_json", "message")

    def __init__(self, message: PlayResponse) -> None:
        self.message = message
        self._binary = self._json = b""

    @property
    def binary(self) -> bytes:
        """It reads as a WatchResponse too, whose fields are the same."""
        self._binary = self._binary or self.message.SerializeToString()
        return self._binary

    @property
    def json(self) -> bytes:
        self._json = self._json or to_json(self.message)
        return self._json


Send: TypeAlias = Callable[[Frame], Awaitable[None]]
"""Sends to one client, from any task."""
