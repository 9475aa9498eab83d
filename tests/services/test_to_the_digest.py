"""What readers get of these sources."""

import json
from datetime import timedelta

from pipeline import clock
from pipeline.collect import collect
from pipeline.digest import digest
from pipeline.prepare import prepare
from pipeline.rank.score import score
from tests.support.services import TODAY

HEADLINE = "Norvane buys a maker of grippers in Linz"
GOOGLE = f"""<rss version="2.0"><channel><item><title>{HEADLINE} - Robot Post</title>
<link>https://aggregator.example/rss/articles/A</link><pubDate>Tue, 10 Mar 2026 07:00:00 GMT</pubDate>
<source url="https://robotpost.example">Robot Post</source></item></channel></rss>"""


def job(number, title):
    return {"id": number, "title": title, "jobUrl": f"https://jobs.example/{number}"}


def mail_of_the_day(home, mailbox):
    for stage in (collect, prepare, score, digest):
        assert stage(home).problems == []
    return mailbox.messages[-1].get_body(["plain"]).get_content()


def test_hits_copies_backfill_and_jobs(site, mailbox, make_home):
    hits = [
        {"url": "https://robotpost.example/linz", "title": HEADLINE, "publishedDate": "2026-03-10T08:00:00"},
        {"url": "https://news.example/stray", "title": "A bakery buys another company"},
        {"url": "https://news.example/old", "title": "Quillon buys a software company", "publishedDate": "2026-02-25"},
    ]
    board = "/posting-api/job-board/norvane"
    site.pages = {"/rss/search": GOOGLE, "/search": json.dumps({"results": hits})}
    site.pages[board] = json.dumps({"jobs": [job(1, "Welder")]})
    local = {"base_url": site.url, "spacing_seconds": 0, "full_text": False}
    sources = [local | {"name": kind, "type": kind} for kind in ("google_news", "searxng", "jobs")]
    sources[-1] |= {"service": "ashby", "board": "norvane", "competitor": "Norvane"}
    home = make_home(sources=sources, email=mailbox.settings, recipients=[{"email": "analyst@example.com"}])

    today, _, catch_up = mail_of_the_day(home, mailbox).upper().partition("CATCHING UP")
    assert today.index("ROBOTPOST.EXAMPLE/LINZ") < f"{today}AGGREGATOR".index("AGGREGATOR")
    assert "QUILLON BUYS" in catch_up and "BAKERY" not in today + catch_up and "WELDER" not in today + catch_up
    assert len({item["story"] for item in home.exported() if item["title"] == HEADLINE}) == 1

    site.pages[board] = json.dumps({"jobs": [job(1, "Welder"), job(2, "Painter"), job(3, "Accountant")]})
    with clock.set_to(TODAY + timedelta(days=1)):
        mail = mail_of_the_day(home, mailbox)
    (line,) = (line for line in mail.splitlines() if "Painter" in line)
    assert "Accountant" in line and "Welder" not in mail and "Quillon buys" not in mail
