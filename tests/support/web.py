"""The web pages: in process, as the real server, and in a browser."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from pipeline.desk import access
from tests.support.homes import require
from tests.support.servers import free_port, wait_until
from vedette.web.app import create_app

PATIENCE = 180  # seconds


def stranger(home):
    return TestClient(create_app(home))


def sign_in(client, home, user="local"):
    """The client's later posts carry the CSRF token."""
    client.post(urlsplit(access.sign_in_link(home, user)).path, follow_redirects=False)
    client.headers["X-CSRF-Token"] = re.search(r'name="csrf" value="(\w+)"', client.get("/missed").text)[1]
    return client


def signed_in(home, user="local"):
    return sign_in(stranger(home), home, user)


def with_token(home, user="local", **options):
    client = stranger(home)
    client.headers["Authorization"] = f"Bearer {access.create_token(home, f'{user} {options}', user, **options)}"
    return client


def soup(reply):
    assert reply.status_code == 200, reply.text
    return BeautifulSoup(reply.text, "lxml")


def headlines(reply):
    return [each.get_text(strip=True) for each in soup(reply).select(".headline")]


@contextmanager
def running(home, *words, **options):
    """The command as a child process, which never outlives the block."""
    with home.start(*words, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(home):
    """Runs `vedette serve`, on base_url's port if there is one, and yields its address."""
    port = home.settings.web.port if home.settings.web.base_url else free_port()

    def answers():
        assert process.poll() is None, "the server has stopped"
        try:
            return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success
        except httpx.TransportError:
            return False

    with running(home, "serve", "--port", port, stdout=subprocess.DEVNULL) as process:
        wait_until(answers, PATIENCE)
        yield f"http://127.0.0.1:{port}"


@contextmanager
def browser(**options):
    """A Chromium page. A script's error, or a breach of the content security policy, fails the test."""
    from playwright.sync_api import expect, sync_playwright

    program, errors = require(shutil.which("chromium"), "Chromium"), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(**options)
        page.set_default_timeout(1000 * PATIENCE)
        expect.set_options(timeout=1000 * PATIENCE)
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        yield page
    assert not errors


@contextmanager
def browsing(home, user="local", **options):
    """A Chromium page on Today, signed in to the real server. It takes addresses such as /leads."""
    with serving(home) as address, browser(base_url=address, **options) as page:
        page.goto(access.sign_in_link(home, user, address))
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(f"{address}/")
        yield page


def translator(site):
    """Serves one that puts EN before each text, and returns its settings."""
    site.pages["/translate"] = lambda request: json.dumps(
        {"translatedText": [f"EN {text}" for text in json.loads(request.body)["q"]]}
    )
    return {"service": "libretranslate", "url": site.url}
