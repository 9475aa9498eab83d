import csv
import json
from io import BytesIO

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from pipeline import charts
from pipeline.leads.marks import list_leads
from pipeline.report.monthly import audience, send_now
from tests.support.digests import ANA, html_of, mailing, publish, text_of
from tests.support.insights import MARCH, news, read
from tests.support.web import browsing, signed_in, soup, stranger, translator

MARKUP = '<img src=x onerror="alert(1)">'


def with_news(home):
    read(home, "wire", range(-27, 35))
    return publish(home, news("Norvane wins an order", 20), news("Quillon cuts prices", 21), news("Quillon hires", -3))


def test_a_mailed_report_credits_gdelt_in_each_form(make_home, mailbox, site):
    home = mailing(make_home(), mailbox, sources=[{"name": "news", "type": "gdelt", "base_url": site.url}])
    with_news(home)
    home.run("report", "--since", "2027-03-01", "--mail-to", "boss@example.com")
    (mail,) = mailbox.messages
    files = {part.get_filename().rpartition(".")[2]: part.get_payload(decode=True) for part in mail.iter_attachments()}
    cells = str([list(sheet.values) for sheet in load_workbook(BytesIO(files["xlsx"]))])
    assert all("www.gdeltproject.org" in form for form in (html_of(mail), text_of(mail), files["html"].decode(), cells))


def test_the_command_prints_writes_and_mails(make_home, mailbox, tmp_path):
    home = mailing(make_home(), mailbox)
    order, *_ = with_news(home)
    home.run("report", "pin", order, "--note", "=Call them")
    assert "> =Call them" in home.run("report").stdout
    data = json.loads(home.run("report", "--month", "last", "--json").stdout)
    assert (data["since"], data["until"]) == ("2027-03-01", "2027-03-31")
    assert list(data["competitors"][1].values()) == ["Quillon", 1, 50, 1, 1, -9.7]
    home.run("report", "--since", "2027-03-01", "--output", tmp_path / "r.xlsx", "--mail-to", "boss@example.com")
    workbook = load_workbook(tmp_path / "r.xlsx")
    assert [row[3] for row in workbook["All stories"].values] == [
        "title",
        "Norvane wins an order",
        "Quillon cuts prices",
    ]
    assert (workbook["Top stories"]["K2"].value, workbook["Top stories"]["K2"].data_type) == ("=Call them", "s")
    assert "Norvane wins an order" in text_of(mailbox.messages[0])
    assert "--format" in home.run("report", "--output", tmp_path / "r.pdf", status=2).stderr


def test_text_stays_text_on_every_page_and_in_the_file(home):
    home.configure(competitors=[{"name": f"N {MARKUP}", "aliases": ["Norvane"]}])
    (story,) = publish(home, news(f"Norvane {MARKUP}", 20, url="javascript:alert(1)", publisher=MARKUP))
    client = signed_in(home)
    client.post(f"/report/stories/{story}", data={"note": MARKUP})
    pages = [
        client.get("/leads/suggested?fresh=true"),
        client.post(f"/leads/{story}", data={"party": MARKUP, "note": MARKUP}),
    ]
    pages += map(client.get, ["/report", "/report/export.html", f"/leads/{story}", f"/report/stories/{story}"])
    for page in map(soup, pages):
        assert MARKUP in page.get_text()
        assert not page.select("[onerror], [href^=javascript], [style]")


def test_the_report_and_the_leads_are_translated_beside_their_originals(make_home, mailbox, site):
    home, title = mailing(make_home(), mailbox, translation=translator(site)), "Norvane تفوز بعقد لأتمتة الميناء"
    (story,) = publish(home, news(title, 20, language="ar"))
    client = signed_in(home)
    page = soup(client.get("/report"))
    assert (page.select_one(".told .title")["dir"], site.paths()) == ("rtl", [])
    for address in (page.select_one("#report [hx-get]")["hx-get"], "/report/export.html"):
        page = soup(client.get(address))
        assert [each.text for each in page.select(".told [lang]")] == [f"EN {title}", title]
        assert not page.select("[hx-get]")
    send_now(home, MARCH, ANA)
    assert html_of(mailbox.messages[0]).count(title) == 2

    (other,) = publish(home, news("Quillon gewinnt einen Auftrag", 21, language="de"))
    for each in (story, other):
        client.post(f"/leads/{each}")
    assert len(soup(client.get("/leads")).select(".wording[hx-get]")) == 1
    rows = csv.DictReader(client.get("/leads/export.csv").text.splitlines())
    assert {row["translation"] for row in rows} == {f"EN {title}", "EN Quillon gewinnt einen Auftrag"}


