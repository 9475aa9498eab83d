"""Real HTTP and SMTP servers on loopback."""

import email
import email.policy
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

from aiosmtpd.controller import Controller


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.05)
    return result


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes
    at: float


class Site:
    """`pages[path]` is a body, a (status, headers, body), or a function from the request to either."""

    def __init__(self, host="127.0.0.1"):
        self.pages, self.requests = {}, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
                query = dict(parse_qsl(url.query))
                request = Request(self.command, url.path, query, self.headers, body, time.monotonic())
                site.requests.append(request)
                page = site.pages.get(url.path, (404, {}, b""))
                page = page(request) if callable(page) else page
                status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
                body = body.encode() if isinstance(body, str) else body
                with suppress(ConnectionError):
                    self.send_response(status)
                    for name, value in {"Content-Length": str(len(body)), **headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

        self.server = Server((host, 0), Handler)
        self.url = f"http://{host}:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def paths(self):
        return [request.path for request in self.requests]

    def feed(self, name, page, **options):
        """Serves a feed, and returns its [[sources]] entry."""
        self.pages[f"/{name}"] = page
        return {"name": name, "type": "feed", "url": f"{self.url}/{name}", "full_text": False} | options

    def close(self):
        self.server.shutdown()
        self.server.server_close()


def rss(*entries):
    fields = ("".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in entry.items()) for entry in entries)
    items = "".join(f"<item>{entry}</item>" for entry in fields)
    return (
        f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>News</title>{items}</channel></rss>'
    )


class Mailbox:
    """An SMTP server that keeps what it receives, and turns away the addresses in `refused`."""

    def __init__(self, **options):
        self.messages, self.refused = [], set()
        self.server = Controller(self, hostname="127.0.0.1", port=free_port(), ready_timeout=30, **options)
        self.server.start()
        self.settings = {"host": "127.0.0.1", "port": self.server.port, "security": "none", "sender": "v@example.com"}

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "451 try again later"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def close(self):
        self.server.stop()
