"""A private certificate authority, and the certificates that it issues."""

import ipaddress
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self, TypeAlias

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from matchlog.core.errors import InputError
from matchlog.core.text import quote

Key: TypeAlias = ec.EllipticCurvePrivateKey

_AUTHORITY_DAYS = 3650
_CERTIFICATE_DAYS = 820  # Apple's systems refuse one that lasts over 825.
_SLOW_CLOCK = timedelta(days=1)
_DNS_LABEL = re.compile(r"(?!-)[a-z0-9-]{1,63}(?<!-)")
_MAX_NAME_CHARS = 253


def new_key() -> Key:
    return ec.generate_private_key(ec.SECP256R1())


def host_name(text: str) -> x509.DNSName | x509.IPAddress:
    try:
        return x509.IPAddress(ipaddress.ip_address(text))
    except ValueError:
        labels = text.lower().split(".")
    if len(text) > _MAX_NAME_CHARS or not all(map(_DNS_LABEL.fullmatch, labels)):
        raise InputError(f"a host is like games.example.org or 192.168.1.20, not {quote(text)}")
    return x509.DNSName(text.lower())


def covers(certificate: x509.Certificate, host: str) -> bool:
    extensions = (extension.value for extension in certificate.extensions)
    lists = (one for one in extensions if isinstance(one, x509.SubjectAlternativeName))
    return any(host_name(host) in list(names) for names in lists)


def has_issued(authority: x509.Certificate, certificate: x509.Certificate) -> bool:
    try:
        certificate.verify_directly_issued_by(authority)
    except (InvalidSignature, TypeError, ValueError):
        return False
    return True


@dataclass(frozen=True, slots=True)
class Authority:
    key: Key
    certificate: x509.Certificate

    @classmethod
    def self_signed(cls, key: Key) -> Self:
        name = _name("matchlog authority")
        only_certifies = x509.KeyUsage(
            key_cert_sign=True,
            crl_sign=True,
            digital_signature=False,
            content_commitment=False,
            key_encipherment=False,
            data_encipherment=False,
            key_agreement=False,
            encipher_only=False,
            decipher_only=False,
        )
        builder = (
            _builder(name, key, _AUTHORITY_DAYS)
            .issuer_name(name)
            .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
            .add_extension(only_certifies, critical=True)
        )
        return cls(key, builder.sign(key, hashes.SHA256()))

    def issue(
        self, holder: str, key: Key, hosts: Iterable[str], *, is_client: bool
    ) -> x509.Certificate:
        """A server's certificate. With `is_client`, it is valid for client authentication too."""
        uses = [ExtendedKeyUsageOID.SERVER_AUTH, *[ExtendedKeyUsageOID.CLIENT_AUTH] * is_client]
        names = x509.SubjectAlternativeName(dict.fromkeys(map(host_name, hosts)))
        issuer = x509.AuthorityKeyIdentifier.from_issuer_public_key(self.key.public_key())
        builder = (
            _builder(_name(f"matchlog {holder}"), key, _CERTIFICATE_DAYS)
            .issuer_name(self.certificate.subject)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(x509.ExtendedKeyUsage(uses), critical=False)
            .add_extension(names, critical=False)
            .add_extension(issuer, critical=False)
        )
        return builder.sign(self.key, hashes.SHA256())


def _builder(subject: x509.Name, key: Key, days: int) -> x509.CertificateBuilder:
    now = datetime.now(UTC)
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - _SLOW_CLOCK)
        .not_valid_after(now + timedelta(days))
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _name(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name)])
