"""The few lines that stand for an item's text."""

import re

from pipeline.home import Home

LENGTH = 260
SENTENCE_END = re.compile(r"(?<=\w{3})[.!?؟।][\"”’»]?(?= )|[。！？]」?")
WIDE = re.compile(r"[\u2e80-\u9fff\uac00-\ud7af]")


def extract(home: Home, title: str, text: str, language: str | None) -> str:
    """The opening sentences, without a repeat of the headline."""
    first, _, rest = text.strip().partition("\n")
    return shorten(rest if first.strip(" .") == title.strip(" .") else text, LENGTH)


def shorten(text: str, width: int) -> str:
    """One line, cut after a sentence where it can be, else after a word. Wide characters count twice."""
    text = " ".join(text.split())
    length = width * width // (width + len(WIDE.findall(text[:width])))
    if len(text) <= length:
        return text
    ends = [end.end() for end in SENTENCE_END.finditer(text[: length + 1]) if end.end() <= length]
    if ends and ends[-1] > length / 2:
        return text[: ends[-1]]
    space = text.rfind(" ", length // 2, length)
    return text[: space if space > 0 else length - 1].rstrip(" ,;:、，") + "…"
