import json

import pytest

from pipeline.digest import digest
from tests.support.digests import (
    BASE_URL,
    on_day,
    publish,
)

both = pytest.mark.parametrize("kind", ["slack", "teams"])


def chatting(home, site, kind, reply="ok", **settings):
    site.pages["/secret-hook"] = reply
    home.configure(chats=[{"name": "sales", "type": kind, "url": f"{site.url}/secret-hook"} | settings])
    return home


@both
def test_a_chat_gets_the_digest_once_a_day_and_nobody_is_pinged(desk, site, kind):
    publish(chatting(desk, site, kind), "Norvane <!channel> @here <@U1> <at>Ana</at> buys")
    assert (digest(desk).counts["sent"], digest(desk).counts["sent"]) == (2, 0)
    (request,) = site.requests
    posted = json.dumps(json.loads(request.body))
    assert "buys" in posted and f"{BASE_URL}/stories/1" in posted
    assert not any(mark in posted for mark in ("<!channel>", "@here", "<@U1>", "<at>", f"{BASE_URL}/d/"))
    with on_day(1):
        digest(desk)
    assert b"quiet day" in site.requests[1].body


@both
def test_a_long_digest_keeps_within_the_services_limits(desk, site, kind):
    row = {"text": "倉庫&" * 200, "language": "ja"}
    publish(
        desk,
        *(
            row | {"title": f"Norvane {n} {'&_' * 100}", "url": f"https://news.example/{n}{'&a' * 400}"}
            for n in range(50)
        ),
    )
    digest(chatting(desk, site, kind, length=50))
    (request,) = site.requests
    assert len(request.body) < 28_000 and b"held back" in request.body and b"news.example" in request.body
    blocks = json.loads(request.body).get("blocks", [])
    assert len(blocks) <= 50 and all(len(block["text"]["text"]) <= 3000 for block in blocks)


def test_a_refusal_is_reported_without_the_address_and_tried_on_the_next_run(desk, site):
    (problem,) = digest(chatting(desk, site, "slack", (404, {}, "no_service"))).problems
    assert "no_service" in problem and "secret-hook" not in problem
    replies = iter([(429, {"Retry-After": "0"}, ""), "ok"])
    site.pages["/secret-hook"] = lambda _: next(replies)
    assert digest(desk).counts["sent"] == 1 and len(site.requests) == 3


def test_a_post_with_an_unknown_outcome_is_not_repeated(desk, site):
    chatting(desk, site, "teams", (504, {}, ""))
    assert digest(desk).counts["unknown"] == digest(desk).counts["unknown"] == len(site.requests) == 1


def test_the_address_can_come_from_the_environment(desk, site, monkeypatch):
    chatting(desk, site, "teams", (202, {}, ""), url="", url_variable="SALES_HOOK")
    assert "SALES_HOOK is not set" in digest(desk).problems[0]
    monkeypatch.setenv("SALES_HOOK", f"{site.url}/secret-hook")
    assert digest(desk).counts["sent"] == 1
