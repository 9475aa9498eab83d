"""Websites, newsrooms, sitemaps and watched pages."""

import gzip
import json
from datetime import UTC

import pytest

from pipeline.collect import collect
from scrapers.changes import difference, snapshot
from scrapers.errors import Failure
from scrapers.newsrooms import article_links
from scrapers.sitemaps import read_sitemap
from tests.support.collect import BODY, article, entry, html, stored
from tests.support.homes import SHARED_DATA, needs_shared_data
from tests.support.servers import rss

URL = "https://norvane.example/news"
PLANS = "<h2>Starter</h2><p>€49</p><h2>Fleet</h2><p>€490</p>"


def urlset(*paths):
    return f"<urlset>{''.join(f'<url><loc>{path}</loc></url>' for path in paths)}</urlset>"


def watched(body, selector=None, ignore=None):
    return snapshot(
        html(body, "<title>Prices | Norvane</title>")[2].encode(), "text/html; charset=utf-8", URL, selector, ignore
    )


def changes(before, after, **options):
    return difference(watched(before, **options).lines, watched(after, **options), ["de"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<p>Updated March 9th, 2026 at 9:05 am</p>", "<p>Updated April 10th, 2026 at 11:30 pm</p>"),
        ("<p>Stand: Montag, 9. März 2026</p>", "<p>Stand: Freitag, 1. Mai 2026</p>"),
        ("<p>2026年3月9日 更新</p>", "<p>2026年4月10日 更新</p>"),
        ("<p>Built 2026-03-09T10:00:00Z, 3 hours ago</p>", "<p>Built 2026-03-10T11:00:00Z, 1 day ago</p>"),
        ("<p>© 2025 Norvane</p>", "<p>© 2026 Norvane</p>"),
        ("<p>Request 3f9a1c0e5b7d2a48</p>", "<p>Request 77aa10fe5b7d2b19</p>"),
        ("", '<div id="cookie-notice">We use cookies.</div><div role="dialog">Sign up!</div>'),
        ("<script>a=1</script><footer>Jobs</footer>", "<script>a=2</script><footer>Careers</footer>"),
        ("<p>“Great”</p><p>“Solid”</p>", "<p>“Solid”</p><p>“Great”</p>"),
    ],
)
def test_noise_is_no_change(before, after):
    assert changes(PLANS + before, PLANS + after) == []


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        (PLANS, PLANS.replace("€49<", "€49.50<"), ["Starter: €49 → €49.50"]),
        (PLANS, PLANS + "<h2>Site</h2><p>€4,900</p>", ["Added: Site / €4,900"]),
        (PLANS + "<p>Free support</p>", PLANS, ["Fleet: Removed: Free support"]),
        (
            "<p>Growth: €990 a month, five warehouses",
            "<p>Growth: €790 a month, five warehouses",
            ["Growth: €990 → €790 a month, five warehouses"],
        ),
        (
            "<p>Each of our larger plans now comes with 5 seats",
            "<p>Each of our larger plans now comes with 3 seats",
            ["… larger plans now comes with 5 → 3 seats"],
        ),
        ("<h1>Prices</h1>€5", "<h1>Prices</h1>€6", ["€5 → €6"]),
        ("<p>Version 2.10.1</p>", "<p>Version 2.11.0</p>", ["Version 2.10.1 → Version 2.11.0"]),
        ("<table><tr><td>Seats<td>5</table>", "<table><tr><td>Seats<td>3</table>", ["Seats 5 → Seats 3"]),
        ('<p class="price-banner">€5</p>', '<p class="price-banner">€6</p>', ["€5 → €6"]),
    ],
)
def test_a_change_is_told_in_place(before, after, told):
    assert changes(before, after) == told


def test_selectors_choose_what_is_watched():
    page = '<div id="plans"><p>€{0}</p><p class="stock">{0} left</p></div><p>{0} likes</p>'
    assert changes(page.format(1), page.format(2), selector="#plans", ignore=".stock") == ["€1 → €2"]
    with pytest.raises(Failure, match="matches nothing"):
        watched(PLANS, "#plans")


@pytest.mark.parametrize("body", ["", "Loading…", "<noscript>Enable JavaScript</noscript><nav>Home Pricing</nav>"])
def test_a_script_shell_is_a_failure(body):
    shell = f'<div id="root">{body}</div><script src="/app.js"></script>'
    with pytest.raises(Failure, match="script"):
        watched(shell)
    with pytest.raises(Failure, match="script"):
        article_links(html(shell)[2].encode(), "", URL, None)


