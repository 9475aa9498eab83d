import json
import threading

import pytest

from pipeline.digest import digest
from pipeline.stories import load_stories
from pipeline.translate import translated
from tests.support.digests import (
    ANA,
    BEN,
    html_of,
    mailing,
    publish,
    text_of,
)

GERMAN = {"title": "Norvane kauft eine Werft", "text": "Der Preis ist geheim.", "language": "de"}


def english(texts):
    return [f"<English> {text}" for text in texts]


def libretranslate(request):
    body = json.loads(request.body)
    assert (body["source"], body["target"], body["api_key"]) == ("de", "en", "hush")
    return json.dumps({"translatedText": english(body["q"])})


def deepl(request):
    body = json.loads(request.body)
    assert (request.headers["Authorization"], body["target_lang"]) == ("DeepL-Auth-Key hush", "EN-US")
    return json.dumps({"translations": [{"text": text} for text in english(body["text"])]})


def openai(request):
    body = json.loads(request.body)
    assert (request.headers["Authorization"], body["model"]) == ("Bearer hush", "small")
    answer = json.dumps(english(json.loads(body["messages"][-1]["content"])))
    return json.dumps({"choices": [{"message": {"content": f"```json\n{answer}\n```"}}]})


def translating(home, site, service="libretranslate", **settings):
    home.configure(translation={"service": service, "url": site.url, "key": "hush", "model": "small"} | settings)


@pytest.mark.parametrize(
    ("service", "path"), [(libretranslate, "/translate"), (deepl, "/v2/translate"), (openai, "/chat/completions")]
)
def test_only_what_is_shown_is_translated_once(desk, mailbox, site, service, path):
    site.pages[path] = service
    translating(mailing(desk, mailbox, ANA, BEN, digest={"length": 2, "random_places": 0}), site, service.__name__)
    shown, _, hidden = publish(desk, GERMAN, "Quillon hires", GERMAN | {"title": "Norvane feiert", "score": 0.1})
    digest(desk)
    for mail in mailbox.messages:
        assert f"&lt;English&gt; {GERMAN['text']}" in html_of(mail)
        assert f"<English> {GERMAN['title']}\r\n  Original: {GERMAN['title']}" in text_of(mail)
    stories = translated(desk, load_stories(desk, [shown, hidden], ["en"]), ["en"], fetch=False)
    assert [story.translated_title for story in stories] == [f"<English> {GERMAN['title']}", None]
    (request,) = site.requests
    assert b"feiert" not in request.body and b"Quillon" not in request.body


@pytest.mark.parametrize("reply", [(500, {}, "hush"), "<html>", "[]", '{"translatedText": ["one"]}', None])
def test_a_failing_translator_holds_up_no_digest(desk, mailbox, site, reply):
    over = threading.Event()
    site.pages["/translate"] = reply or (lambda _: str(over.wait(60)))
    translating(mailing(desk, mailbox, ANA, BEN), site, timeout_seconds=60 if reply else 1)
    publish(desk, GERMAN)
    run = digest(desk)
    over.set()
    assert run.counts["sent"] == 2 and not run.problems and len(site.requests) <= 1
    assert "German" in run.notes[0] and "hush" not in run.notes[0]
    assert GERMAN["title"] in html_of(mailbox.messages[0])


def test_with_no_translator_a_foreign_story_shows_the_interest_that_it_matched(desk, mailbox):
    interest = "A competitor buys another company"
    desk.configure(interests=[interest, "A competitor changes its prices"], model={"meaning": True})
    others = ("Quillon opens an office in Porto", "Quillon sponsors a choir", "Norvane recalls batteries")
    publish(desk, {"title": "Norvane übernimmt einen Rivalen und kauft das Unternehmen", "language": "de"}, *others)
    digest(desk)
    assert text_of(mailbox.messages[0]).count("Closest to your interest") == 1
    assert f"Closest to your interest: {interest}" in text_of(mailbox.messages[0])
