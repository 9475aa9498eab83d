from datetime import timedelta
from itertools import pairwise

from pipeline import clock
from pipeline.collect import collect
from pipeline.collect.health import source_states
from tests.support.collect import BODY, article, entry, stored
from tests.support.servers import rss


def gaps(requests):
    return [later.at - earlier.at for earlier, later in pairwise(requests)]


def test_robots_txt_blocks_a_source_until_that_source_overrides_it(site, make_home):
    site.pages |= {"/robots.txt": "User-agent: *\nDisallow: /*.atom$\nDisallow: /story", "/story": article()}
    blocked = site.feed("a.atom", rss(entry(1, link="/story")), full_text=True)
    others = [site.feed("b.atom", rss()), site.feed("c", rss(entry(2, link="/story2")), full_text=True)]
    home = make_home(sources=[blocked, *others])
    assert len(collect(home).problems) == 2
    assert [state.state for state in source_states(home)] == ["blocked", "blocked", "ok"]
    assert "robots.txt" in source_states(home)[0].error and site.paths() == ["/robots.txt", "/c"]
    home.configure(sources=[blocked | {"ignore_robots": True}, *others])
    collect(home)
    assert [state.state for state in source_states(home)] == ["ok", "blocked", "ok"]
    assert BODY[0] in stored(home)[1]["text"]


def test_a_robots_txt_that_cannot_be_had_allows_nothing(site, make_home):
    site.pages["/robots.txt"] = (503, {}, "")
    run = collect(make_home(sources=[site.feed("news", rss(entry(1)))]))
    assert "robots.txt" in run.problems[0] and "/news" not in site.paths()


def test_requests_to_one_host_are_spaced_and_say_who_asks(site, make_home):
    site.pages |= {"/1": article(), "/2": (302, {"Location": "/1"}, "")}
    sources = [site.feed(f"news{n}", rss(entry(n, link=f"/{n}")), full_text=True) for n in (1, 2)]
    network = {"allow_private": ["127.0.0.1"], "delay_seconds": 0.15, "contact": "Acme ops@example.com"}
    collect(make_home(sources=sources, network=network))
    assert len(site.requests) == 6 and min(gaps(site.requests)) >= 0.15
    (agent,) = {request.headers["User-Agent"] for request in site.requests}
    assert agent.startswith("Vedette/") and agent.endswith(" Acme ops@example.com")


def test_validators_are_sent_and_are_kept_only_from_a_good_reply(site, home):
    def tagged(tag, body):
        return lambda request: (304, {}, "") if request.headers["If-None-Match"] == tag else (200, {"ETag": tag}, body)

    home.configure(sources=[site.feed("news", tagged('"1"', rss(entry(1))))])
    collect(home)
    assert collect(home).problems == [] and site.requests[-1].headers["If-None-Match"] == '"1"'
    site.pages["/news"] = tagged('"2"', "<html>Down for repairs</html>")
    assert collect(home).problems and collect(home).problems


def test_a_short_retry_after_is_waited_out_and_retries_are_bounded(site, make_home):
    replies = iter([(429, {"Retry-After": "1"}, ""), rss(entry(1))])
    home = make_home(sources=[site.feed("busy", lambda _: next(replies)), site.feed("down", (500, {}, ""))])
    assert collect(home).counts["new_items"] == 1
    assert gaps([request for request in site.requests if request.path == "/busy"])[0] >= 1
    assert site.paths().count("/down") == 3


def test_a_long_retry_after_outlasts_the_run(site, make_home):
    home = make_home(sources=[site.feed("news", (503, {"Retry-After": "3600"}, ""))])
    assert collect(home).problems and collect(home, ["news"]).problems
    assert site.paths().count("/news") == 1
    site.pages["/news"] = rss()
    with clock.set_to(clock.now() + timedelta(minutes=61)):
        assert collect(home).problems == []
