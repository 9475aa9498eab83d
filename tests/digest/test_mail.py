import json
import ssl
from base64 import b64decode
from contextlib import ExitStack, closing
from urllib.parse import parse_qsl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from bs4 import BeautifulSoup
from hypothesis import example, given
from hypothesis import strategies as st

from pipeline.digest import digest
from pipeline.digest.warnings import base_url_warning
from pipeline.errors import VedetteError
from pipeline.mail import check_mail, send_text
from pipeline.signing import verify
from tests.support.digests import (
    ANA,
    BASE_URL,
    html_of,
    links_of,
    mailing,
    on_day,
    publish,
    sent,
    text_of,
)
from tests.support.servers import Mailbox

PASSWORDS = ("s3cret", "pässwört")


class Guarded(Mailbox):
    """Also keeps the bytes as they arrived, and knows XOAUTH2."""

    raw = b""

    async def handle_DATA(self, server, session, envelope):
        self.raw = envelope.content
        return await super().handle_DATA(server, session, envelope)

    async def auth_XOAUTH2(self, server, words):
        if b64decode(words[1]) == b"user=v@example.com\1auth=Bearer good-token\1\1":
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')
        return AuthResult(success=False, handled=False)


def authenticator(server, session, envelope, mechanism, login):
    return AuthResult(success=login.login == b"v@example.com" and login.password.decode() in PASSWORDS, handled=False)


