"""The server's Ed25519 key, and the checking of what it has signed."""

import hashlib
import hmac
import os
import secrets
from pathlib import Path
from typing import Self, TypeVar

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from google.protobuf.message import DecodeError, Message

from matchlog.core.errors import InputError
from matchlog.core.text import MAX_FILE_BYTES, read_bytes
from matchlog.v1.log_pb2 import Signed

MessageT = TypeVar("MessageT", bound=Message)


class BadSignature(Exception):
    """A statement is not what its key signed."""


class Signer:
    """Holds the private key. Ed25519 is deterministic: signing again gives the same bytes."""

    def __init__(self, key: Ed25519PrivateKey | None = None) -> None:
        self._key = key or Ed25519PrivateKey.from_private_bytes(secrets.token_bytes(32))
        self.public_key = self._key.public_key().public_bytes_raw()

    @classmethod
    def load(cls, path: Path) -> Self:
        pem = read_bytes(path, MAX_FILE_BYTES)
        try:
            key = serialization.load_pem_private_key(pem, password=None)
        except (ValueError, TypeError):
            key = None
        if not isinstance(key, Ed25519PrivateKey):
            raise InputError(f"{path} is not an unencrypted Ed25519 private key in PEM form")
        return cls(key)

    def save(self, path: Path) -> None:
        """Writes the key for its owner's eyes only: whole or not at all, and never over another."""
        pem = self._key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        partial = path.with_name(f"{path.name}.partial")
        with os.fdopen(
            os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb"
        ) as file:
            file.write(pem)
            file.flush()
            os.fsync(file.fileno())
        try:
            path.hardlink_to(partial)
        finally:
            partial.unlink()

    def sign(self, statement: Message) -> Signed:
        body = statement.SerializeToString()
        signature = self._key.sign(_in_context(type(statement), body))
        return Signed(body=body, public_key=self.public_key, signature=signature)

    def derive_secret(self, *purpose: object) -> str:
        """A secret that any holder of the key can work out again, so that none need be stored."""
        message = "\n".join(map(str, ("matchlog secret", *purpose))).encode()
        return hmac.digest(self._key.private_bytes_raw(), message, "sha256").hex()


def verify(signed: Signed, kind: type[MessageT]) -> MessageT:
    """Returns the statement if its own key signed it. Whose key that is, it cannot say."""
    try:
        key = Ed25519PublicKey.from_public_bytes(signed.public_key)
        key.verify(signed.signature, _in_context(kind, signed.body))
        return kind.FromString(signed.body)
    except (InvalidSignature, ValueError, DecodeError):
        raise BadSignature(f"the {kind.DESCRIPTOR.name.lower()}'s signature is wrong") from None


def sha256(*parts: bytes) -> bytes:
    return hashlib.sha256(b"".join(parts)).digest()


def _in_context(kind: type[Message], body: bytes) -> bytes:
    # The name keeps a signed receipt from being passed off as a trailer.
    return kind.DESCRIPTOR.full_name.encode() + b"\n" + body
