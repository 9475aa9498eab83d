"""Reads digests as their readers do, and votes by their links."""

import re
from typing import NamedTuple

import httpx

from tests.support.digests import text_of

ENTRY = re.compile(r"^(Update: )?\S.*\n  .*\n  (http\S+)\n((?:  .*\n)*?)  Relevant: (\S+)/d/(\S+)\?story=(\d+)", re.M)


class Mailed(NamedTuple):
    url: str
    is_update: bool
    is_top: bool
    ballot_box: str


def stories_in(message):
    text = text_of(message).replace("\r\n", "\n")
    top = re.search(r"^TOP STORIES\n.*?\n\n\n", text, re.M | re.S)
    found = [
        Mailed(
            url=entry[2].partition("?")[0],
            is_update=bool(entry[1]),
            is_top=bool(top and top.start() < entry.start() < top.end()),
            ballot_box=f"{entry[4]}/d/{entry[5]}/stories/{entry[6]}/vote",
        )
        for entry in ENTRY.finditer(text)
    ]
    assert len(found) == text.count("\n  Relevant: "), text
    return found


def vote(client, story, relevant):
    """Whether the server said that it took the vote."""
    try:
        reply = client.post(story.ballot_box, data={"choice": "relevant" if relevant else "not_relevant"})
    except httpx.TransportError:
        return False
    assert reply.status_code in (303, 503), reply.text
    return reply.status_code == 303


def is_up(client, address):
    try:
        return client.get(f"{address}/static/base.css").is_success
    except httpx.TransportError:
        return False