def test_each_change_is_an_item_even_a_change_back(site, home):
    home.configure(sources=[site.feed("pricing", "", type="watch")])
    for price in (49, 59, 49, 59):
        site.pages["/pricing"] = html(f"<p>€{price}</p>")
        collect(home)
    assert [item["text"] for item in stored(home)] == ["€49 → €59", "€59 → €49", "€49 → €59"]


def test_a_selector_picks_a_newsrooms_links():
    page = html('<div class="list"><a href="/1">Q3</a></div><a href="/2">A link with a long label</a>')[2]
    assert [link.url for link in article_links(page.encode(), "", URL, ".list")] == ["https://norvane.example/1"]


def test_a_headline_on_another_site_is_news_and_a_link_in_a_sentence_is_not():
    wire = '<a href="https://wire.example/1">Norvane buys a maker of grippers</a>'
    prose = f'<p>{BODY[0]} <a href="https://partner.example/about">as our partner explains at length</a></p>'
    assert [link.url for link in article_links(html(wire + prose)[2].encode(), "", URL, None)] == [
        "https://wire.example/1"
    ]


def test_a_website_without_a_feed_is_read_by_its_newsroom(site, make_home):
    link = '<a href="/news/{0}">Read more</a>'.format
    site.pages |= {"/": html('<nav><a href="/news">News</a></nav>'), "/news": html(link(1))}
    old = '<meta property="article:published_time" content="2020-01-01">'
    site.pages |= {"/news/1": article("First"), "/news/2": article("Second"), "/news/3": article("Third", head=old)}
    home = make_home(competitors=[{"name": "Norvane", "website": site.url}])
    collect(home)
    site.pages["/news"] = html(link(1) + link(2) + link(3))
    collect(home)
    items = stored(home)
    assert [(item["title"], item["mailing"]) for item in items] == [
        ("First", "baseline"), ("Second", "daily"), ("Third", "old")
    ]  # fmt: skip
    assert all(item["competitor"] == "Norvane" and BODY[0] in item["text"] for item in items)
    assert site.paths().count("/") == 1


def test_a_website_falls_back_on_its_sitemap_and_finds_a_feed_when_that_goes(site, make_home):
    site.pages |= {"/": html("Welcome"), "/robots.txt": f"Sitemap: {site.url}/map.gz"}
    site.pages["/map.gz"] = gzip.compress(urlset("/a").encode())
    home = make_home(competitors=[{"name": "Norvane", "website": site.url}])
    assert collect(home).counts["new_items"] == 1
    site.pages = {"/": html("Welcome"), "/rss.xml": rss(entry(1, link="/b"))}
    assert collect(home).problems
    assert collect(home).counts["new_items"] == 1
    assert stored(home)[-1]["url"] == f"{site.url}/b"


def test_a_large_sitemap_stores_little_and_a_part_read_late_is_still_baseline(site, make_home):
    index = "<sitemapindex><sitemap><loc>/one</loc></sitemap><sitemap><loc>/two</loc></sitemap></sitemapindex>"
    archive = [f"/news/{number}" for number in range(2000)]
    site.pages["/one"] = urlset(*archive)
    home = make_home(sources=[site.feed("index", index, type="sitemap", containing="/news/")])
    first = collect(home)
    assert (first.problems, first.counts["new_items"]) == ([], 50) and "404" in first.notes[0]
    site.pages |= {"/one": urlset(*archive, "/news/today", "/shop/new"), "/two": urlset("/news/older")}
    collect(home)
    assert [item["url"] for item in stored(home) if item["mailing"] != "baseline"] == [f"{site.url}/news/today"]
    site.pages["/two"] = urlset(*(f"/news/moved/{number}" for number in range(600)))
    assert "600 links appeared at once" in collect(home).notes[0]


@needs_shared_data
def test_real_sitemaps():
    facts = json.loads((SHARED_DATA / "feeds" / "expected.json").read_text())
    for path in (SHARED_DATA / "feeds" / "sitemaps").iterdir():
        listing, wanted = read_sitemap(path.read_bytes(), "", URL, UTC), facts[f"sitemaps/{path.name}"]
        links = listing.parts or [found.url for found in listing.entries]
        assert len(links) == wanted["entries"] and wanted["first_url"] in links
        assert not wanted["first_title"] or listing.entries[0].title == wanted["first_title"]
