"""The fictional web: outlets with feeds, a newsroom, a search service, a social account and a pricing page."""

import json
from datetime import datetime, timedelta
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pipeline import clock
from vedette.demo.news import OUTLETS, PRESS, SOCIAL, Piece, all_pieces

Reply = tuple[str, str]  # content type, body


class FictionalWeb(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, port: int, second_day: datetime) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.second_day = second_day
        self.pieces = all_pieces(second_day)

    def reply(self, path: str, query: dict[str, str]) -> Reply | None:
        if piece := self.pieces.get(path):
            return _page(piece.title, f"<p>{escape(piece.text)}</p>", piece.language)
        match path.strip("/").split("/"):
            case [outlet, "feed.xml"]:
                return self._feed(outlet)
            case [outlet] if outlet == PRESS:
                link = f'<link rel="alternate" type="application/rss+xml" href="/{PRESS}/feed.xml">'
                return _page("Norvane Robotics", "<p>Robots for warehouses, made in Trondheim.</p>", head=link)
            case ["quillon", "pricing"]:
                return self._pricing()
            case ["search"]:
                return self._search(query)
            case ["api", "v1", "accounts", "lookup"]:
                return _json({"id": "1", "acct": "tessaro"})
            case ["api", "v1", "accounts", "1", "statuses"]:
                return self._posts(query)
        return None

    def _published(self, outlet: str) -> list[tuple[str, Piece]]:
        now = clock.now()
        out = [(self.url + path, p) for path, p in self.pieces.items() if p.outlet == outlet and p.published <= now]
        return sorted(out, key=lambda pair: pair[1].published, reverse=True)

    def _feed(self, outlet: str) -> Reply:
        entries = "".join(
            f"<item><title>{escape(piece.title)}</title><link>{url}?utm_source=rss</link>"
            f"<description>{escape(piece.text)}</description><source>{_masthead(outlet)}</source>"
            f"<pubDate>{format_datetime(piece.published)}</pubDate></item>"
            for url, piece in self._published(outlet)
        )
        return "application/rss+xml", f'<rss version="2.0"><channel><title>{outlet}</title>{entries}</channel></rss>'

    def _search(self, query: dict[str, str]) -> Reply:
        """Answers as SearXNG does."""
        reprinter = OUTLETS.get(query.get("language", "")[:2], [""])[-1]
        names = [name.strip('"()') for name in query.get("q", "").split(" OR ")]
        results = [
            {"url": url, "title": piece.title, "content": piece.text, "publishedDate": piece.published.isoformat()}
            for url, piece in self._published(reprinter)
            if query.get("pageno", "1") == "1" and any(name in piece.text for name in names)
        ]
        return _json({"results": results, "unresponsive_engines": []})

    def _posts(self, query: dict[str, str]) -> Reply:
        """Answers as Mastodon does."""
        posts = [
            {"id": str(int(piece.published.timestamp())), "uri": url, "url": url, "language": piece.language}
            | {"content": f"<p>{escape(piece.text)}</p>", "created_at": piece.published.isoformat()}
            | {"account": {"acct": "tessaro"}}
            for url, piece in self._published(SOCIAL)
        ]
        return _json([] if "max_id" in query else posts)

    def _pricing(self) -> Reply:
        growth = 790 if clock.now() > self.second_day - timedelta(hours=10) else 990
        plans = [("Starter", 290, "one warehouse"), ("Growth", growth, "five warehouses"), ("Scale", 2400, "no limit")]
        rows = "".join(f"<li>{name} plan: €{price} a month, {limit}.</li>" for name, price, limit in plans)
        terms = "<p>Every plan includes receiving, picking, packing, returns and support on working days.</p>"
        return _page("Quillon pricing", f"<ul>{rows}</ul>{terms}<p>Last updated {clock.now():%Y-%m-%d}</p>")


def _masthead(outlet: str) -> str:
    return outlet.replace("-", " ").title()


def _page(title: str, body: str, language: str = "en", head: str = "") -> Reply:
    return "text/html", (
        f'<!doctype html><html lang="{language}"><head><title>{escape(title)}</title>{head}</head>'
        f'<body dir="auto"><main><article><h1>{escape(title)}</h1>{body}</article></main>'
        "<footer>An invented page of Vedette's demo.</footer></body></html>"
    )


def _json(value: Any) -> Reply:
    return "application/json", json.dumps(value)


class _Handler(BaseHTTPRequestHandler):
    server: FictionalWeb

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if not (reply := self.server.reply(url.path, dict(parse_qsl(url.query)))):
            return self.send_error(404)
        body = reply[1].encode()
        self.send_response(200)
        self.send_header("Content-Type", f"{reply[0]}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        return None

    def log_message(self, format: str, *args: Any) -> None:
        pass
