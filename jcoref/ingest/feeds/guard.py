"""Where a feed's links and redirects may lead: to the public internet, and to its own host."""

import ipaddress
import socket
from ipaddress import IPv6Address, IPv6Network

import anyio
from httpx import URL

from jcoref.ingest.feeds.failure import Refused, Unavailable

# IPv6 addresses that end in an IPv4 one, which is where they lead.
_WRAPPERS = [IPv6Network(block) for block in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]
# Not public, though Python before 3.11.10 says so: protocol assignments, and local-use NAT64.
_SPECIAL = [ipaddress.ip_network(block) for block in ("192.0.0.0/24", "64:ff9b:1::/48")]


def is_public(text: str) -> bool:
    """Whether an IP address belongs to the internet at large."""
    address = ipaddress.ip_address(text)
    if isinstance(address, IPv6Address):
        if any(address in block for block in _WRAPPERS):
            return is_public(str(ipaddress.IPv4Address(address.packed[-4:])))
        if address.sixtofour:
            return is_public(str(address.sixtofour))
        if address.is_site_local:
            return False
    special = address.is_multicast or any(address in block for block in _SPECIAL)
    return address.is_global and not special


async def resolve(host: str) -> list[str]:
    """A host's addresses, in the order to try them."""
    try:
        found = await anyio.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise Unavailable(f"the name {host} was not found") from None
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


class Guard:
    """Checks the addresses of one fetch of one feed. A connection goes to a checked address, and
    never to a name, which could resolve to something else the second time."""

    def __init__(self, feed_url: URL) -> None:
        self.feed_url = feed_url
        self._own_address: str | None = None

    async def addresses(self, url: URL) -> list[str]:
        """The addresses at which the URL may be fetched."""
        found = await resolve(url.raw_host.decode())
        if self._own_address is None and url.host == self.feed_url.host:
            return found
        allowed = [each for each in found if is_public(each) or each == self._own_address]
        if not allowed:
            raise Refused(f"it leads to {url.host}, a private address other than the feed's own")
        return allowed

    def reached(self, address: str) -> None:
        """The first answer is the feed's, and fixes which address counts as its own host."""
        self._own_address = self._own_address or address