@pytest.mark.parametrize("start", ["=", "+", "-", "@"])
def test_no_download_holds_a_formula(make_home, start):
    home, text = make_home(), f"{start}SUM(1,2)"
    home.configure(competitors=[{"name": text, "aliases": ["Norvane"]}])
    (story,) = publish(home, news(f"{text} Norvane", 20, text=f"{text} is all.", publisher=text))
    client = signed_in(home)
    client.post(f"/leads/{story}", data={"party": text, "note": text})
    client.post(f"/report/stories/{story}", data={"note": text})
    for address in ("/leads/export.xlsx", "/report/export.xlsx"):
        cells = [cell for sheet in load_workbook(BytesIO(client.get(address).content)) for row in sheet for cell in row]
        assert {cell.data_type for cell in cells if text in str(cell.value)} == {"s"}
    _, row = csv.reader(client.get("/leads/export.csv").text.splitlines())
    assert [cell[0] for cell in row if text in cell] == ["'"] * 6


def test_a_tie_for_the_most_news_names_no_winner(make_home):
    with_news(home := make_home())
    assert "Norvane, Quillon 50%" in soup(signed_in(home).get("/report")).select_one(".figures").text


def test_forms_can_clear_what_was_typed(make_home):
    home = make_home()
    story, *_ = with_news(home)
    client = signed_in(home)
    for note in ("Call them", ""):
        assert ("Call them" in client.post(f"/report/stories/{story}", data={"note": note}).text) == bool(note)
        assert ("Call them" in client.post(f"/leads/{story}", data={"note": note}).text) == bool(note)


def test_pages_work_when_empty_and_refuse_what_is_wrong(make_home):
    home = make_home()
    client = signed_in(home)
    assert "No relevant stories" in client.get("/report?period=dates&since=1970-01-01&until=").text
    assert "No leads yet" in client.get("/leads").text
    assert load_workbook(BytesIO(client.get("/report/export.xlsx").content)).sheetnames[0] == "Competitors"
    wrong = ["/report?period=dates&since=2030-01-01", "/leads?status=hot", "/leads/7", "/report/stories/7"]
    assert [client.get(path).status_code for path in wrong] == [422, 422, 404, 404]
    for path in ("/report/export.html", "/leads/export.csv"):
        assert stranger(home).get(path, follow_redirects=False).status_code == 303


def test_an_analyst_edits_the_report_and_marks_leads_in_a_browser(make_home, mailbox):
    home = make_home(email=mailbox.settings, recipients=[{"email": ANA}])
    order, *_ = with_news(home)
    with browsing(home, ANA) as page:
        page.click(".side >> text=Report")
        page.click("#competitor-1 >> text=Pin")
        page.click("#pinned summary")
        page.fill("#pinned textarea", "Call them")
        page.click("#pinned >> text=Save the note")
        page.wait_for_selector(".note:text('Call them')")
        page.click("button:text('Drop')")
        page.wait_for_selector("#dropped >> text=Quillon cuts prices")
        page.click("text=Mail it to me")
        page.wait_for_selector("text=Stop mailing it to me")
        page.emulate_media(media="print")
        assert page.is_visible(".chart")
        assert not any(map(page.is_visible, ["#dropped", ".editing", ".side"]))
        page.emulate_media(media="screen")

        page.goto("/leads/suggested")
        page.fill(f"#story-{order} [name=party]", "Brellmann")
        page.keyboard.press("Enter")
        page.wait_for_selector("text=Lead: Brellmann")
        page.click("text=Marked")
        with page.expect_navigation():
            page.select_option(".lead select", "won")
    assert audience(home) == [ANA]
    assert [(lead.party, lead.status) for lead in list_leads(home, ["en"])] == [("Brellmann", "won")]


@given(st.lists(st.integers(0, 10**6), min_size=1, max_size=62))
def test_columns_are_in_proportion_and_inside_the_chart(values):
    drawn = BeautifulSoup(charts.columns("x", [("day", value) for value in values]), "html.parser").select("rect")
    heights, counts = [float(rect["height"]) for rect in drawn], [value for value in values if value]
    assert all(float(rect["y"]) >= 0 for rect in drawn)
    assert heights == pytest.approx([count * max(heights) / max(counts) for count in counts], abs=0.02)
