"""Collecting full text, beside the spider that one would write by hand.

    python -m benchmarks.collect FOLDER

FOLDER holds gzipped pages, and an expected.json that maps each file's name to {"body": its true text}.
"""

import argparse
import gzip
import json
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.cost import command_cost, cost
from tests.support.homes import ScratchHome
from tests.support.servers import Site, rss

HOSTS = 20
REPLY_SECONDS = 0.1
PLAIN_SPIDER = """
import sys, feedparser, scrapy, scrapy.crawler, trafilatura

class Spider(scrapy.Spider):
    name, start_urls = "by hand", sys.argv[2:]

    def parse(self, response):
        for entry in feedparser.parse(response.text).entries:
            yield scrapy.Request(entry.link, self.read)

    def read(self, response):
        yield {"url": response.url, "text": trafilatura.extract(response.text, include_comments=False) or ""}

off = ["LOG_ENABLED", "TELNETCONSOLE_ENABLED", "REMOTE_CONTROL_ENABLED", "WARN_ON_GENERATOR_RETURN_VALUE"]
settings = {"CONCURRENT_REQUESTS": 32, "FEEDS": {sys.argv[1]: {"format": "json"}}}
crawl = scrapy.crawler.CrawlerProcess(settings | dict.fromkeys(off, False))
crawl.crawl(Spider)
crawl.start()
"""


def runs_of_four(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(len(words) - 3))


def quality(items: list[dict[str, Any]], truth: dict[str, str]) -> float:
    """F1 of the pages' mean precision and mean recall."""
    texts = {item["url"]: item["text"] for item in items}
    precisions, recalls = [], []
    for url, body in truth.items():
        found, wanted = runs_of_four(texts.get(url, "")), runs_of_four(body)
        right = (found & wanted).total()
        precisions += [right / found.total()] if found else []
        recalls += [right / wanted.total()] if wanted else []
    return statistics.harmonic_mean([statistics.mean(precisions), statistics.mean(recalls)])


def after_a_pause(packed: bytes) -> Callable[[Any], tuple[int, dict[str, str], bytes]]:
    page = gzip.decompress(packed)
    return lambda _: time.sleep(REPLY_SECONDS) or (200, {"Content-Type": "text/html; charset=utf-8"}, page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    expected = json.loads((options.folder / "expected.json").read_text(encoding="utf-8"))
    samples = [(after_a_pause((options.folder / name).read_bytes()), page["body"]) for name, page in expected.items()]
    hosts = [f"127.0.0.{number + 1}" for number in range(HOSTS)]
    sources, truth = [], {}
    for first, site in enumerate(map(Site, hosts)):
        numbers = range(first, options.pages, HOSTS)
        for number in numbers:
            site.pages[f"/{number}"], truth[f"{site.url}/{number}"] = samples[number % len(samples)]
        entries = ({"title": f"Page {number}", "link": f"{site.url}/{number}"} for number in numbers)
        sources.append(site.feed(f"feed-{first}", rss(*entries), full_text=True))
    for _ in range(options.rounds):
        with tempfile.TemporaryDirectory() as folder:
            home = ScratchHome(Path(folder), sources=sources, network={"allow_private": hosts, "delay_seconds": 0})
            output = home.path / "plain.json"
            by_hand = [sys.executable, "-Wignore", "-c", PLAIN_SPIDER, output, *(source["url"] for source in sources)]
            ours, again, theirs = command_cost(home, "collect"), command_cost(home, "collect"), cost(*by_hand)
            print(f"Vedette | {ours} | F1 {quality(home.exported(), truth):.3f}")
            print(f"Plain spider | {theirs} | F1 {quality(json.loads(output.read_bytes()), truth):.3f}")
            print(f"Vedette, nothing new | {again}")
            print(f"{theirs.seconds / ours.seconds:.2f}x the plain spider's speed\n")


if __name__ == "__main__":
    main()
