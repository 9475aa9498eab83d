"""An Adaptive Card for a Teams workflow."""

from collections.abc import Iterable
from typing import Any

from pipeline.chat.lines import Paragraph, Span, defused

LIMIT_BYTES = 25_000  # a card above about 28 KB vanishes without an error


def message(subject: str, paragraphs: Iterable[Paragraph]) -> dict[str, Any]:
    body = [
        {"type": "RichTextBlock", "spacing": "None" if number else "Medium", "inlines": list(map(_run, line))}
        for paragraph in paragraphs
        for number, line in enumerate(paragraph)
    ]
    card = {"type": "AdaptiveCard", "version": "1.4", "msteams": {"width": "Full"}, "body": body}
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
    return {"type": "message", "summary": _plain(subject), "attachments": [attachment]}


def _plain(text: str) -> str:
    return defused(text).replace("<", "<\u2060")  # <at> marks a mention


def _run(span: Span) -> dict[str, Any]:
    """Unlike a TextBlock, a TextRun is never read as Markdown."""
    run: dict[str, Any] = {"type": "TextRun", "text": _plain(span.text)}
    if span.bold:
        run["weight"] = "Bolder"
    if span.url:
        run["selectAction"] = {"type": "Action.OpenUrl", "url": span.url}
    return run
