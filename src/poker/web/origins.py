"""Where a request comes from: its client's address, and the page that made it."""

from collections.abc import Collection
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from poker.settings_source import origin_of


def client_address(
    peer: str, forwarded_for: str | None, trusted_proxies: Collection[IPv4Network | IPv6Network]
) -> str:
    """The address that limits count against. Join repeated headers with commas first.

    Each proxy appends its own peer, so the list is read from the right for as long as the writer
    is trusted. An IPv6 client is its /64, since one household has that many addresses.
    """
    if not forwarded_for:
        return _direct_address(peer)
    return _address(peer, forwarded_for, trusted_proxies)


@lru_cache(maxsize=1024)
def _direct_address(peer: str) -> str:
    return _address(peer, "", ())


def _address(
    peer: str, forwarded_for: str, trusted_proxies: Collection[IPv4Network | IPv6Network]
) -> str:
    address = _parse(peer)
    if address is None:
        return peer
    hops = forwarded_for.split(",")
    while hops and any(address in network for network in trusted_proxies):
        if (earlier := _parse(hops.pop())) is None:
            break
        address = earlier
    if address.version == 6:
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    if text.startswith("["):  # some proxies add the port
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def origin_allowed(origin: str | None, host: str | None, allowed_origins: Collection[str]) -> bool:
    """Whether a page at `origin` is ours. Programs send no Origin, and are let through."""
    if origin is None:
        return True
    page = origin_of(origin)
    if page is None:
        return False
    # Behind a proxy that ends TLS we cannot see our own scheme, so the page's is assumed.
    return page in allowed_origins or page == origin_of(f"{page.partition(':')[0]}://{host or ''}")
