"""Reads how the platform is to run from a command's flags, and from the environment."""

import os
from argparse import Namespace
from ipaddress import IPv4Network, IPv6Network, ip_network

from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.runtime.hosting.limits import Limits
from matchlog.runtime.hosting.settings import NatsAccess, Settings, Tls

_USUAL_NATS = "nats://127.0.0.1:4222"
_SWITCH = {"1": True, "true": True, "yes": True, "": False, "0": False, "false": False, "no": False}


def nats_access(arguments: Namespace) -> NatsAccess:
    user, password = (os.environ.get(f"MATCHLOG_NATS_{part}", "") for part in ("USER", "PASSWORD"))
    if bool(user) != bool(password):
        raise InputError("MATCHLOG_NATS_USER and MATCHLOG_NATS_PASSWORD go together")
    return NatsAccess(arguments.nats or _USUAL_NATS, user, password, arguments.nats_ca)


def policy(arguments: Namespace) -> Settings:
    """The settings that every service shares. The caller adds the host and ports."""
    return Settings(
        tls=_tls(arguments),
        invite_only=_invite_only(arguments),
        limits=Limits.parse(arguments.limit),
        trusted_proxies=tuple(map(_network, arguments.trusted_proxy)),
    )


def policy_environment(arguments: Namespace) -> dict[str, str]:
    """The environment that gives a child process the same `policy`, except for TLS."""
    return {
        "MATCHLOG_INVITE_ONLY": str(int(_invite_only(arguments))),
        "MATCHLOG_LIMITS": ",".join(arguments.limit),
        "MATCHLOG_TRUSTED_PROXIES": ",".join(arguments.trusted_proxy),
    }


def _invite_only(arguments: Namespace) -> bool:
    return arguments.invite_only or _switch("MATCHLOG_INVITE_ONLY")


def _tls(arguments: Namespace) -> Tls | None:
    if not (arguments.tls_cert or arguments.tls_key):
        return None
    if not (arguments.tls_cert and arguments.tls_key):
        raise InputError("--tls-cert and --tls-key go together")
    tls = Tls(arguments.tls_cert.absolute(), arguments.tls_key.absolute())
    tls.server_context()  # gRPC would only say that it cannot listen.
    return tls


def _switch(variable: str) -> bool:
    if (value := os.environ.get(variable, "").strip().lower()) not in _SWITCH:
        raise InputError(f"{variable} is 1 or 0, not {quote(value)}")
    return _SWITCH[value]


def _network(text: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(text.strip(), strict=False)
    except ValueError:
        raise InputError(f"a trusted proxy is like 10.0.0.0/8, not {quote(text)}") from None
