"""Errors, keys and robots.txt."""

import json
from contextlib import closing

import pytest

from pipeline.collect import collect
from pipeline.collect.health import source_states
from pipeline.collect.roster import all_sources
from pipeline.errors import UsageError
from tests.support.collect import stored
from tests.support.servers import Site, rss
from tests.support.services import KEYS

SEARCH_X = "/2/tweets/search/recent"
BOARD = {"board": "norvane", "competitor": "Norvane"}
ENGINES_DOWN = '{"results": [], "unresponsive_engines": [["bing news", "CAPTCHA"]]}'

# Type, settings, path, reply, and what the error says (None for a quiet day).
REPLIES = [
    ("gdelt", {}, "/api/v2/doc/doc", "The specified phrase is too short.", "phrase is too short"),
    ("gdelt", {}, "/api/v2/doc/doc", "Please limit requests to one every 5 seconds", "Please limit requests"),
    ("gdelt", {}, "/api/v2/doc/doc", "{}", None),
    ("google_news", {}, "/rss/search", rss(), None),
    ("bing_news", {}, "/news/search", rss(), None),
    ("searxng", {}, "/search", (403, {}, "Forbidden"), "search.formats"),
    ("searxng", {}, "/search", '{"error": "No query"}', "No query"),
    ("searxng", {}, "/search", ENGINES_DOWN, "bing news did not answer (CAPTCHA)"),
    ("searxng", {}, "/search", '{"results": [], "unresponsive_engines": []}', None),
    ("brave", {}, "/res/v1/news/search", '{"type": "ErrorResponse", "error": "brave-key is void"}', "*** is void"),
    ("brave", {}, "/res/v1/news/search", (422, {}, "{}"), "VEDETTE_KEYS__BRAVE"),
    ("brave", {"index": "web"}, "/res/v1/web/search", '{"type": "search", "query": {}}', None),
    ("mastodon", {"account": "nobody"}, "/api/v1/accounts/lookup", (404, {}, "{}"), "no such account"),
    ("mastodon", {"tags": ["#robots"]}, "/api/v1/timelines/tag/robots", (422, {}, "{}"), "use_key"),
    ("mastodon", {"tags": ["robots"]}, "/api/v1/timelines/tag/robots", "[]", None),
    ("bluesky", {"login": "me"}, "/xrpc/com.atproto.server.createSession", (401, {}, "{}"), "app password"),
    ("x", {"account": "gone"}, "/2/users/by/username/gone", '{"errors": [{"detail": "Suspended."}]}', "Suspended."),
    ("x", {}, SEARCH_X, '{"errors": [{"message": "Over capacity"}], "meta": {}}', "Over capacity"),
    ("x", {}, SEARCH_X, '{"meta": {"result_count": 0}}', None),
    ("hackernews", {}, "/api/v1/search_by_date", '{"hits": [], "message": "only 1000 hits"}', "only 1000 hits"),
    ("jobs", BOARD | {"service": "lever"}, "/v0/postings/norvane", '{"ok": false, "error": "Not found"}', "Not found"),
    ("jobs", BOARD | {"service": "ashby"}, "/elsewhere", "", "no board named norvane"),
    ("jobs", BOARD | {"service": "lever"}, "/v0/postings/norvane", "[]", None),
]


def at(site, kind, prefix="", **settings):
    basics = {"name": prefix or kind, "type": kind, "base_url": site.url + prefix}
    return basics | {"spacing_seconds": 0, "full_text": False} | settings


def test_errors_are_failures_that_name_the_cause_and_empty_lists_are_not(site, make_home):
    sources = []
    for number, (kind, settings, path, reply, _) in enumerate(REPLIES):
        site.pages[f"/{number}{path}"] = reply
        sources.append(at(site, kind, f"/{number}", **settings))
    home = make_home(sources=sources, keys=KEYS)
    collect(home)
    for state, (*_, said) in zip(source_states(home), REPLIES, strict=True):
        assert (state.state, said is None or said in state.error) == ("failing" if said else "ok", True), state


def test_robots_txt_blocks_a_search_unless_that_source_overrides_it(site, make_home):
    site.pages = {"/robots.txt": "User-agent: *\nDisallow: /\nAllow: /$", "/rss/search": rss()}
    sources = [at(site, "google_news"), at(site, "google_news", name="allowed", ignore_robots=True)]
    home = make_home(sources=sources)
    collect(home)
    assert [state.state for state in source_states(home)] == ["blocked", "ok"]
    assert site.paths().count("/rss/search") == 1


