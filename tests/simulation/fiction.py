"""A fictional web that publishes day by day, knows what it has published, and breaks on request."""

import random
import threading
import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import format_datetime
from hashlib import blake2b

from pipeline import clock
from tests.support.collect import article, html
from tests.support.servers import Site, rss

COMPETITORS = ["Norvane", "Quillon", "Halvik", "Brenmoor"]
TOPICS = {  # a headline, and the words that its articles draw on
    "deals": ("{0} buys {1} {2} of {3}", "takeover purchase shareholders stake merger bid valuation"),
    "recalls": ("{0} recalls {1} {2} in {3}", "defect safety repair fault injury inspection hazard"),
    "prices": ("{0} discounts {1} {2} in {3}", "price subscription tariff rebate monthly cheaper fee"),
    "people": ("{0} appoints {1} {2} of {3}", "director board chief career successor manager officer"),
    "sport": ("{0} sponsors {1} {2} of {3}", "football season stadium team league shirt fans"),
}
TALKS, SIGNED = "{0} in talks to buy {1} {2} of {3}", "{0} completes purchase of {1} {2} of {3}"
EVENTS_A_TOPIC = 5  # a day
FEEDS = ["press", "trade", "wire"]
OUTLETS = [*FEEDS, "sitemap", "newsroom"]
LISTED = timedelta(days=6)
AWAY = timedelta(days=3)  # from talks to the deal


@dataclass(frozen=True)
class Event:
    topic: str
    names: tuple[str, ...]
    lines: tuple[str, ...]


@dataclass
class Report:
    event: Event
    turn: str  # the headline's pattern
    url: str
    published: datetime
    correction: str = ""

    @property
    def title(self):
        return self.turn.format(*self.event.names) + self.correction


class Outlet:
    """A host with one source on it. `fault` is None, or dead, slow, stalled, busy, cut or cut unseen."""

    def __init__(self, name, kind, render):
        self.site, self.render, self.fault, self.listed = Site(), render, None, []
        self.source = self.site.feed(name, self._answer, type=kind, full_text=True)

    def set_fault(self, fault):
        closed = self.site.server
        if fault == "dead" != self.fault:
            self.site.close()
        elif self.fault == "dead" != fault:
            self.site.server = type(closed)(closed.server_address, closed.RequestHandlerClass)
            threading.Thread(target=self.site.server.serve_forever, args=(0.02,), daemon=True).start()
        self.fault = fault

    def _answer(self, request):
        page = self.render([entry for entry in self.listed if clock.now() - entry[0].published < LISTED])
        tag = blake2b(page.encode(), digest_size=8).hexdigest()
        time.sleep({"slow": 1.5, "stalled": 40}.get(self.fault, 0))
        if self.fault == "busy":
            return 429, {"Retry-After": "3600"}, "Too many requests"
        if self.fault in ("cut", "cut unseen"):  # unseen: as a proxy passes it on, with a length that fits
            part = page[: page.rfind("http://") + 22 if "http://" in page else page.index("<li>Fleet")]
            return 200, {"ETag": tag, "Content-Length": str(len(page if self.fault == "cut" else part))}, part
        return (304, {}, "") if request.headers["If-None-Match"] == tag else (200, {"ETag": tag}, page)


def _feed(listed):
    return rss(*({"title": r.title, "link": link, "pubDate": format_datetime(r.published)} for r, link in listed))


def _sitemap(listed):
    urls = "".join(f"<url><loc>{link}</loc><lastmod>{r.published.isoformat()}</lastmod></url>" for r, link in listed)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'


def _newsroom(listed):
    return html("".join(f'<h3><a href="{link}">{report.title}</a></h3>' for report, link in listed))[2]


class Web:
    def __init__(self, seed):
        self.chance, self.reports, self.prices = random.Random(seed), {}, [490]
        self.outlets = {name: Outlet(name, "feed", _feed) for name in FEEDS}
        self.outlets["sitemap"] = Outlet("sitemap", "sitemap", _sitemap)
        self.outlets["newsroom"] = Outlet("newsroom", "page", _newsroom)
        self.outlets["pricing"] = Outlet("pricing", "watch", self._pricing)
        self.outlets["pricing"].source["competitor"] = COMPETITORS[0]

    def _pricing(self, _):
        plans = f"<li>Starter: €90 a month</li><li>Fleet: €{self.prices[-1]} a month</li>"
        return html(f"<p>As of {clock.now():%Y-%m-%d}</p><ul>{plans}</ul>", "<title>Pricing</title>")[2]

    def _word(self):
        return "".join(self.chance.choice("bdgklmprstvz") + self.chance.choice("aeiou") for _ in range(4))

    def _event(self, topic):
        names = self.chance.choice(COMPETITORS), *(self._word().title() for _ in range(3))
        usual = [*self.chance.sample(TOPICS[topic][1].split(), 4), *names[1:]]
        lines = (f"It is the {word} of a {self._word()} with {self._word()} and {self._word()}." for word in usual)
        return Event(topic, names, (f"{names[0]} said so today. {' '.join(lines)}",))

    def _publish(self, event, turn, name):
        outlet, path = self.outlets[name], f"/news/{len(self.reports)}-{self._word()}"
        report = Report(event, turn, outlet.site.url + path, clock.now() - timedelta(hours=1))
        outlet.site.pages[path] = lambda _: article(report.title, event.lines)
        outlet.listed.append((report, report.url))
        self.reports[report.url] = report

    def publish_a_day(self):
        """New events, and what makes them hard to count: reprints, second links, corrections and later turns."""
        chance, now = self.chance, clock.now()
        recent = [report for report in self.reports.values() if now - report.published < timedelta(days=2)]
        for report in list(self.reports.values()):
            if report.turn == TALKS and (now - report.published).days == AWAY.days:
                self._publish(report.event, SIGNED, chance.choice(FEEDS))
        self._publish(self._event("deals"), TALKS, chance.choice(FEEDS))
        events = [topic for topic in TOPICS for _ in range(EVENTS_A_TOPIC)]
        chance.shuffle(events)
        for number, topic in enumerate(events):
            self._publish(self._event(topic), TOPICS[topic][0], OUTLETS[number % len(OUTLETS)])
        plain = [report for report in recent if report.turn not in (TALKS, SIGNED)]
        for report in chance.sample(plain, min(3, len(plain))):
            self._publish(report.event, report.turn, chance.choice(FEEDS))
        for report in chance.sample(plain, min(2, len(plain))):
            if all(report is not listed for listed, _ in self.outlets["wire"].listed):
                self.outlets["wire"].listed.append((report, f"{report.url}?utm_source=wire"))
        for report in chance.sample(plain, min(1, len(plain))):
            report.correction = ", it says"

    def close(self):
        for outlet in self.outlets.values():
            if outlet.fault != "dead":
                outlet.site.close()
