import csv
import io
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.errors import UsageError
from pipeline.exchange.importing import BATCH, import_file, read_rows
from pipeline.exchange.sheets import defused, undefused
from pipeline.settings.section import UTC_ZONE
from pipeline.store import labels

CLEAN = [
    ("https://news.example/1", "Übernahme: Norvane kauft für 5 € zu", "2026-03-25T00:00:00+00:00", True),
    ("https://news.example/2", "Wetter, heiter", "2026-04-02T00:00:00+00:00", False),
]
SAVED = {
    "semicolons under a title": "Monthly report;;;\r\n\r\nURL;Title;Published;Relevant\r\n{0};{1};25.03.2026;WAHR\r\n;;;\r\n{2};{3};2.4.26;FALSCH\r\n",  # noqa: E501
    "day first": 'url,title,published,relevant,notes\n{0},{1},25/03/2026,Yes,x\n{2},"{3}",02/04/2026,no\n',
    "month first": "sep=|\n Url |title|published|relevant\n{0}|{1}|3/25/2026|1\n{2}|{3}|4/2/2026|0",
    "tabs and serial dates": "relevant\turl\ttitle\tpublished\rx\t{0}\t{1}\t46106\rn\t{2}\t{3}\t46114\r",
    "month names": 'url, title, published, relevant\n{0}, {1}, 25 März 2026, y\n{2}, "{3}", "April 2, 2026", n\n',
}


def facts(home):
    return [(item["url"], item["title"], item["published"], item["relevant"]) for item in home.exported()]


def rows_of(tmp_path, text, name="rows.csv", **options):
    (tmp_path / name).write_text(text, newline="")
    return list(read_rows(tmp_path / name, UTC_ZONE, options.get("day_first")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(make_home, form, encoding):
    home = make_home()
    (home.path / "old.txt").write_bytes(SAVED[form].format(*CLEAN[0][:2], *CLEAN[1][:2]).encode(encoding))
    import_file(home, home.path / "old.txt")
    assert facts(home) == CLEAN


def test_every_sheet_of_a_workbook_with_a_url_column_is_read(home):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    for url, title, published, relevant in CLEAN:
        sheet = workbook.create_sheet()
        for row in (["Report"], [], [None, "URL", "Title", "Published", "Relevant"]):
            sheet.append(row)
        sheet.append([None, url, title, datetime.fromisoformat(published[:10]), relevant])
    workbook.save(home.path / "old.XLSX")
    import_file(home, home.path / "old.XLSX")
    assert facts(home) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("link,title\nhttps://a.example,x", "no column named url"),
        ('url,title\nhttps://a.example/1,"two\nlines"\n,lost', "line 4: the url is missing"),
        ("url\njavascript:alert(1)", "line 2: .* is not a web address"),
        ("url,relevant\nhttps://a.example,maybe", "line 2: relevant is 'maybe'"),
        ("url,published\nhttps://a.example,01/02/2026", "line 2: .*--dates dmy"),
        ("url,published\nhttps://a.example,31/02/2026", "line 2: .*not a day of the calendar"),
        ("url,title\nhttps://a.example,Norvane, Quillon", "line 2 has more cells"),
        ('url,title\nhttps://a.example/1,"open\nhttps://a.example/2,x', "line 2 has a stray quote"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        rows_of(tmp_path, text)


def test_a_refused_file_changes_nothing(home):
    (home.path / "rows.jsonl").write_text('{"url": "https://a.example/1"}\n\n{"url": "https://a.example/2"')
    assert "line 3" in home.run("import", home.path / "rows.jsonl", status=2).stderr
    assert home.exported() == []


def test_a_known_url_gets_the_label_keeps_the_rest_and_has_a_history(home):
    home.add({"url": "https://a.example/1", "title": "First", "language": "German", "relevant": False})
    for _ in range(2):
        run = home.add({"url": "https://a.example/1?utm_source=mail", "title": "Other", "relevant": True})
    assert [(item["title"], item["language"], item["relevant"]) for item in home.exported()] == [("First", "de", True)]
    assert run.counts["new_labels"] == 0
    with home.db.read() as connection:
        assert [(vote.id, vote.author) for vote in labels.votes(connection)] == [(2, "import")]


def test_a_link_that_stands_twice_far_apart_is_one_item_with_its_last_label(home):
    first, last = ({"url": "https://a.example/1", "title": title, "relevant": title == "B"} for title in "AB")
    run = home.add(first, *[{}] * BATCH, last)
    assert run.counts == {"rows": BATCH + 2, "new_items": BATCH + 1, "new_labels": 1}
    assert facts(home)[0] == ("https://a.example/1", "A", None, True)


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_an_export_imports_again_unchanged(make_home, format):
    first, second = make_home(), make_home()
    first.add(
        {"title": '=1+2 "Norvane"', "text": "一行\n@two", "published": "2026-03-25T10:00+09:00", "relevant": True},
        {"title": "-5 % für Quillon", "language": "de"},
    )
    first.run("export", "--output", first.path / f"all.{format}")
    import_file(second, first.path / f"all.{format}")
    assert second.exported() == first.exported()
    assert first.exported()[0]["published"] == "2026-03-25T01:00:00+00:00"


def test_no_exported_cell_is_a_formula(make_home):
    home = make_home()
    home.add({"title": "=1+2"})
    assert list(csv.DictReader(io.StringIO(home.run("export", "--format", "csv").stdout)))[0]["title"] == "'=1+2"  # noqa: RUF015
    home.run("export", "--output", home.path / "all.xlsx")
    cell = openpyxl.load_workbook(home.path / "all.xlsx").active["B2"]
    assert (cell.value, cell.data_type) == ("=1+2", "s")


@given(st.text("'=+-@ \ta"))
def test_defusing_can_be_undone(text):
    assert undefused(defused(text)) == text
    assert not defused(text).lstrip().startswith(tuple("=+-@"))


@given(st.text('url,title;published\n\r"\t12/.-:hps', max_size=60), st.sampled_from(["rows.csv", "rows.jsonl"]))
def test_any_text_gives_rows_or_a_usage_error(tmp_path, text, name):
    try:
        rows = rows_of(tmp_path, f"url,published\nhttps://a.example,{text}", name)
    except UsageError as error:
        assert "line" in str(error)
    else:
        assert rows[0].url == "https://a.example"


@pytest.mark.parametrize(
    ("title", "encoding", "languages"),
    [
        ("Übernahme durch Norvane", "cp1252", ["en"]),
        ("5 € “deal”", "cp1252", ["en"]),
        ("società è", "cp1252", ["en"]),
        ("España año", "cp1252", ["es"]),
        ("déjà vu à Noël", "cp1252", ["fr", "de"]),
        ("Сделка закрыта", "cp1251", ["en"]),
        ("صفقة جديدة", "cp1256", ["en"]),
        ("Łódź", "cp1250", ["en", "pl"]),
        ("İş", "cp1254", ["en", "tr"]),
        ("新製品を発表", "cp932", ["en"]),
    ],
)
def test_a_short_file_in_a_windows_encoding(make_home, title, encoding, languages):
    path = (home := make_home(languages=languages)).path / "old.csv"
    path.write_bytes(f"url,title,relevant\r\nhttps://news.example/1,{title},yes\r\n".encode(encoding))
    import_file(home, path)
    assert home.exported()[0]["title"] == title
