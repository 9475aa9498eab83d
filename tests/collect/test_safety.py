"""The guard and the limits. Ranges other than loopback are tested only as a rule, with no request."""

import gzip
import ssl
from contextlib import closing

import pytest
import trustme

from pipeline.collect import collect
from pipeline.collect.health import source_states
from scrapers.addresses import AddressRule
from tests.support.collect import article, entry, stored
from tests.support.servers import Site, free_port, rss


@pytest.fixture
def inside():
    with closing(Site("127.0.0.2")) as server:
        yield server


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "0.0.0.0", "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1", "::1",
     "::", "fd00::1", "fe80::1", "fec0::1", "::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"],
)  # fmt: skip
def test_private_addresses_are_refused(address):
    assert not AddressRule([]).allows("news.example", address)


def test_public_and_listed_addresses_are_allowed():
    rule = AddressRule(["10.1.0.0/16", "Wiki.corp"])
    assert all(rule.allows("a.example", address) for address in ["93.184.216.34", "2600::1", "10.1.2.3"])
    assert rule.allows("wiki.corp", "10.2.0.1") and not rule.allows("other.corp", "10.2.0.1")
    names = ["news.example", "wiki.corp", "other.corp", "intranet"]
    assert [rule.allows_unresolved(name) for name in names] == [True, True, False, False]


def test_loopback_is_refused_by_default_under_any_name(site, make_home):
    feed = site.feed("news", rss(entry(1)))
    hosts = ["127.0.0.1", "localhost", "2130706433"]
    sources = [feed | {"name": host, "url": feed["url"].replace("127.0.0.1", host)} for host in hosts]
    run = collect(make_home(sources=sources, network={}))
    assert sum("allow_private" in problem for problem in run.problems) == 3
    assert site.requests == []


def test_an_allowed_name_is_reached(site, make_home):
    feed = site.feed("news", rss(entry(1)))
    feed["url"] = feed["url"].replace("127.0.0.1", "localhost")
    home = make_home(sources=[feed], network={"allow_private": ["localhost"], "delay_seconds": 0})
    assert collect(home).counts["new_items"] == 1


def test_no_link_or_redirect_leads_inside_or_to_a_file(site, inside, make_home, tmp_path):
    (tmp_path / "notes.html").write_text(article()[2])
    site.pages |= {
        "/robots.txt": (302, {"Location": f"{inside.url}/robots.txt"}, ""),
        "/moved": (302, {"Location": f"{inside.url}/page"}, ""),
        "/refresh": (
            200,
            {"Content-Type": "text/html"},
            f'<meta http-equiv="refresh" content="0; url={inside.url}/a">',
        ),
        "/file": (302, {"Location": (tmp_path / "notes.html").as_uri()}, ""),
    }
    links = ["/moved", "/refresh", "/file", f"{inside.url}/page", (tmp_path / "notes.html").as_uri()]
    home = make_home(sources=[site.feed("news", rss(*(entry(link, link=link) for link in links)), full_text=True)])
    assert collect(home).problems == []
    assert inside.requests == [] and {"/moved", "/refresh", "/file"} <= set(site.paths())
    assert [item["text"] for item in stored(home)] == [""] * 5


def test_each_bad_source_says_why_and_stops_no_other(site, make_home):
    huge = rss(entry(1, description="x" * 21 * 2**20)).encode()
    reasons = {
        "huge": "20 MB",
        "bomb": "20 MB",
        "map": "20 MB",
        "loop": "without end",
        "gone": "404",
        "dead": "refused",
    }
    sources = [
        site.feed("huge", huge),
        site.feed("bomb", (200, {"Content-Encoding": "gzip"}, gzip.compress(huge, 1))),
        site.feed("map", gzip.compress(huge, 1), type="sitemap"),
        site.feed("loop", (302, {"Location": "/loop"}, "")),
        site.feed("gone", (404, {}, ""), url=site.url.replace("//", "//me:hunter2@") + "/gone?token=hunter2"),
        site.feed("dead", "", url=f"http://127.0.0.1:{free_port()}/"),
        site.feed("good", (200, {"Content-Encoding": "gzip"}, gzip.compress(rss(entry(1)).encode()))),
    ]
    home = make_home(sources=sources)
    done = home.run("collect", status=3)
    errors = {state.name: state.error for state in source_states(home)}
    assert {name: reason for name, reason in reasons.items() if reason in errors[name]} == reasons, errors
    assert len(stored(home)) == 1
    assert "hunter2" not in done.stderr and "Traceback" not in done.stderr


def test_a_proxy_from_the_environment_is_used_and_the_guard_still_holds(site, inside, make_home, monkeypatch):
    monkeypatch.setenv("http_proxy", inside.url)
    monkeypatch.setenv("no_proxy", "")
    inside.pages["/news"] = rss(entry(1))
    sources = [site.feed("news", ""), inside.feed("private", rss(entry(2)))]
    home = make_home(sources=sources)
    collect(home)
    assert [state.state for state in source_states(home)] == ["ok", "failing"]
    assert (site.paths(), inside.paths()) == ([], ["/robots.txt", "/news"])


def test_certificates_are_verified(site, make_home, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    site.server.socket = context.wrap_socket(site.server.socket, server_side=True)
    site.url = site.url.replace("http", "https")
    home = make_home(sources=[site.feed("news", rss(entry(1)))])
    assert "certificate" in collect(home).problems[0]
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert collect(home).problems == []


def test_a_key_reaches_no_other_host_and_no_error(site, make_home):
    source = {"name": "search", "type": "brave", "base_url": site.url, "spacing_seconds": 0}
    home = make_home(sources=[source], keys={"brave": "hunter2"})
    with closing(Site()) as other:
        site.pages["/res/v1/news/search"] = site.pages["/res/v1/web/search"] = (307, {"Location": other.url}, "")
        assert "may not see its key" in collect(home).problems[0]
        assert other.requests == []
    site.pages = dict.fromkeys(site.pages, "The key hunter2 has expired")
    assert "The key *** has expired" in collect(home).problems[0]
