"""Which network addresses a crawl may reach."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

# IPv6 ranges whose last four bytes are an IPv4 address: mapped, NAT64 and the old "compatible" form.
WRAPPERS = [ip_network(network) for network in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]
INTERNAL_ENDINGS = (".localhost", ".local", ".internal", ".lan", ".corp", ".home.arpa")


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(address, IPv4Address) or address.is_loopback:
        return address
    if any(address in network for network in WRAPPERS):
        return IPv4Address(address.packed[-4:])
    return address.sixtofour or address


class AddressRule:
    """Public addresses, and the listed addresses, ranges and host names."""

    def __init__(self, allowed: Iterable[str]) -> None:
        self.networks, self.names = [], set()
        for entry in allowed:
            try:
                self.networks.append(ip_network(entry, strict=False))
            except ValueError:
                self.names.add(entry.lower())

    def allows(self, host: str, resolved: str) -> bool:
        address = _unwrapped(ip_address(resolved))
        special = address.is_multicast or address.is_reserved or getattr(address, "is_site_local", False)
        public = address.is_global and not special
        return public or host in self.names or any(address in network for network in self.networks)

    def allows_unresolved(self, host: str) -> bool:
        """For a name that only the proxy can look up."""
        name = host.rstrip(".")
        return name in self.names or ("." in name and not name.endswith(INTERNAL_ENDINGS))
