"""GDELT's DOC 2.0 search of the world's news sites."""

import re
import unicodedata
from dataclasses import replace
from datetime import UTC, timedelta
from typing import Any, ClassVar

from scrapers.dates import parse_date
from scrapers.errors import Failure
from scrapers.messages import Entry
from scrapers.queries import Answer, Query, phrase
from scrapers.search import BaseUrl, Search
from scrapers.visit import Visit

CAP = 250
SHORTEST_WORD, SHORTEST_PHRASE = 3, 5
BAD_NAME = re.compile(r"[^<{]*(too short|too long|too common|illegal character)[^<]*", re.I)
LANGUAGES = {
    "af": "afrikaans", "ar": "arabic", "az": "azerbaijani", "bg": "bulgarian", "bn": "bengali", "bo": "tibetan",
    "bs": "bosnian", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "es": "spanish", "et": "estonian", "fa": "persian", "fi": "finnish", "fr": "french", "gl": "galician",
    "gu": "gujarati", "he": "hebrew", "hi": "hindi", "hr": "croatian", "hu": "hungarian", "hy": "armenian",
    "id": "indonesian", "is": "icelandic", "it": "italian", "ja": "japanese", "ka": "georgian", "kk": "kazakh",
    "kn": "kannada", "ko": "korean", "lt": "lithuanian", "lv": "latvian", "mk": "macedonian", "ml": "malayalam",
    "mn": "mongolian", "mr": "marathi", "ms": "malay", "nb": "norwegian", "ne": "nepali", "nl": "dutch",
    "nn": "norwegian", "no": "norwegian", "pa": "punjabi", "pl": "polish", "pt": "portuguese", "ro": "romanian",
    "ru": "russian", "si": "sinhalese", "sk": "slovak", "sl": "slovenian", "so": "somali", "sq": "albanian",
    "sr": "serbian", "sv": "swedish", "sw": "swahili", "ta": "tamil", "te": "telugu", "th": "thai", "tr": "turkish",
    "uk": "ukrainian", "ur": "urdu", "vi": "vietnamese", "zh": "chinese",
}  # fmt: skip
CODES = {name: code for code, name in LANGUAGES.items()}
TOKEN_GAPS = re.compile(
    r"(?<=\d) (?=\. \d)|(?<=\d \.) (?=\d)| (?=[,.:;?!%)，：？！）」、。])|(?<=[(，：？！（「、。]) "
)


class Gdelt(Search):
    base_url: BaseUrl = "https://api.gdeltproject.org"
    spacing_seconds: float = 5
    max_requests: int = 400  # about 40 minutes

    joins: ClassVar = "competitors"
    longest_query: ClassVar = 175  # 200 with the language. Its limit is not documented, and 233 is reported to fail
    credit: ClassVar = "News search by the GDELT Project, https://www.gdeltproject.org/"
    advice: ClassVar = {429: "GDELT throttles some addresses however slowly they ask; the next run catches up"}

    def market(self, language: str) -> str | None:
        return LANGUAGES.get(language.partition("-")[0])

    def spellings(self, name: str) -> list[str]:
        """It searches English translations, so only Latin letters match. One short name would void a whole query."""
        if not all("LATIN" in unicodedata.name(letter, "") for letter in name if letter.isalpha()):
            return []
        bare = "".join(letter for letter in unicodedata.normalize("NFD", name) if not unicodedata.combining(letter))
        words = [word for word in [bare] if word.isalnum() and len(word) >= SHORTEST_WORD and word != "AND"]
        phrases = (phrase(spelling) for spelling in dict.fromkeys([name, bare]) if spelling not in words)
        return words + [quoted for quoted in phrases if len(quoted.strip('"')) >= SHORTEST_PHRASE]

    async def ask(self, visit: Visit, query: Query) -> Answer:
        params = {
            "query": f"{query.grouped} sourcelang:{query.market}",
            "mode": "artlist",
            "format": "json",
            "maxrecords": CAP,
            "sort": "datedesc",
            "startdatetime": f"{query.since.astimezone(UTC):%Y%m%d%H%M%S}",
            "enddatetime": f"{query.until.astimezone(UTC):%Y%m%d%H%M%S}",
        }
        response = await visit.get(f"{self.base_url}/api/v2/doc/doc", params)
        if refusal := BAD_NAME.fullmatch(response.body[:300].decode(errors="replace").strip()):
            return Answer(rest=query.halves(), fault=f"{self.host} said “{refusal[0]}”")
        # It passes on a headline's backslashes unescaped.
        reply = visit.json(
            response.replace(body=re.sub(rb'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\', rb"\1", response.body))
        )
        if reply and "articles" not in reply:
            raise Failure(f"{self.host} sent no articles but “{reply}”")
        entries = [_entry(hit) for hit in reply.get("articles", [])]
        if len(entries) < CAP:
            return Answer(entries)
        # There is no paging, so the window is ended at the oldest hit. Many share its time, and may not all have come.
        until = min(entry.published or query.until for entry in entries) + timedelta(seconds=1)
        earlier = replace(query, until=min(until, query.until))
        if rest := earlier.halves() or [earlier] * (until < query.until):
            return Answer(entries, rest)
        earlier = replace(query, until=until - timedelta(seconds=2))
        return Answer(entries, [earlier] if query.since < earlier.until < query.until else [], cut=True)


def _entry(hit: dict[str, Any]) -> Entry:
    """Its headlines are cut into tokens and its dates say when it saw a page, so the article's own are better."""
    return Entry(
        hit.get("url"),
        TOKEN_GAPS.sub("", hit.get("title") or ""),
        published=parse_date(hit.get("seendate") or "", UTC),
        language=CODES.get((hit.get("language") or "").lower()),
        publisher=hit.get("domain"),
        sketchy=True,
    )
