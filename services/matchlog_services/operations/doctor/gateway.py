"""Checks of the gateway, from outside, as a player's device finds it."""

import asyncio
import base64
import contextlib
import ipaddress
import json
import os
import re
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from matchlog.log.signing import Signer
from matchlog.runtime.hosting.grpc_port import join_address
from matchlog.runtime.hosting.settings import NatsAccess
from matchlog_services.operations.doctor.exposure import check_certificate, check_plain
from matchlog_services.operations.doctor.findings import (
    ANSWER_SECONDS,
    Finding,
    Findings,
    ok,
    problem,
    unknown,
)
from matchlog_services.operations.launcher.addresses import lan_addresses
from matchlog_services.operations.launcher.data_folder import DataFolder

_ADD_TLS = "pass --tls-cert and --tls-key, or put a proxy in front and give its https --public-url"


async def check_remote(server: str, signer: Signer | None) -> Findings:
    """`server` is https://HOST[:PORT], or HOST:PORT."""
    secure = server.startswith("https://")
    origin = server if secure else f"http://{server}"
    try:
        host, port = urlsplit(origin).hostname or "", urlsplit(origin).port or 443
    except ValueError as error:
        yield problem("gateway", f"{server} is no address: {error}", "correct --server")
        return
    if secure and (certificate := await _certificate_at(host, port)):
        yield certificate
    authority = os.environ.get("MATCHLOG_CA")
    trust = NatsAccess("", ca_file=Path(authority) if authority else None).tls_context()
    async for finding in _check_answers(origin, trust or True, signer, None if secure else host):
        yield finding


async def check_local(folder: DataFolder, signer: Signer | None) -> Findings:
    log = folder.logs / "gateway.log"
    lines = re.findall(r'.*"serving".*', log.read_text(errors="replace") if log.exists() else "")
    if not lines:
        yield unknown("gateway", f"{log} does not say where it listens", "pass --server")
        return
    bound = urlsplit(f"//{json.loads(lines[-1])['address']}")
    exposed = bound.hostname or ""
    if exposed == "0.0.0.0":
        addresses = lan_addresses()
        exposed = max(addresses, key=_is_public, default="localhost")
    if certificate := await _certificate_at("127.0.0.1", bound.port or 0):
        yield certificate
    origin = f"{'https' if certificate else 'http'}://{join_address('127.0.0.1', bound.port or 0)}"
    # Its certificate is not for the loopback address, and nothing secret is sent.
    async for finding in _check_answers(origin, False, signer, None if certificate else exposed):
        yield finding


def _is_public(address: str) -> bool:
    return ipaddress.ip_address(address).is_global


async def _certificate_at(host: str, port: int) -> Finding | None:
    with contextlib.suppress(OSError):
        async with asyncio.timeout(ANSWER_SECONDS):
            _, writer = await asyncio.open_connection(host, port)
            with contextlib.closing(writer):
                return await check_certificate("the gateway", host, writer)
    return None


async def _check_answers(
    origin: str, trust: ssl.SSLContext | bool, signer: Signer | None, plain_host: str | None
) -> Findings:
    async def ask(method: str) -> dict[str, Any]:
        async with session.post(f"{origin}/api/v1/{method}", json={}, ssl=trust) as response:
            response.raise_for_status()
            return dict(await response.json())

    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(ANSWER_SECONDS)) as session:
        try:
            site = urlsplit((await ask("GatewayService/GetSite")).get("publicUrl", ""))
            if plain_host:
                hosts = [plain_host, *([site.hostname or ""] if site.scheme == "http" else [])]
                for host in dict.fromkeys(hosts):
                    yield check_plain("the gateway", host, _ADD_TLS)
            keys = (await ask("MatchmakingService/GetKeys"))["publicKeys"]
        except aiohttp.ClientConnectorCertificateError as error:
            message = f"{origin} is not trusted: {error.certificate_error}"
            yield problem(
                "gateway", message, "mend its certificate, or name its issuer in MATCHLOG_CA"
            )
            return
        except (aiohttp.ClientError, TimeoutError, ValueError, KeyError) as error:
            message = f"{origin} does not serve calls ({str(error) or 'it is silent'})"
            yield problem("gateway", message, "see its log, and whatever stands in front of it")
            return
    if signer and base64.b64decode(keys[-1]) != signer.public_keys[-1]:
        yield problem(
            "gateway", f"{origin} has another key than the file", "correct --server or --key"
        )
    else:
        yield ok("gateway", f"{origin} answers")
