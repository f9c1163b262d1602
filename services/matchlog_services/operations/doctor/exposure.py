"""Checks whether an address has TLS, and when its certificate expires."""

import asyncio
import ipaddress
import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509

from matchlog_services.operations.doctor.findings import Finding, ok, problem, warning

RENEW_WITHIN = timedelta(days=14)
_LOCAL_DOMAINS = (".local", ".lan", ".internal", ".home.arpa")


def check_plain(what: str, host: str, remedy: str) -> Finding:
    """Judges an address that has no TLS. A host name is not resolved."""
    try:
        address = ipaddress.ip_address(host)
        own, public = address.is_loopback, address.is_global
    except ValueError:
        own, public = host == "localhost", "." in host and not host.endswith(_LOCAL_DOMAINS)
    if own:
        return ok("tls", f"{what} has none, but {host} is this machine's own")
    if public:
        return problem("tls", f"{what} has none, and {host} is a public address", remedy)
    return warning("tls", f"{what} has none, so others on {host}'s network can read it", remedy)


async def check_certificate(what: str, host: str, connection: asyncio.StreamWriter) -> Finding:
    """Reads the certificate without verifying it. Raises OSError if the peer has no TLS."""
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    await connection.start_tls(context, server_hostname=host)
    der = connection.get_extra_info("ssl_object").getpeercert(binary_form=True)
    ends = x509.load_der_x509_certificate(der).not_valid_after_utc
    left, remedy = ends - datetime.now(UTC), f"renew it, and restart {what}"
    if left < timedelta(0):
        return problem("certificate", f"that of {what} expired on {ends:%Y-%m-%d}", remedy)
    message = f"that of {what} expires on {ends:%Y-%m-%d}"
    if left < RENEW_WITHIN:
        return warning("certificate", message, remedy)
    return ok("certificate", message)
