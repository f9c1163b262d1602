"""The address at which other devices reach this machine."""

import ipaddress
from urllib.parse import urlsplit

import ifaddr

from matchlog.core.errors import InputError
from matchlog.core.text import quote

_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "tailscale")


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest to be on the venue's network first."""
    found = [
        (adapter.name.startswith(_VIRTUAL_ADAPTERS), ipaddress.IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    ]
    found.sort(key=lambda one: (one[0], one[1].is_link_local, not one[1].is_private, -int(one[1])))
    return [str(address) for _, address in found if not address.is_loopback]


def checked_public_url(text: str) -> str:
    """An origin, such as https://games.example.org, with no path."""
    try:
        url = urlsplit(text.strip().lower())
        bare = url.path in ("", "/") and not (url.query or url.fragment or url.username)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and bare:
            return f"{url.scheme}://{url.netloc}"
    except ValueError:
        pass
    raise InputError(f"--public-url is like https://games.example.org:8443, not {quote(text)}")
