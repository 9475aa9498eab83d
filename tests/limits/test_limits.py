"""The limits that the manual states, just under and just over, with the real command under a cap."""

import asyncio
import gzip
import io
import json
import re
import resource
import zipfile

import openpyxl
import pypdf
import pytest

from pipeline.collect.health import source_states
from pipeline.errors import UsageError
from pipeline.exchange.importing import import_file
from pipeline.prepare import prepare
from pipeline.search import by_words
from scrapers import workers
from scrapers.errors import Failure
from tests.support.collect import article, entry, stored
from tests.support.servers import rss
from tests.support.web import with_token

MB = 2**20


def capped(home, *words, status=0):
    """Each of its processes gets 1.5 GB, and three minutes of processor time."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1536 * MB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (180, 180))

    return home.run(*words, status=status, preexec_fn=cap)


def urlset(links):
    return f"<urlset>{''.join(f'<url><loc>{link}</loc></url>' for link in links)}</urlset>"


def pdf(pages):
    writer, name = pypdf.PdfWriter(), pypdf.generic.NameObject
    font = pypdf.generic.DictionaryObject({name("/Subtype"): name("/Type1"), name("/BaseFont"): name("/Helvetica")})
    fonts = pypdf.generic.DictionaryObject({name("/F"): font})
    for number in range(1, pages + 1):
        page, content = writer.add_blank_page(200, 200), pypdf.generic.ContentStream(None, writer)
        content.set_data(f"BT /F 9 Tf (Page {number}.) Tj ET".encode())
        page[name("/Resources")] = pypdf.generic.DictionaryObject({name("/Font"): fonts})
        page.replace_contents(content)
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("over", [0, 1])
def test_a_replys_size_and_redirects(site, make_home, over):
    feed, sitemap = (text.encode().ljust(20 * MB + over) for text in (rss(entry(1)), urlset(["/a"])))
    site.pages |= {f"/hop{n}": (302, {"Location": f"/hop{n - 1}"}, "") for n in range(1, 12)} | {"/hop0": rss()}
    sources = [
        site.feed("plain", feed),
        site.feed("packed", (200, {"Content-Encoding": "gzip"}, gzip.compress(feed, 1))),
        site.feed("map", gzip.compress(sitemap, 1), type="sitemap"),
        site.feed("hops", "", url=f"{site.url}/hop{10 + over}"),
    ]
    capped(home := make_home(sources=sources), "collect", status=3 * over)
    for state, cause in zip(source_states(home), ["20 MB"] * 3 + ["redirects"], strict=True):
        assert cause in state.error if over else state.state == "ok", state


def test_the_text_that_is_kept(site, make_home):
    site.pages |= {"/2": article(lines=[f"Line {n} of a long report on grippers." for n in range(6000)]), "/3": pdf(51)}
    entries = entry(1, description="x" * 200_001), *(entry(n, link=f"{site.url}/{n}") for n in (2, 3))
    sources = [site.feed("bare", rss(entries[0])), site.feed("full", rss(*entries[1:]), full_text=True)]
    capped(home := make_home(sources=sources), "collect")
    texts = [item["text"] for item in sorted(stored(home), key=lambda item: item["title"])]
    assert [len(text) for text in texts[:2]] == [200_000] * 2
    assert texts[2].endswith("Page 50.")


@pytest.mark.parametrize("over", [0, 1])
def test_a_sitemaps_files_and_links(site, make_home, over):
    parts = [f"/part{number}" for number in range(24 + over)]
    site.pages |= {part: urlset(f"{part}/{number}" for number in range(3)) for part in parts}
    index = urlset(parts).replace("urlset", "sitemapindex").replace("url>", "sitemap>")
    home = make_home(sources=[site.feed("index", index, type="sitemap")])
    assert ("past the first 25" in capped(home, "collect").stderr) == bool(over)
    assert len(stored(home)) == 50
    site.pages["/part5"] = urlset(f"/new/{number}" for number in range(500 + over))
    assert ("appeared at once" in capped(home, "collect").stderr) == bool(over)
    assert len(stored(home)) == 550


@pytest.mark.parametrize(("words", "limit"), [(["import"], 300), (["sources", "import"], 20)])
def test_a_file_over_its_limit(make_home, words, limit):
    with (path := (home := make_home()).path / "large").open("wb") as file:
        file.truncate(limit * MB + 1)  # a hole, which takes no room
    assert f"limit of {limit} MB" in capped(home, *words, path, status=2).stderr


def test_the_largest_opml(make_home):
    path = (home := make_home()).path / "feeds.opml"
    path.write_text('<opml><outline text="A" xmlUrl="https://a.example/feed"/>'.ljust(20 * MB, "x"))
    capped(home, "sources", "import", path)
    assert "https://a.example/feed" in (home.path / "vedette.toml").read_text()


def test_a_workbook_that_unpacks_to_too_much(make_home):
    path = (home := make_home()).path / "small.xlsx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book, book.open("sheet", "w") as part:
        part.writelines([bytes(MB)] * 301)
    assert "unpacked, than the limit of 300 MB" in capped(home, "import", path, status=2).stderr


def test_a_text_that_is_too_long_for_a_workbooks_cell(make_home):
    (home := make_home()).add({"text": "x" * 32_768})
    capped(home, "export", "--output", home.path / "all.xlsx")
    assert openpyxl.load_workbook(home.path / "all.xlsx").active["C2"].value == "x" * 32_767


@pytest.mark.timeout(1800)
def test_the_largest_import(make_home):
    rows, text = 500_000, "Norvane kauft für 5 € ein Werk, sagt sie. " * 13
    with (path := (home := make_home()).path / "large.csv").open("w", encoding="utf-8") as file:
        file.write("url,title,text,published,relevant\n")
        file.writelines(f'https://a.example/{row},A,"{text}",2026-03-25,no\n' for row in range(rows))
    assert 295 * MB < path.stat().st_size <= 300 * MB
    assert json.loads(capped(home, "import", path, "--json").stdout)["new_labels"] == rows
    path.write_text("url\n" + "https://a.example\n" * (rows + 1))
    assert "limit of 500,000 rows" in capped(home, "import", path, status=2).stderr
    for file in home.path.glob("vedette.db*"):
        file.unlink()  # pytest keeps its last folders


def test_a_page_that_would_be_parsed_for_ever(monkeypatch):
    async def parse():
        pool = workers.Workers()
        try:
            with pytest.raises(Failure, match="took more than 1 s"):
                await pool.run(re.search, "(a+)+$", "a" * 60 + "b")
            return await pool.run(len, "the next page")
        finally:
            pool.pool.shutdown()

    assert workers.CPU_SECONDS == 60
    monkeypatch.setattr(workers, "CPU_SECONDS", 1)
    assert asyncio.run(parse()) == 13


def test_the_rows_above_a_header(make_home):
    path = (home := make_home()).path / "table.csv"
    path.write_text("A title\n" * 99 + "url\nhttps://news.example/1\n")
    assert import_file(home, path).counts["rows"] == 1
    path.write_text("A title\n" + path.read_text())
    with pytest.raises(UsageError, match="no column named url"):
        import_file(home, path)


def test_the_characters_that_are_read(make_home):
    (home := make_home()).add({"text": "gripper".rjust(50_000).replace(" ", ".") + " pallet", "language": "en"})
    prepare(home)
    assert (by_words(home, "gripper", 1), by_words(home, "pallet", 1)) == ([1], [])


@pytest.mark.parametrize("over", [0, 1])
def test_the_apis_limits(make_home, over):
    (home := make_home()).add({"url": "https://news.example/1"})
    api, label = with_token(home), json.dumps({"url": "https://news.example/1", "relevant": True})
    replies = [
        api.get("/api/search", params={"q": "x" * (500 + over)}),
        api.get("/api/stories", params={"limit": 200 + over}),
        api.get("/api/labels", params={"limit": 1000 + over}),
        api.post("/api/labels", content=label.ljust(MB + over), headers={"Content-Type": "application/json"}),
    ]
    assert [reply.status_code for reply in replies] == ([422, 422, 422, 413] if over else [200] * 4)
