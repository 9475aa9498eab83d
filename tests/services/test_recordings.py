"""Replies that were recorded from the real services."""

import json
import re
from datetime import UTC, datetime
from xml.etree import ElementTree

from pipeline import clock
from pipeline.collect.trial import try_sources
from scrapers.markup import one_line
from tests.support.homes import SHARED_DATA, needs_shared_data
from tests.support.services import KEYS

pytestmark = needs_shared_data


def recorded(name):
    return (SHARED_DATA / "services" / name).read_bytes()


def read(site, make_home, kind, *cases):
    """The entries of each case: its settings, and the recording at each path."""
    sources = []
    for number, (settings, pages) in enumerate(cases):
        site.pages |= {f"/{number}{path}": recorded(name) for path, name in pages.items()}
        basics = {"name": str(number), "type": kind, "base_url": f"{site.url}/{number}"}
        sources.append(basics | {"spacing_seconds": 0, "full_text": False} | settings)
    with clock.set_to(datetime(2026, 12, 1, tzinfo=UTC)):
        trials = try_sources(make_home(sources=sources, keys=KEYS, competitors=[{"name": "Norvane"}]))
    assert [trial.error for trial in trials] == [None] * len(cases)
    for entry in (entry for trial in trials for entry in trial.entries):
        assert entry.url and entry.title
        assert not re.search(r"</(p|a|strong|span|li|div)>|&(amp|lt|quot|#x27);", entry.title + entry.text)
    return [trial.entries for trial in trials]


def test_gdelt(site, make_home):
    name = "gdelt/artlist_multilingual_2026.json"
    (entries,) = read(site, make_home, "gdelt", ({}, {"/api/v2/doc/doc": name}))
    assert [entry.url for entry in entries] == [hit["url"] for hit in json.loads(recorded(name))["articles"]]
    assert all(entry.language and entry.published and " ," not in entry.title for entry in entries)
    assert (entries[0].language, entries[0].published) == ("ml", datetime(2026, 1, 21, 8, 30, tzinfo=UTC))


def test_google_news(site, make_home):
    names = [f"google_news/{name}.xml" for name in ("search_ar_2026", "top_pt-BR_2026", "top_ja_2024_reindented")]
    lists = read(site, make_home, "google_news", *(({}, {"/rss/search": name}) for name in names))
    for name, entries in zip(names, lists, strict=True):
        headlines = [one_line(title.text) for title in ElementTree.fromstring(recorded(name)).findall(".//item/title")]
        assert [f"{entry.title} - {entry.publisher}" for entry in entries] == headlines
        assert all(entry.aggregated and entry.published and not entry.text for entry in entries)


def test_bing_news(site, make_home):
    (entries,) = read(site, make_home, "bing_news", ({}, {"/news/search": "bing_news/search_en-IN_2026.xml"}))
    assert [entry.url.split("/")[2] for entry in entries] == ["english.mathrubhumi.com", "news24online.com"]
    assert [entry.publisher for entry in entries] == ["Mathrubhumi English", "News24"]
    assert entries[0].published == datetime(2026, 6, 15, 12, 54, tzinfo=UTC)


def test_searxng(site, make_home):
    (entries,) = read(site, make_home, "searxng", ({}, {"/search": "searxng/general_en.json"}))
    assert len(entries) >= 28
    assert (entries[0].url, entries[0].published, entries[0].sketchy) == ("https://www.python.org/", None, True)


def test_brave(site, make_home):
    names = ["brave/web_en.json", "brave/web_minimal_en.json"]
    lists = read(site, make_home, "brave", *(({"index": "web"}, {"/res/v1/web/search": name}) for name in names))
    assert [len(entries) for entries in lists] == [len(json.loads(recorded(name))["web"]["results"]) for name in names]
    assert (lists[0][1].language, lists[0][1].published) == ("en", datetime(2024, 5, 1, 12, 54, 3, tzinfo=UTC))


def test_mastodon(site, make_home):
    account = {
        "/api/v1/accounts/lookup": "mastodon/lookup.json",
        "/api/v1/accounts/117020565966271181/statuses": "mastodon/account_statuses.json",
    }
    tags = ({"/api/v1/timelines/tag/Norvane": f"mastodon/{name}.json"} for name in ("tag_timeline", "statuses_de_fr"))
    own, tagged, foreign = read(site, make_home, "mastodon", ({"account": "a"}, account), *(({}, one) for one in tags))
    assert (len(own), len(tagged), {entry.language for entry in foreign}) == (20, 5, {"de", "fr"})
    assert "https://www.bbc.com/news/articles/cq6m10g7e35o" in foreign[0].text


def test_bluesky(site, make_home):
    site.pages["/1/xrpc/com.atproto.server.createSession"] = '{"accessJwt": "jwt"}'
    own, found = read(
        site,
        make_home,
        "bluesky",
        ({"account": "a"}, {"/xrpc/app.bsky.feed.getAuthorFeed": "bluesky/author_feed.json"}),
        ({"login": "a"}, {"/xrpc/app.bsky.feed.searchPosts": "bluesky/search_posts_pt_edited.json"}),
    )
    assert (len(own), len({entry.publisher for entry in own})) == (23, 1)
    assert found[0].url.startswith("https://bsky.app/profile/did:plc:d3zpokjdspr22chfrc427eis/post/3ju4")


def test_x(site, make_home):
    account = {"/2/users/by/username/a": "x/user_by_username.json", "/2/users/783214/tweets": "x/user_tweets.json"}
    search = {"/2/tweets/search/recent": "x/search_recent_2.json"}
    own, found = read(site, make_home, "x", ({"account": "a"}, account), ({}, search))
    assert (len(own), len(found), own[0].url) == (2, 10, "https://x.com/i/status/1577730467436138524")


def test_hackernews(site, make_home):
    pages = {"/api/v1/search_by_date": "hackernews/search_by_date_1.json"}
    (entries,) = read(site, make_home, "hackernews", ({"comments": True}, pages))
    assert [(entry.kind, entry.published.year) for entry in entries] == [("post", 2018)] * 2
    assert entries[0].title.startswith("Waymo CEO") and "left/right" in entries[0].text


def test_jobs(site, make_home):
    paths = {"greenhouse": "/v1/boards/a/jobs", "lever": "/v0/postings/a", "ashby": "/posting-api/job-board/a"}
    files = [file for service in paths for file in sorted((SHARED_DATA / "services" / service).glob("*.json"))]
    board = {"board": "a", "competitor": "Norvane"}
    cases = ((board | {"service": file.parent.name}, {paths[file.parent.name]: file}) for file in files)
    for file, entries in zip(files, read(site, make_home, "jobs", *cases), strict=True):
        listed = json.loads(file.read_bytes())
        assert len(entries) == len(listed["jobs"] if isinstance(listed, dict) else listed)
        assert all(entry.baseline and entry.published.year > 2010 and len(entry.text) > 200 for entry in entries)


def test_the_feeds_of_the_recipes(site, make_home):
    names = ["youtube/channel_feedjira.xml", "github_releases/gulp.atom", "sec_edgar/company_aapl.xml"]
    trials = try_sources(make_home(sources=[site.feed(name, recorded(name)) for name in names]))
    assert [len(trial.entries) for trial in trials] == [recorded(name).count(b"<entry>") for name in names]
    assert all(entry.url and entry.published for trial in trials for entry in trial.entries)
    assert all(any(entry.text for entry in trial.entries) for trial in trials)