def test_a_missing_key_is_named_and_nothing_is_sent(site, make_home):
    home = make_home(sources=[at(site, "brave"), at(site, "x")])
    assert [problem.split()[-1] for problem in collect(home).problems] == ["VEDETTE_KEYS__BRAVE", "VEDETTE_KEYS__X"]
    assert site.requests == []


def test_keys_reach_no_other_host_and_no_output(site, make_home):
    with closing(Site()) as other:
        for path in ("/res/v1/news/search", SEARCH_X, "/xrpc/com.atproto.server.createSession"):
            site.pages[path] = 307, {"Location": other.url + path}, ""
        other.pages["/api/v1/timelines/tag/robots"] = "[]"
        sources = [at(site, "brave"), at(site, "x"), at(site, "bluesky", login="me")]
        keys = KEYS | {"mastodon": "own-server-token"}
        done = make_home(sources=[*sources, at(other, "mastodon", tags=["robots"])], keys=keys).run("collect", status=3)
    seen = done.stdout + done.stderr + "".join(f"{request.headers}{request.body}" for request in other.requests)
    assert [key for key in keys.values() if key in seen] == []
    assert set(other.paths()) == {"/robots.txt", "/api/v1/timelines/tag/robots"}


def test_bluesky_logs_in_once_and_calls_the_accounts_own_server(site, stand_in, make_home):
    own = stand_in("bluesky")
    session = {"accessJwt": "jwt", "didDoc": {"service": [{"id": "#atproto_pds", "serviceEndpoint": own.url}]}}
    site.pages["/xrpc/com.atproto.server.createSession"] = json.dumps(session)
    assert collect(make_home(sources=[at(site, "bluesky", login="me", tags=["a", "b"])], keys=KEYS)).problems == []
    assert [request.method for request in site.requests].count("POST") == 1
    assert [query["q"] for query in own.asked()] == ["#a", "#b"]


def test_x_takes_either_naming_of_its_fields(site, make_home):
    posts = json.dumps({"data": [{"id": "1", "text": "Cut…", "note_post": {"text": "Whole"}, "lang": "qme"}]})
    site.pages[SEARCH_X] = lambda request: posts if "post.fields" in request.query else (400, {}, "{}")
    home = make_home(sources=[at(site, "x")], languages=["en", "de"], keys=KEYS)
    collect(home)
    assert [(item["text"], item["stated_language"]) for item in stored(home)] == [("Whole", None)]
    assert sum("tweet.fields" in request.query for request in site.requests) == 1


def derived(make_home, **accounts):
    return all_sources(make_home(competitors=[{"name": "Norvane"} | accounts]).settings)


@pytest.mark.parametrize(
    ("kind", "typed", "host", "account"),
    [
        ("mastodon", "@norvane@social.example", "social.example", "norvane"),
        ("mastodon", "norvane@social.example", "social.example", "norvane"),
        ("mastodon", "https://social.example/@norvane/", "social.example", "norvane"),
        ("mastodon", "social.example/@norvane@other.example", "social.example", "norvane@other.example"),
        ("bluesky", "https://bsky.app/profile/norvane.example", "public.api.bsky.app", "norvane.example"),
        ("bluesky", "\u202a@norvane\u202c", "public.api.bsky.app", "norvane.bsky.social"),
        ("x", "https://twitter.com/Norvane?lang=en", "api.x.com", "Norvane"),
        ("x", "@norvane", "api.x.com", "norvane"),
    ],
)
def test_an_account_is_a_source_however_it_is_typed(make_home, kind, typed, host, account):
    (source,) = derived(make_home, **{kind: typed})
    assert (source.type, source.host, source.account, source.competitor) == (kind, host, account, "Norvane")


@pytest.mark.parametrize("account", [{"mastodon": "@norvane"}, {"x": "https://x.example/a"}, {"bluesky": "a b"}])
def test_what_is_no_account_is_refused_with_an_example(make_home, account):
    with pytest.raises(UsageError, match=r"Norvane.*such as"):
        derived(make_home, **account)


@pytest.mark.parametrize(
    ("board", "host"),
    [
        ("https://boards.greenhouse.io/embed/job_board?for=norvane&b=1", "boards-api.greenhouse.io"),
        ("jobs.eu.lever.co/norvane/123", "api.eu.lever.co"),
        ("https://jobs.ashbyhq.com/norvane?utm_source=x", "api.ashbyhq.com"),
    ],
)
def test_a_board_is_known_by_its_address(make_home, board, host):
    (source,) = make_home(sources=[BOARD | {"name": "it", "type": "jobs", "board": board}]).settings.sources
    assert (source.board, source.host) == ("norvane", host)
