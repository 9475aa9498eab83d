import re
from datetime import timedelta
from urllib.parse import urljoin, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline import clock
from pipeline.desk import access
from pipeline.errors import UsageError
from tests.support.web import signed_in, stranger, with_token
from vedette.web.app import PRIVATE_PAGES
from vedette.web.destinations import on_this_site

ANA = "ana@example.com"


@pytest.fixture
def team(make_home, mailbox):
    web = {"base_url": "https://vedette.example.com/"}
    return make_home(email=mailbox.settings, recipients=[{"email": ANA}], web=web)


def is_in(client):
    return client.get("/sources", follow_redirects=False).status_code == 200


def test_every_private_route_turns_a_stranger_away(make_home):
    client = stranger(make_home())
    routes = [route for module in PRIVATE_PAGES for route in module.router.routes]
    assert len(routes) > 10
    for route in routes:
        reply = client.request(min(route.methods), re.sub(r"{.*?}", "1", route.path), follow_redirects=False)
        assert (reply.status_code, reply.headers["Location"][:6]) == (303, "/login"), route.path
    assert client.get("/healthz").json() == {"status": "ok"}
    assert "vedette login" in client.get("/").text


def test_a_mailed_link_survives_a_scanner_and_works_once(team, mailbox):
    client = stranger(team)
    client.post("/login", data={"email": " Ana@Example.com", "next": "/sources"}, headers={"Host": "other.example"})
    link = re.search(r"https://\S+", mailbox.messages[0].get_body(("plain",)).get_content())[0]
    assert link.startswith("https://vedette.example.com/login/")
    for method in ("GET", "HEAD", "GET"):
        reply = stranger(team).request(method, link)
        assert reply.status_code == 200 and "Set-Cookie" not in reply.headers
    reply = client.post(link)
    assert (reply.status_code, reply.url.path) == (200, "/sources")
    assert {"httponly", "secure", "samesite=lax"} <= set(reply.history[0].headers["Set-Cookie"].lower().split("; "))
    assert stranger(team).post(link).status_code == 410


def test_sign_in_mail_is_limited_and_tells_nobody_who_is_a_recipient(team, mailbox):
    client = stranger(team)
    replies = {client.post("/login", data={"email": ANA}).text for _ in range(8)}
    assert replies == {client.post("/login", data={"email": "zed@example.com"}).text.replace("zed@", "ana@")}
    assert len(mailbox.messages) == access.MAILS_PER_LINK_LIFE
    with clock.set_to(clock.now() + timedelta(minutes=61)):
        client.post("/login", data={"email": ANA})
    assert len(mailbox.messages) == access.MAILS_PER_LINK_LIFE + 1


def test_links_and_sessions_expire(home):
    link, client = access.sign_in_link(home, "local"), signed_in(home)
    with clock.set_to(clock.now() + timedelta(hours=2)):
        assert stranger(home).post(link).status_code == 410
        assert is_in(client)
    with clock.set_to(clock.now() + timedelta(days=91)):
        assert not is_in(client)


def test_signing_out_ends_the_session_on_the_server(home):
    client = signed_in(home)
    cookies = dict(client.cookies)
    client.post("/logout")
    client.cookies.update(cookies)
    assert not is_in(client)


def test_a_removed_recipient_loses_access_at_once_and_for_good(team):
    client, script = signed_in(team, ANA), with_token(team, ANA)
    file = team.path / "vedette.toml"
    before = file.read_text()
    for settings in (before.replace(ANA, "bo@example.com"), before):
        file.write_text(settings)
        assert not is_in(client)
        assert script.get("/api/labels").status_code == 401


def test_broken_settings_close_the_pages_until_they_are_fixed(team):
    client, file = signed_in(team, ANA), team.path / "vedette.toml"
    before = file.read_text()
    file.write_text("colour = 1\n" + before)
    for path in ("/sources", "/healthz"):
        reply = client.get(path)
        assert reply.status_code == 503 and "colour" not in reply.text
    file.write_text(before)
    assert is_in(client)


def test_a_post_needs_the_token_and_this_site(team):
    client = signed_in(team)
    for headers in ({"X-CSRF-Token": "wrong"}, {"Origin": "https://other.example"}, {"Sec-Fetch-Site": "cross-site"}):
        assert client.post("/logout", headers=headers).status_code == 403
    token = client.headers.pop("X-CSRF-Token")
    assert client.post("/logout").status_code == 403
    assert is_in(client)
    client.post("/logout", data={"csrf": token}, headers={"Origin": "https://vedette.example.com"})
    assert not is_in(client)


def test_one_kind_of_pass_is_not_another(team):
    client = stranger(team)
    client.cookies["vedette_session"] = access.create_token(team, "crm", ANA, read_only=True)
    assert not is_in(client)
    session = signed_in(team).cookies["vedette_session"]
    assert client.get("/api/labels", headers={"Authorization": f"Bearer {session}"}).status_code == 401


def test_pages_carry_a_content_security_policy(make_home):
    headers = stranger(make_home()).get("/nowhere").headers
    assert "script-src 'self';" in headers["Content-Security-Policy"]
    assert (headers["Referrer-Policy"], headers["Cache-Control"]) == ("same-origin", "no-store")


@given(st.text("/\\\t\n .:@ab%?#"))
def test_sign_in_never_leads_to_another_site(destination):
    as_a_browser_reads_it = re.sub(r"[\t\n]", "", on_this_site(destination)).replace("\\", "/")
    assert urlsplit(urljoin("https://here.example/login", as_a_browser_reads_it)).netloc == "here.example"


def test_the_commands_print_links_and_tokens(team):
    assert team.run("login", ANA).stdout.startswith("https://vedette.example.com/login/")
    assert "not a recipient" in team.run("login", "zed@example.com", status=2).stderr
    token = team.run("token", "create", "crm").stdout.strip()
    client = stranger(team)
    client.headers["Authorization"] = f"Bearer {token}"
    assert client.get("/api/labels").status_code == 200
    assert "crm" in (listed := team.run("token", "list").stdout) and token not in listed
    team.run("token", "revoke", "crm")
    assert client.get("/api/labels").status_code == 401


@pytest.mark.parametrize("address", ["vedette.example.com", "https://example.com/vedette", "http://host:port"])
def test_a_base_url_that_would_break_links_is_refused(make_home, address):
    with pytest.raises(UsageError, match="base_url"):
        make_home(web={"base_url": address})
