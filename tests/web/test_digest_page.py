from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from pipeline import clock
from pipeline.digest import digest
from pipeline.readers import reader
from pipeline.store import labels
from tests.support.web import headlines, sign_in, signed_in, soup, stranger

ANA = "ana@example.com"


@pytest.fixture
def mailed(make_home, stock, mailbox):
    """A home, the mail that Ana got, and its first Relevant link."""
    recipients = [{"email": ANA, "competitors": ["Norvane"]}]
    home = stock(make_home(), email=mailbox.settings, recipients=recipients, web={"base_url": "http://testserver"})
    digest(home)
    (message,) = mailbox.messages
    mail = BeautifulSoup(message.get_body(("html",)).get_content(), "lxml")
    return home, message, mail.select_one('a[href*="vote=relevant"]')["href"]


def votes(home):
    with home.db.read() as connection:
        return [(vote.author, vote.verdict) for vote in labels.votes(connection)]


def test_the_link_proposes_a_vote_and_gives_access_to_that_digest_alone(mailed, news):
    home, _, link = mailed
    client = stranger(home)
    form = soup(client.get(link)).select_one(".story.current .votes:has(.asked[value=relevant])")
    assert news["picnic"] not in headlines(client.get(link))
    assert votes(home) == []

    client.post(form["action"], data={"choice": "relevant"})
    assert votes(home) == [(ANA, "relevant")]
    assert client.get("/").url.path == "/login"
    other = next(item["story"] for item in home.exported() if item["title"] == news["picnic"])
    elsewhere = f"{form['action'].partition('/stories/')[0]}/stories/{other}"
    assert client.post(f"{elsewhere}/vote", data={"choice": "relevant"}).status_code == 404
    assert client.get(f"{elsewhere}/translation").status_code == 404
    assert client.get(link.replace("/d/", "/d/A")).status_code == 404


def test_its_signed_in_reader_can_go_on_from_the_digest(mailed):
    home, _, link = mailed
    assert soup(signed_in(home, ANA).get(link)).select('.story a[href^="/leads/"]')
    for client in (stranger(home), signed_in(home, "local")):
        assert not soup(client.get(link)).select('a[href^="/leads"]')


def test_an_expired_link_offers_sign_in_and_returns_to_the_story(mailed):
    home, _, link = mailed
    client = stranger(home)
    story = soup(client.get(link)).select_one(".story.current")
    with clock.set_to(clock.now() + timedelta(days=15)):
        reply = client.get(link)
        assert reply.status_code == 410 and "Norvane" not in reply.text
        assert client.post(story.form["action"], data={"choice": "relevant"}).status_code == 410
        back = BeautifulSoup(reply.text, "lxml").select_one("[name=next]")["value"]
        sign_in(client, home, ANA)
        for address in (back, link):
            assert soup(client.get(address)).select_one(".story.current:has(.asked)")["id"] == story["id"]


def test_a_removed_recipients_links_are_dead(mailed):
    home, _, link = mailed
    home.configure(recipients=[{"email": "bo@example.com"}])
    assert stranger(home).get(link).status_code == 404


def test_one_click_unsubscribe_and_the_way_back(mailed):
    home, message, _ = mailed
    link, client = message["List-Unsubscribe"].strip(" <>"), stranger(home)
    assert client.get(link).status_code == 200
    assert not reader(home, ANA).unsubscribed
    reply = client.post(link, data={"List-Unsubscribe": "One-Click"}, headers={"Origin": "https://mail.example"})
    assert reply.status_code == 200 and not reply.history
    assert reader(home, ANA).unsubscribed
    form = {"language": "en", "days": ["mon"], "length": 5, "subscribed": "true"}
    signed_in(home, ANA).post("/preferences", data=form)
    assert not reader(home, ANA).unsubscribed
