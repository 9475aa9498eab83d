"""The web pages: in process, as the real server, and in a browser."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from pipeline.desk import access
from pipeline.home import Home
from tests.support.homes import require
from tests.support.servers import free_port, wait_until
from vedette.web.app import create_app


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
def serving(home: Home):
    """Runs `vedette serve`, on base_url's port if there is one, and yields its address."""
    port = home.settings.web.port if home.settings.web.base_url else free_port()
    process = home.start("serve", "--port", port, stdout=subprocess.DEVNULL)

    def answers():
        assert process.poll() is None, "the server has stopped"
        try:
            return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success
        except httpx.TransportError:
            return False

    try:
        wait_until(answers)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait()


@contextmanager
def browser(**options):
    """A Chromium page. A script's error, or a breach of the content security policy, fails the test."""
    from playwright.sync_api import sync_playwright

    program, errors = require(shutil.which("chromium"), "Chromium"), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(**options)
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        yield page
    assert not errors
