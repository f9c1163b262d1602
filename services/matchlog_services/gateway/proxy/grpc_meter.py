"""Follows the sizes of the messages that a gRPC client sends. It does no I/O.

A gRPC server has one limit for all its methods, which must fit an import, and it buffers a message
before any handler hears of it. So the length that opens each message is read on its way there. One
that is too long is cut: the server is given a shorter one of filler, which is still too long for
any handler, and the client gets the usual refusal.

A compressed message may inflate to a thousand times its length, and the server inflates it whole.
One that is too long, or over its sender's quota, is spoilt: overwritten with filler, which fails.
"""

from collections.abc import Callable
from dataclasses import dataclass

FILLER = b"\xff"
"""Not a valid start for a protobuf message, nor for the gRPC message after a cut one."""

_PREFACE_BYTES, _FRAME_HEADER_BYTES = 24, 9
_DATA, _HEADERS, _RST_STREAM = 0, 1, 3
_END_STREAM = 1
_CUT_PREFIX = b"\x00\x00\x04\xff\xff"  # A flag, and the length: 320 KiB less a byte.
_CUT_BYTES = int.from_bytes(_CUT_PREFIX)
_COMPRESSED, _COMPRESSED_BYTES = b"\x01", 32 << 10
_CALL_BYTES = 8 << 10  # About what a call costs the server before its message comes.


@dataclass(slots=True)
class _PartialMessage:
    prefix: bytes = b""
    length: int = 0
    received: int = 0
    may_be_long: bool = False
    is_too_long: bool = False
    is_cut: bool = False
    is_spoilt: bool = False


class MessageMeter:
    def __init__(self, may_inflate: Callable[[int], bool] = lambda _: True) -> None:
        self._may_inflate = may_inflate
        self._unfinished: dict[int, _PartialMessage] = {}
        self._header = b""
        self._to_skip = _PREFACE_BYTES
        self._data_left = self._stream = 0
        self._ends_stream = False

    @property
    def unfinished_bytes(self) -> int:
        """What the server may come to hold for messages that have not all arrived."""
        return sum(_CALL_BYTES + message.length for message in self._unfinished.values())

    def follow(self, data: bytearray) -> int:
        """Returns how many bytes may pass, which it may have rewritten in place.

        It stops at a long message, and goes on only after a call to `decide`.
        """
        at = 0
        while at < len(data):
            if self._to_skip:
                count = min(self._to_skip, len(data) - at)
                self._to_skip -= count
            elif self._data_left:
                if not (count := self._follow_message(data, at)):
                    break
                self._data_left -= count
                if self._ends_stream and not self._data_left:
                    self._unfinished.pop(self._stream, None)
            else:
                count = min(_FRAME_HEADER_BYTES - len(self._header), len(data) - at)
                self._header += data[at : at + count]
                if len(self._header) == _FRAME_HEADER_BYTES:
                    self._start_frame()
            at += count
        return at

    def decide(self, *, may_be_long: bool) -> None:
        message = self._unfinished[self._stream]
        message.may_be_long = may_be_long
        message.is_cut = not may_be_long and message.is_too_long
        message.is_spoilt = not may_be_long and not message.is_too_long

    def _start_frame(self) -> None:
        header, self._header = self._header, b""
        length, kind = int.from_bytes(header[:3]), header[3]
        self._stream = int.from_bytes(header[5:]) & 0x7FFF_FFFF
        self._ends_stream = kind in (_DATA, _HEADERS) and bool(header[4] & _END_STREAM)
        # Padding needs no care: gRPC resets a stream that has any in its data.
        self._data_left, self._to_skip = (length, 0) if kind == _DATA else (0, length)
        if kind == _RST_STREAM or (self._ends_stream and not self._data_left):
            self._unfinished.pop(self._stream, None)
        elif kind == _HEADERS:
            self._unfinished.setdefault(self._stream, _PartialMessage())

    def _follow_message(self, data: bytearray, at: int) -> int:
        message = self._unfinished.setdefault(self._stream, _PartialMessage())
        count = min(self._data_left, len(data) - at)
        if message.is_cut:
            rest = _CUT_PREFIX[len(message.prefix) :][:count]
            message.prefix += rest
            data[at : at + count] = rest.ljust(count, FILLER)
            return count
        if missing := len(_CUT_PREFIX) - len(message.prefix):
            count = min(count, missing)
            prefix = message.prefix + data[at : at + count]
            length = int.from_bytes(prefix[1:].ljust(4, b"\0"))  # A lower bound, if it is partial.
            message.is_too_long = length > _CUT_BYTES
            inflates = prefix.startswith(_COMPRESSED) and not message.is_spoilt
            if not message.may_be_long:
                if message.is_too_long or (inflates and length > _COMPRESSED_BYTES):
                    return 0
                if inflates and count == missing:
                    message.is_spoilt = not self._may_inflate(length)
            message.prefix, message.length = prefix, length
        else:
            count = min(count, message.length - message.received)
            message.received += count
            if message.is_spoilt:
                data[at : at + count] = FILLER * count
        if count >= missing and message.received == message.length:
            del self._unfinished[self._stream]
        return count
