"""Replies that are cut off or never end, a tunnelling proxy, and a parser that dies."""

import asyncio
import os
import select
import socket
import ssl
import threading
import time
from contextlib import closing, suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer

import psutil
import pytest
import trustme

from pipeline.collect import collect
from pipeline.collect.health import source_states
from scrapers.errors import Failure
from scrapers.visit import DOUBTS
from scrapers.workers import Workers
from tests.support.collect import entry, html, stored
from tests.support.servers import Site, rss


@pytest.fixture
def raw_server():
    """Serves each connection with a function of its handler and its request's lines."""
    servers = []

    def start(answer):
        class Handler(StreamRequestHandler):
            def handle(self):
                with suppress(OSError):
                    answer(self, list(iter(lambda: self.rfile.readline().decode().strip(), "")))

        servers.append(server := ThreadingTCPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        return f"127.0.0.1:{server.server_address[1]}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def errors(home):
    return [state.error for state in source_states(home)]


def test_of_a_cut_feed_only_the_whole_entries_are_stored(site, make_home):
    whole = rss(entry(1), entry(234))
    home = make_home(sources=[site.feed("news", whole[: whole.rindex("34</link>")])])
    collect(home)
    assert (errors(home), len(stored(home))) == (["the feed is cut off"], 1)
    site.pages["/news"] = whole
    collect(home)
    assert [item["url"] for item in stored(home)] == ["https://news.example/1", "https://news.example/234"]


def test_a_cut_page_is_no_change_until_it_stays_that_way(site, make_home):
    whole = html("<p>€49</p><p>Free support</p>")[2]
    home = make_home(sources=[site.feed("pricing", whole, type="watch")])
    collect(home)
    site.pages["/pricing"] = whole.partition("<p>Free")[0]
    for _ in range(DOUBTS):
        assert collect(home, ["pricing"]).problems == ["pricing: the page is cut off"]
    assert not stored(home)
    collect(home, ["pricing"])
    assert [item["text"] for item in stored(home)] == ["Removed: Free support"]


def test_a_maintenance_notice_on_a_watched_page_is_a_failure_and_no_change(site, make_home):
    prices = html("<h1>Plans</h1><p>Starter: €49 monthly, with support included</p>")
    home = make_home(sources=[site.feed("pricing", prices, type="watch")])
    collect(home)
    site.pages["/pricing"] = html("<h1>Back soon</h1><p>We are down for maintenance.</p>")
    assert "a notice" in collect(home).problems[0]
    site.pages["/pricing"] = prices
    assert (collect(home).problems, stored(home)) == ([], [])


def test_a_reply_that_trickles_for_ever_is_given_up_and_holds_up_no_other(raw_server, site, make_home):
    asked = []

    def trickle(handler, lines):
        asked.append(lines[0])
        if len(asked) == 1:  # uses up the retry, which halves the test's wait
            handler.wfile.write(b"HTTP/1.0 503 Busy\r\nContent-Length: 0\r\n\r\n")
            return
        handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 100000\r\n\r\n")
        while handler.wfile.write(b" "):
            time.sleep(0.5)

    host = raw_server(trickle)
    slow = {"name": "slow", "type": "feed", "url": f"http://{host}/", "ignore_robots": True}
    home = make_home(sources=[slow, site.feed("good", rss(entry(1)))])
    collect(home)
    assert errors(home) == [f"{host} took more than 30 s to answer", None]
    assert (len(asked), len(stored(home))) == (2, 1)


def test_https_goes_through_the_proxy_with_its_login_the_guard_and_verification(
    raw_server, site, make_home, monkeypatch, tmp_path
):
    authority, context, tunnels = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    authority.issue_cert("127.0.0.1").configure_cert(context)
    site.server.socket = context.wrap_socket(site.server.socket, server_side=True)
    site.url = site.url.replace("http", "https")

    def tunnel(handler, lines):
        tunnels.append(lines[0].split()[1])
        if "Proxy-Authorization: Basic bWU6aHVudGVyMg==" not in lines:
            handler.wfile.write(b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n")
            return
        with socket.create_connection(site.server.server_address) as far:
            handler.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            other = {far: handler.request, handler.request: far}
            while data := (end := select.select(list(other), [], [])[0][0]).recv(2**16):
                other[end].sendall(data)

    proxy = raw_server(tunnel)
    monkeypatch.setenv("no_proxy", "")
    with closing(Site("127.0.0.2")) as inside:
        private = inside.feed("private", "", url=inside.url.replace("http", "https"))
        home = make_home(sources=[site.feed("news", rss(entry(1))), private])

        def error_with(login):
            monkeypatch.setenv("https_proxy", f"http://{login}@{proxy}")
            assert "private address" in collect(home, ["news", "private"]).problems[-1]
            return errors(home)[0]

        assert "the proxy answered 407" in error_with("me:wrong")
        assert "certificate" in error_with("me:hunter2")
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert error_with("me:hunter2") is None
    assert set(tunnels) == {site.url.removeprefix("https://")}
    assert len(stored(home)) == 1
    assert not any("Proxy-Authorization" in request.headers for request in site.requests)


def test_a_crawl_goes_on_when_its_parsers_are_killed(site, make_home):
    def kill_parsers(_):
        (crawl,) = (child for child in psutil.Process(command.pid).children() if "scrapers.crawl" in child.cmdline())
        for parser in crawl.children():
            parser.kill()
        return rss(entry(1))

    home = make_home(sources=[site.feed("news", kill_parsers)])
    command = home.start("collect")
    assert (command.wait(), len(stored(home))) == (0, 1)


def test_a_page_that_crashes_the_parser_costs_no_other_page():
    async def read_all():
        tasks = [workers.run(os._exit, 1), *(workers.run(time.sleep, 0.05) for _ in range(20))]
        return await asyncio.gather(*tasks, return_exceptions=True)

    workers = Workers()
    try:
        crash, *others = asyncio.run(read_all())
    finally:
        for pool in filter(None, (workers.pool, workers.spare)):
            pool.shutdown()
    assert isinstance(crash, Failure) and "crashed" in str(crash)
    assert others == [None] * 20
