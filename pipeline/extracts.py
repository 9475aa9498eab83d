"""The few lines that stand for an item's text."""

import re
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from pipeline.languages import base
from pipeline.store import summaries

if TYPE_CHECKING:
    from models.summaries import Article, Summariser

LENGTH = 260
SENTENCES_READ, FEWEST_TERMS = 30, 4
WRAPPED_AT = 80  # in a text with no longer line, a line break ends no sentence
SENTENCE_END = re.compile(r"(?<=\w{3})[.!?؟।][\"”’»]?(?= )|[。！？]」?")
FINISHED = re.compile(r"[.!?؟।。！？][\"'”’“»)」』）]*$")
WIDE = re.compile(r"[\u2e80-\u9fff\uac00-\ud7af]")


def load_summarisers(connection: Connection, languages: set[str | None]) -> dict[str, "Summariser"]:
    """For those of the languages in which something has beaten the lead."""
    if not (weights := summaries.weights(connection, {base(language) for language in languages})):
        return {}
    from models.summaries import Summariser

    return {language: Summariser(**values) for language, values in weights.items()}


def extract(title: str, text: str, language: str | None, summarisers: dict[str, "Summariser"]) -> str:
    """The best one or two sentences, or else the lead. Two sentences that fit need no summary."""
    if summariser := summarisers.get(base(language)):
        written, article = read_article(title, text, language)
        if len(written) > 2 or (len(written) == 2 and _width(text) > LENGTH):
            (choice,) = summariser.choose([article])
            gap = " " if choice[-1] - choice[0] == 1 else " … "
            return gap.join(written[number] for number in choice)
    return lead(title, text)


def lead(title: str, text: str) -> str:
    """The opening sentences, without a repeat of the headline."""
    return shorten(_body(title, text), LENGTH)


def read_article(title: str, text: str, language: str | None) -> tuple[list[str], "Article"]:
    """The sentences that could stand in an extract, as they would be shown and as terms.

    Bylines, subheadings and repeats of the headline or of each other could not.
    """
    from models.summaries import Article
    from pipeline.text import sentences, terms

    body = _body(title, text)
    if all(_width(line) <= WRAPPED_AT for line in body.splitlines()):
        body = re.sub(r"(?<=\S) *\n(?=\S)", " ", body)
    finished = filter(FINISHED.search, sentences(body, language))
    written = dict.fromkeys(shorten(sentence, LENGTH) for sentence in list(finished)[:SENTENCES_READ])
    headline, read = terms(title, language), ((sentence, terms(sentence, language)) for sentence in written)
    usable = {sentence: found for sentence, found in read if len(found) >= FEWEST_TERMS and found != headline}
    return list(usable), Article(list(usable.values()), [(_width(sentence) + 2) / LENGTH for sentence in usable])


def _body(title: str, text: str) -> str:
    first, _, rest = text.strip().partition("\n")
    return rest if first.strip(" .") == title.strip(" .") else text


def _width(text: str) -> int:
    return len(text) + len(WIDE.findall(text))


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
