"""Slack's blocks."""

from collections.abc import Iterable
from html import escape
from typing import Any

from pipeline.chat.lines import Paragraph, Span, defused

LIMIT_BYTES = 12_000  # which also keeps a message far below 50 blocks
SECTION_CHARACTERS = 3000
# Slack has no escape for its marks of style, but ignores one that touches an invisible joiner.
INERT_MARKS = {ord(mark): f"\u2060{mark}\u2060" for mark in "*_~`"}


def message(subject: str, paragraphs: Iterable[Paragraph]) -> dict[str, Any]:
    sections = [""]
    for paragraph in paragraphs:
        for number, line in enumerate(paragraph):
            for position, span in enumerate(line):
                piece = ("" if position else "\n" if number else "\n\n") + _marked_up(span)
                if len(sections[-1]) + len(piece) > SECTION_CHARACTERS:
                    sections.append("")
                sections[-1] += piece
    texts = ({"type": "mrkdwn", "text": text.strip(), "verbatim": True} for text in sections if text.strip())
    blocks = [{"type": "section", "text": text} for text in texts]
    return {"text": _plain(subject), "blocks": blocks, "unfurl_links": False, "unfurl_media": False}


def _plain(text: str) -> str:
    return escape(defused(text), quote=False).translate(INERT_MARKS)


def _marked_up(span: Span) -> str:
    text = _plain(span.text)
    marked = f"<{escape(span.url, quote=False)}|{text}>" if span.url else text
    if len(marked) > SECTION_CHARACTERS - 10:
        marked = text[: SECTION_CHARACTERS - 10]
    return f"*{marked}*" if span.bold else marked
