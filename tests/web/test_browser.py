import subprocess
from datetime import timedelta

from playwright.sync_api import expect

from pipeline import clock
from pipeline.collect import collect
from pipeline.daily import daily_job
from pipeline.prepare import prepare
from pipeline.rank.score import score
from pipeline.rank.train import train
from tests.support.servers import free_port, rss
from tests.support.web import browser, browsing, running, serving, translator

RECALLS = [
    "Norvane issues a recall of forklifts whose brakes overheat",
    "Safety agency orders Quillon recall after a battery fire in Ohio",
    "Cracked welds force Norvane into a recall across Canada",
    "Quillon widens its scanner recall to hospitals",
    "Loose wiring prompts a Norvane recall for older conveyor belts",
    "Dealers complain that the Quillon recall lacks spare parts",
]
TAKEOVERS = [
    "Norvane buys a small catering company for its canteen",
    "Quillon buys another parking company downtown",
    "Football club sponsor Norvane buys a ticketing company",
    "Quillon buys a gardening company to tend headquarters lawns",
    "Norvane buys an office cleaning company from Belgium",
    "Printer toner company sold, as Quillon buys it cheaply",
]
TOMORROW = ["Quillon buys a laundry company in Porto", "Faulty sensors lead Norvane to a recall in Spain"]


def feed(titles):
    return rss(*({"title": title, "link": f"https://news.example/{title.replace(' ', '-')}"} for title in titles))


def mail(message):
    return message.get_body(("html",)).get_content()


def first_of(titles, text):
    return min(titles, key=lambda title: text.find(title) if title in text else len(text))


def test_votes_from_a_mailed_digest_change_the_next_one(make_home, site, mailbox):
    home = make_home(
        sources=[site.feed("wire", feed(RECALLS + TAKEOVERS))],
        email=mailbox.settings,
        recipients=[{"email": "ana@example.com"}],
        digest={"near_misses": 10},
        web={"base_url": f"http://127.0.0.1:{free_port()}"},
    )
    list(daily_job(home))
    assert first_of(RECALLS + TAKEOVERS, mail(mailbox.messages[0])) in TAKEOVERS

    with serving(home), browser(viewport={"width": 390, "height": 800}, has_touch=True) as page:
        page.set_content(mail(mailbox.messages[0]))
        page.goto(page.get_by_role("link", name="Not relevant").nth(3).get_attribute("href"), wait_until="networkidle")
        expect(page.locator(".story.current .asked")).to_be_in_viewport()
        assert {item["relevant"] for item in home.exported()} == {None}  # scripts ran, and nothing was cast
        for story in page.locator(".story").all():
            name = "Relevant" if story.locator(".headline").inner_text() in RECALLS else "Not relevant"
            story.get_by_role("button", name=name, exact=True).tap()
            expect(story.get_by_role("button", name=name, exact=True)).to_have_attribute("aria-pressed", "true")
        assert page.evaluate("document.documentElement.scrollWidth") == 390

    site.pages["/wire"] = feed(TOMORROW)
    with clock.set_to(clock.now() + timedelta(days=1)):
        for stage in (collect, prepare, score):
            stage(home)
        before = {item["title"]: item["score"] for item in home.exported()}
        assert max(TOMORROW, key=before.get) == TOMORROW[0]
        train(home)
        list(daily_job(home))
    assert first_of(TOMORROW, mail(mailbox.messages[1])) == TOMORROW[1]


def test_a_newcomer_signs_in_from_the_terminal_and_votes_by_keyboard(make_home, stock, news):
    home = stock(make_home(), recipients=[])

    def labelled():
        return {item["title"]: item["relevant"] for item in home.exported() if item["relevant"] is not None}

    with running(home, "serve", "--port", 0, stdout=subprocess.PIPE) as server, browser() as page:
        page.goto(server.stdout.readline().split()[-1])
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url("**/")
        first, second = page.locator(".headline").all_inner_texts()[:2]
        for key in "jjkyn":
            page.keyboard.press(key)
        expect(page.locator(".undo")).to_have_count(2)
        assert labelled() == {first: True, second: False}
        for left in (1, 0):
            page.keyboard.press("u")
            expect(page.locator(".undo")).to_have_count(left)
        assert labelled() == {}

        page.get_by_label("Language").select_option("ja")
        expect(page.locator(".headline")).to_have_text([news["price"]])
        assert "language=ja" in page.url

        page.route("**/vote", lambda route: route.fulfill(status=502), times=1)  # as a proxy answers
        page.get_by_role("button", name="Not relevant").click()
        expect(page.get_by_role("alert")).to_contain_text("nothing was saved")

        server.terminate()
        server.wait()
        page.get_by_role("button", name="Not relevant").click()
        expect(page.get_by_role("alert")).to_contain_text("nothing was saved")


def test_translations_arrive_as_stories_come_into_view(make_home, stock, site, news):
    home = stock(make_home(), translation=translator(site))
    with browsing(home, viewport={"width": 1200, "height": 2000}) as page:
        expect(page.locator(".original b")).to_have_count(2)
        assert set(page.locator(".original b").all_inner_texts()) == {news["werk"], news["price"]}
        expect(page.get_by_role("link", name=f"EN {news['werk']}")).to_be_visible()


def test_on_a_phone_every_page_fits_and_every_kind_of_vote_counts(make_home, stock):
    home = stock(make_home())
    home.add({"title": "Norvane " + "Donaudampfschifffahrt" * 9, "text": "https://news.example/" + "x" * 200})
    prepare(home), score(home)
    with browsing(home, viewport={"width": 360, "height": 640}) as page:
        for address in ("/?period=all", *(link.get_attribute("href") for link in page.locator(".side li a").all())):
            page.goto(address)
            assert page.evaluate("document.documentElement.scrollWidth") == 360, address
        page.goto("/teach")
        story = page.locator(".story:has([value^=wrong_company])").last
        story = page.locator("#" + story.get_attribute("id"))
        story.locator("summary").click()
        story.locator(".menu a").last.click(trial=True)  # the tab bar does not cover it
        story.locator("[value^=wrong_company]").first.click()
        expect(page.locator(".tally output")).to_have_text("1")