@pytest.fixture
def secured(tmp_path):
    """Starts a server with TLS and a login."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with ExitStack() as servers:

        def start(security="starttls"):
            starttls = {"tls_context": context, "auth_required": True}
            options = {"ssl_context": context, "auth_require_tls": False} if security == "tls" else starttls
            server = servers.enter_context(closing(Guarded(authenticator=authenticator, **options)))
            server.settings |= {"security": security, "ca_file": str(tmp_path / "ca.pem"), "password": PASSWORDS[0]}
            return server

        yield start


@pytest.mark.parametrize(("security", "password"), list(zip(["starttls", "tls"], PASSWORDS, strict=True)))
def test_mail_goes_over_verified_tls_with_a_login(make_home, secured, monkeypatch, security, password):
    server = secured(security)
    monkeypatch.setenv("VEDETTE_EMAIL__PASSWORD", password)
    send_text(make_home(email=server.settings), ANA, "Grüße", "Hallo")
    assert server.messages[0]["Subject"] == "Grüße"
    del server.settings["ca_file"]
    with pytest.raises(VedetteError, match="not trusted"):
        check_mail(make_home(email=server.settings))


def test_a_wrong_password_is_named_but_not_shown(make_home, secured):
    with pytest.raises(VedetteError, match="login was refused") as raised:
        check_mail(make_home(email=secured().settings | {"password": "hunter2"}))
    assert "hunter2" not in str(raised.value)


def test_a_server_without_starttls_gets_nothing(make_home, mailbox):
    with pytest.raises(VedetteError, match="STARTTLS"):
        send_text(make_home(email=mailbox.settings | {"security": "starttls"}), ANA, "Hello", "Hello")
    assert mailbox.messages == []


@pytest.mark.parametrize(
    ("provider", "grant"),
    [
        ("microsoft", {"grant_type": "client_credentials", "scope": "https://outlook.office365.com/.default"}),
        ("google", {"grant_type": "refresh_token", "refresh_token": "refresh"}),
    ],
)
def test_oauth(make_home, secured, site, provider, grant):
    server, client = secured(), {"client_id": "app", "client_secret": "hush"}
    oauth = client | {"provider": provider, "refresh_token": "refresh", "token_url": f"{site.url}/token"}
    home = make_home(email=server.settings | {"oauth": oauth, "password": ""})
    site.pages["/token"] = json.dumps({"access_token": "good-token"})
    send_text(home, ANA, "Hello", "Hello")
    assert len(server.messages) == 1 and dict(parse_qsl(site.requests[0].body.decode())) == client | grant
    for reply, cause in [
        (json.dumps({"access_token": "stale"}), "login was refused"),
        ((401, {}, json.dumps({"error": "invalid_client", "error_description": "hush"})), "invalid_client"),
        ("<html>", "no OAuth token"),
    ]:
        site.pages["/token"] = reply
        with pytest.raises(VedetteError, match=cause) as raised:
            check_mail(home)
        assert "hush" not in str(raised.value)


def test_one_click_unsubscribe_keeps_its_link_whole(desk, secured):
    server, address = secured(), "someone.with.a.very.long.name@competitive-intelligence.example.com"
    digest(mailing(desk, server, address))
    (link,) = (link for link in links_of(server.messages[0]) if "/unsubscribe/" in link)
    assert f"List-Unsubscribe: <{link}>\r\nList-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n".encode() in server.raw
    assert verify(desk, "unsubscribe", link.rpartition("/")[2]) == address


def test_scraped_text_stays_text(desk, mailbox):
    title = "Norvane <u>x</u>\r\nBcc: eve@example.com =?utf-8?q?a=0Ab?= {{ 7*7 }}"
    row = {"title": title, "text": "<script>x</script>", "publisher": "<img src=x>", "url": "javascript:alert(1)"}
    publish(desk, row, {"title": "Quillon", "url": 'https://news.example/" onclick="x', "score": 0.5})
    digest(desk)
    (mail,) = mailbox.messages
    assert not BeautifulSoup(html_of(mail), "lxml").select("u, script, img, [onclick]")
    assert all(link.startswith("https://") for link in links_of(mail))
    assert mail["Bcc"] is None and "{{ 7*7 }}" in mail["Subject"] and "\n" not in mail["Subject"]


def test_any_subject_and_text_arrive(desk, mailbox):
    @given(st.text(), st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])))
    @example("Vedette, 2 Mar: Norvane buys gripper maker Halden Mechatronik for €140 million (+4 more)", "")
    def check(subject, text):
        send_text(desk, ANA, subject, text)
        assert mailbox.messages[-1]["Subject"] == " ".join(subject.split())
        assert text_of(mailbox.messages[-1]).removesuffix("\r\n") == text

    check()


def test_the_longest_digest_stays_under_100_kb_and_loses_no_story(desk, secured):
    server = secured()
    mailing(desk, server, digest={"length": 50})
    row = {"text": "倉庫向けの新型ロボットを発表した" * 60, "language": "ja"}
    rows = [
        row | {"title": f"Norvane {n} " + "買収" * 60, "url": f"https://news.example/{n}/{'a' * 700}"}
        for n in range(50)
    ]
    publish(desk, *rows)
    seen = []
    for day in range(5):
        with on_day(day):
            seen += sent(desk, server).get("Top stories", [])
        assert len(server.raw) < 100_000 and server.raw.isascii() and max(map(len, server.raw.splitlines())) <= 998
    assert sorted(seen) == sorted(row["title"] for row in rows)


def test_the_markup_is_what_outlook_and_gmail_keep(desk, mailbox):
    publish(desk, {"title": "Norvane تستحوذ على شركة", "language": "ar"})
    digest(desk)
    page = BeautifulSoup(html_of(mailbox.messages[0]), "lxml")
    assert not page.select("style, link, script, form, img, [class], [style*=flex], [style*=grid], [style*='var(']")
    assert page.select_one("p[lang=ar]")["dir"] == "rtl"


@pytest.mark.parametrize(
    ("host", "port", "base_url", "warned"),
    [
        ("smtp.example.com", 587, None, True),
        ("smtp.example.com", 587, "http://localhost:8000", True),
        ("smtp.example.com", 587, "http://[::1]:8000", True),
        ("smtp.example.com", 587, BASE_URL, False),
        ("localhost", 25, None, True),
        ("127.0.0.1", 1025, None, False),
    ],
)
def test_links_that_will_not_open_are_named(make_home, host, port, base_url, warned):
    email = {"host": host, "port": port, "sender": "v@example.com"}
    home = make_home(email=email, web={"base_url": base_url} if base_url else {})
    assert bool(base_url_warning(home.settings)) == warned
