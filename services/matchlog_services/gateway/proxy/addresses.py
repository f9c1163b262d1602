"""Finds a client's address, for the limits that count by address."""

from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import TypeAlias

Address: TypeAlias = IPv4Address | IPv6Address
Proxies: TypeAlias = Sequence[IPv4Network | IPv6Network]

_MOST_HOPS = 16


def read_address(text: str) -> Address:
    """Drops a port, which some proxies add. Raises ValueError."""
    text = text.strip()
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    address = ip_address(text)
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address


def is_proxy(address: Address, proxies: Proxies) -> bool:
    return any(address in network for network in proxies)


def behind_proxies(peer: Address, forwarded_for: Iterable[str], proxies: Proxies) -> Address:
    """The last untrusted address in X-Forwarded-For. The client could forge any before it."""
    hops = ",".join(forwarded_for).split(",")[-_MOST_HOPS:]
    while hops and is_proxy(peer, proxies):
        try:
            peer = read_address(hops.pop())
        except ValueError:
            break
    return peer


def counted_as(address: Address) -> str:
    """An IPv6 address counts as its /64, since one subscriber can use all of that."""
    if isinstance(address, IPv4Address):
        return str(address)
    return str(IPv6Network((int(address), 64), strict=False))
