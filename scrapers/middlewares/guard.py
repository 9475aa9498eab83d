"""Keeps requests away from private addresses, and keys away from other hosts."""

import asyncio
import socket
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.resolver import HostResolution
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import implementer

from scrapers.addresses import AddressRule
from scrapers.errors import Failure, Refused
from scrapers.source import host_of

_checked: dict[str, list[str]] = {}  # host name: the addresses that connections may use


class Guard:
    def __init__(self, rule: AddressRule) -> None:
        self.rule = rule
        self.lookups: dict[str, asyncio.Task[list[str]]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(AddressRule(crawler.spider.plan.allow_private))  # type: ignore[union-attr]

    async def process_request(self, request: Request) -> None:
        url = urlsplit(request.url)
        if url.scheme not in ("http", "https") or not (host := url.hostname):
            raise Refused("only http and https addresses are fetched")
        if request.meta.get("confined") and (earlier := request.meta.get("redirect_urls")):
            first = urlsplit(earlier[0])
            if host_of(request.url) != host_of(earlier[0]) or url.scheme not in (first.scheme, "https"):
                raise Refused(f"{host_of(earlier[0])} redirects to {url.scheme}://{host}, which may not see its key")
        found = await self._look_up(host)
        allowed = [address for address in found if self.rule.allows(host, address)]
        if proxy := urlsplit(request.meta.get("proxy") or "").hostname:
            # The proxy picks among the addresses, so each must pass.
            if allowed != found or not (found or self.rule.allows_unresolved(host)):
                raise _private(host)
            _checked[proxy] = await self._look_up(proxy)
        elif not found:
            raise Failure(f"the host {host} was not found")
        elif not allowed:
            raise _private(host)
        else:
            _checked[host] = allowed

    def _look_up(self, host: str) -> asyncio.Task[list[str]]:
        if host not in self.lookups:
            self.lookups[host] = asyncio.create_task(_addresses(host))
        return self.lookups[host]


def _private(host: str) -> Refused:
    return Refused(f"{host} is a private address; to read it, list it in allow_private under [network]")


async def _addresses(host: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return [str(address[0]) for *_, address in found]


@implementer(IHostnameResolver)
class CheckedResolver:
    """Gives connections only what the guard has checked, so a name cannot change its address in between."""

    def __init__(self, reactor: Any) -> None:
        self.reactor = reactor

    @classmethod
    def from_crawler(cls, crawler: Crawler, reactor: Any) -> Self:
        return cls(reactor)

    def install_on_reactor(self) -> None:
        self.reactor.installNameResolver(self)

    def resolveHostName(
        self,
        resolutionReceiver: Any,
        hostName: str,
        portNumber: int = 0,
        addressTypes: Any = None,
        transportSemantics: str = "TCP",
    ) -> Any:
        resolution = HostResolution(hostName)
        resolutionReceiver.resolutionBegan(resolution)
        labels = (part if part.isascii() else f"xn--{part.encode('punycode').decode()}" for part in hostName.split("."))
        for address in _checked.get(".".join(labels).lower(), []):
            kind = IPv6Address if ":" in address else IPv4Address
            if not addressTypes or kind in addressTypes:
                resolutionReceiver.addressResolved(kind("TCP", address, portNumber))
        resolutionReceiver.resolutionComplete()
        return resolution
