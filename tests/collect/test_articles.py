import io
from datetime import UTC, datetime

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from pipeline.collect import collect
from pipeline.collect.trial import fetch_article
from pipeline.errors import VedetteError
from scrapers.articles import read_article
from scrapers.errors import Failure
from scrapers.messages import ArticleOrder
from tests.support.collect import BODY, article, entry, html, stored
from tests.support.servers import rss

URL = "https://news.example/story"


def read(page, reached=URL, headline="Norvane buys a maker of grippers"):
    order = ArticleOrder(1, URL, sketchy=True, headline=headline)
    return read_article(page[2].encode(), page[1]["Content-Type"], reached, order, UTC)


def pdf(*lines):
    writer, file = PdfWriter(), io.BytesIO()
    page, content = writer.add_blank_page(600, 800), ContentStream(None, None)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject({NameObject("/F"): font})})
    content.set_data(f"BT /F 12 Tf 14 TL 50 700 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET".encode())
    page.replace_contents(content)
    writer.write(file)
    return file.getvalue()


def test_an_article_gives_its_text_title_and_date():
    found = read(article(head='<meta property="article:published_time" content="2026-03-09T10:00:00+01:00">'))
    assert found.text.endswith("\n".join(BODY)) and "About us" not in found.text
    assert (found.title, found.published) == ("Norvane buys a maker of grippers", datetime(2026, 3, 9, 9, tzinfo=UTC))


def test_an_article_without_paragraph_tags_is_not_lost_to_a_notice_that_has_them():
    story = "<br><br>".join(f"{line} Part {number}." for number in range(6) for line in BODY)
    notice = "".join(
        f"<p>Clause {number}: nothing here is advice, and all rights are reserved by us.</p>" for number in range(10)
    )
    assert BODY[2] in read(html(f'<div class="article-body">{story}</div><div class="legal">{notice}</div>')).text


@pytest.mark.parametrize(
    ("title", "line"),
    [
        ("Just a moment...", "This will only take a few seconds."),
        ("Daily News", "Please enable JavaScript and disable your ad blocker to go on."),
        ("Zeitung", "Wir und unsere 212 Partner verarbeiten Ihre Daten, um Werbung zu zeigen."),
        ("Journal", "Nous utilisons des cookies pour mesurer notre audience et vous proposer des offres."),
        ("新聞", "当サイトではCookieを使用しています。続けるには同意してください。"),
        ("404 - Page not found", "We looked everywhere."),
        ("Norvane", "Sorry, we could not find the page that you were looking for."),
        ("Back soon", "The site is down for maintenance."),
        ("Making sure you're not a bot!", "This server is protected against scraping."),
        ("Norvane buys a maker of grippers", "Subscribe to keep reading, with unlimited access."),
        ("Zeitung", "Weiter mit Werbung: Ihre Zustimmung ist jederzeit widerrufbar."),
        ("新聞", "この記事は有料会員限定です。"),
    ],
)
def test_a_wall_is_not_the_article(title, line):
    with pytest.raises(Failure, match="consent or block"):
        read(article(title, [line] * 3))


def test_a_short_report_on_a_notices_subject_is_an_article():
    headline, line = "Norvane raises subscription prices", "A Norvane subscription now costs €59, as prices rise."
    assert line in read(article(headline, [line]), headline=headline).text
    assert line in read(article(headline, [line]), headline="269 detail").text


@pytest.mark.parametrize(("kind", "body"), [("application/json", '{"error": "none here"}'), ("", "PK\3\4\0\0 data")])
def test_data_is_not_the_article(kind, body):
    with pytest.raises(Failure, match="not a web page"):
        read((200, {"Content-Type": kind}, body))


def test_an_articles_date_is_in_its_sources_zone(site, make_home):
    site.pages["/story"] = article(head='<meta name="date" content="2023-05-30 12:00">')
    feed = rss({"link": f"{site.url}/story"})
    home = make_home(sources=[site.feed("news", feed, full_text=True, timezone="Asia/Shanghai")])
    collect(home)
    assert stored(home)[0]["published"] == datetime(2023, 5, 30, 4, tzinfo=UTC)


def test_an_article_about_walls_is_an_article():
    lines = ["Sites must now offer a “Reject all” button, the regulator ruled.", *BODY]
    assert BODY[0] in read(article("Access denied: the ruling on cookie walls", lines)).text


@pytest.mark.parametrize(
    "reached", ["https://consent.news.example/x", "https://news.example/login", "https://news.example/"]
)
def test_a_redirect_to_a_wall_or_the_front_page_is_not_the_article(reached):
    with pytest.raises(Failure, match="redirects"):
        read(article(), reached)


def test_articles_are_fetched_once_and_failures_a_few_times(site, home):
    replies = iter([(404, {}, ""), article()])
    site.pages |= {
        "/page": lambda _: (302, {"Location": "/moved"}, ""),
        "/moved": article(),
        "/pdf": pdf("Norvane raises its forecast for", "the whole year."),
        "/late": lambda _: next(replies),
        "/broken": b"%PDF-1.4 and no more",
    }
    paths = ["/page", "/pdf", "/late", "/broken"]
    feed = rss(*(entry(path, link=path, description="From the feed.") for path in paths))
    home.configure(sources=[site.feed("news", feed, full_text=True)])
    first = collect(home)
    assert (first.problems, first.counts["articles"], first.counts["articles_missed"]) == ([], 2, 2)
    for _ in range(4):
        collect(home)
    assert [site.paths().count(path) for path in paths] == [1, 1, 2, 4]
    page, report, late, broken = stored(home)
    assert BODY[0] in page["text"] and BODY[0] in late["text"] and late["revision"] == 2
    assert (report["text"], broken["text"]) == ("Norvane raises its forecast for the whole year.", "From the feed.")
    assert page["title"] == "Norvane buys supplier /page"


def test_a_pasted_link_becomes_one_item_that_is_never_mailed(site, make_home):
    home, site.pages["/story"] = make_home(), article()
    assert fetch_article(home, f"{site.url}/story") == fetch_article(home, f"{site.url}/story?utm_source=x")
    (item,) = stored(home)
    assert (item["title"], item["mailing"]) == ("Norvane buys a maker of grippers", "imported")
    with pytest.raises(VedetteError, match="404"):
        fetch_article(home, f"{site.url}/gone")
