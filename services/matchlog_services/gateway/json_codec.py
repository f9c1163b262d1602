"""Protobuf messages as JSON, in the standard proto3 mapping."""

from typing import TypeVar

import msgspec
from google.protobuf import json_format
from google.protobuf.message import Message

from matchlog.core.errors import InputError

MessageT = TypeVar("MessageT", bound=Message)


def to_json(message: Message) -> str:
    fields = json_format.MessageToDict(message, always_print_fields_with_no_presence=True)
    return msgspec.json.encode(fields).decode()


def from_json(text: str | bytes, kind: type[MessageT]) -> MessageT:
    try:
        return json_format.ParseDict(msgspec.json.decode(text or "{}", type=dict), kind())
    except (ValueError, json_format.ParseError, msgspec.DecodeError, RecursionError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"that is not a {kind.DESCRIPTOR.name} in JSON: {cause}") from None
