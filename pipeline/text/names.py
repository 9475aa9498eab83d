"""Competitors' names in a text: whole words, with the endings and particles that each language attaches."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from pipeline.settings.competitors import Competitor
from pipeline.text.characters import KATAKANA, PAIRED, SPACED, base_language, clean, unaccented

KOREAN_PARTICLES = "에서|에게|으로|부터|까지|보다|처럼|이나|이다|[은는이가을를의에와과도로만]"
_KOREAN_SUFFIXES = "전자|그룹|코리아|[사측]"
_KOREAN_AFTER_NAMES = f"{KOREAN_PARTICLES}|에게서|이?라[는고]|이?랑|하고|마저|조차|였다|이었다|[나뿐]"
_SLAVIC = "a|u|e|y|i|ie|em|iem|owi|ovi|om|ou"
_ENDINGS = dict.fromkeys(("de", "nl", "sv", "da", "no"), "s") | dict.fromkeys(("pl", "cs", "sk", "sl", "hr"), _SLAVIC)
_ENDINGS |= {
    "fi": "i?(?:[aeiou]?n|a|ssa|sta|lla|lta|lle|ksi|na|ta)(?:kin|kaan)?",
    "hu": "[aeo]?t|n[ae]k|n[ae]l|b[ae]n?|[bmrt]ol|r[ae]|h[eo]z|v[ae]l",
}
_CYRILLIC_ENDINGS = "ом|ем|ой|ей|ою|ью|ові|[аеиійуыюяь]"
_POLISH_LOCATIVES = {"t": "cie", "d": "dzie", "r": "rze", "k": "ce"}  # Toyota, w Toyocie
# Arabic and Hebrew write "and", "to" and "in" right onto a name in Latin letters.
_NEIGHBOUR = rf"[{SPACED}--[\p{{Arabic}}\p{{Hebrew}}]]"
_GAPS = regex.compile(r"[\s\-・]+")


class Match(NamedTuple):
    start: int
    end: int
    competitor: str
    name: str  # the name or alias, as configured


class Findings(NamedTuple):
    matches: list[Match]  # in the text's order
    refused: dict[str, str]  # for each competitor that is named but not meant, the rule that says so


class Matcher:
    def __init__(self, competitors: Sequence[Competitor]) -> None:
        self.competitors = {competitor.name: competitor for competitor in competitors}
        self._names = [(_clue(name), name, competitor) for competitor in competitors for name in competitor.names]

    def find(self, text: str, language: str | None = None, certain: str | None = None) -> Findings:
        """Positions are those of `text`, which should be clean. No rule refuses the `certain` competitor."""
        text, language = unaccented(text), base_language(language)
        folded = text.casefold()
        found = [
            Match(place.start(), place.end(), competitor.name, name)
            for clue, name, competitor in self._names
            if clue in folded  # far quicker than a pattern, and most names are absent
            for place in _pattern(name, language, competitor.exact_case).finditer(text)
        ]
        named = {match.competitor for match in found if match.competitor != certain}
        refused = {name: rule for name in named if (rule := _refusal(self.competitors[name], text, language))}
        matches: list[Match] = []
        for match in sorted(found, key=lambda match: (match.start, -match.end)):  # of two that overlap, the longer
            if match.competitor not in refused and (not matches or match.start >= matches[-1].end):
                matches.append(match)
        return Findings(matches, refused)


def _refusal(competitor: Competitor, text: str, language: str) -> str | None:
    def holds(word: str) -> bool:
        return bool(_pattern(word, language, exact_case=False, plural=True).search(text))

    if excluded := next(filter(holds, competitor.exclude), None):
        return f"it has the excluded word “{excluded}”"
    if competitor.require and not any(map(holds, competitor.require)):
        return f"it has none of the required words ({', '.join(competitor.require)})"
    return None


def _parts(name: str) -> list[str]:
    return [part for part in _GAPS.split(unaccented(clean(name)).replace("&", " & ")) if part] or [name]


def _clue(name: str) -> str:
    """What every form of the name holds."""
    part = max(_parts(name), key=len).casefold()
    return (part[:-2] if len(part) > 4 else part).removeprefix("ا")


@lru_cache(maxsize=20_000)
def _pattern(name: str, language: str, exact_case: bool | None, plural: bool = False) -> regex.Pattern[str]:
    parts = _parts(name)
    plain = "".join(parts)
    ending = _CYRILLIC_ENDINGS if _is(r"\p{Cyrillic}", plain[-1]) else _ENDINGS.get(language, "")
    # With an ending, a short name is some other word, unless its capitals set it apart: SAPs Chef.
    initials = len(plain) < 4 and plain.isupper() and exact_case is not False
    if not plain[-1].isalpha() or (len(plain) < 4 and not initials):
        ending = ""
    # Toyota, Toyoty: the ending takes the place of the last letter.
    declines = ending in (_SLAVIC, _CYRILLIC_ENDINGS) and plain[-1] in "aаяьй" and len(parts[-1]) > 4
    if plural and len(plain) > 2:
        ending = "|".join(filter(None, (ending, "e?s")))
    stem = [*parts[:-1], parts[-1][:-1]] if declines else parts
    forms = [_spelt(stem, exact_case)]
    if ending:
        forms[0] += (f"(?:{ending})" if initials else f"(?i:{ending})") + ("" if declines else "?")
    if language == "pl" and len(parts[-1]) > 4 and (softened := _POLISH_LOCATIVES.get(stem[-1][-1])):
        forms.append(_spelt([*stem[:-1], stem[-1][:-1]], exact_case) + softened)
    if plain.startswith("ال"):  # after the preposition ل, the article loses its first letter
        forms.append(_spelt([f"ل{parts[0][1:]}", *parts[1:]], exact_case))
    return regex.compile(f"{_before(plain)}(?:{'|'.join(forms)}){_after(plain)}", regex.V1)


def _spelt(parts: list[str], exact_case: bool | None) -> str:
    plain, body = "".join(parts), r"[\s\-・]{0,3}".join(map(regex.escape, parts))
    if exact_case:
        return f"(?:{body}|{r'[ -]?'.join(regex.escape(part.upper()) for part in parts)})"
    if exact_case is None and plain.isupper():
        # SAP is not sap, but NVIDIA is also Nvidia.
        return body if len(plain) <= 3 else rf"(?=\P{{Ll}})(?i:{body})"
    return f"(?i:{body})"


def _before(name: str) -> str:
    if _is(r"\p{Arabic}", name[0]):
        return f"(?<!{SPACED})[وف]?[بلك]?"
    if _is(r"\p{Hebrew}", name[0]):
        return f"(?<!{SPACED})[וש]?[בלמהכ]?"
    if _is(r"\p{Hangul}", name[0]):
        return r"(?<!\p{Hangul})"
    if _is(f"[{KATAKANA}]", name[0]) and len(name) <= 4:
        return f"(?<![{KATAKANA}])"
    if name[0].isdigit():
        return rf"(?<!{_NEIGHBOUR}|\p{{Sc}}|\d[.,])"  # 3M is not in $3M or 1.3M
    return f"(?<!{_NEIGHBOUR})" if _is(SPACED, name[0]) else ""


def _after(name: str) -> str:
    """Scripts without spaces show no word's end. A long name needs none; a short one may be part of another word."""
    if _is(r"\p{Hangul}", name[-1]):
        attached = f"(?:{_KOREAN_SUFFIXES})?(?:{_KOREAN_AFTER_NAMES}){{0,2}}"
        return rf"{attached}(?!\p{{Hangul}})" if len(name) <= 2 else f"(?:{attached}(?!\\p{{Hangul}}))?"
    if _is(f"[{KATAKANA}]", name[-1]):
        return f"(?=グループ|ジャパン|[^{KATAKANA}]|$)" if len(name) <= 4 else "(?![ーッャュョァィゥェォ])"
    if _is(f"[{PAIRED}]", name[-1]) or not name[-1].isalnum():
        return ""
    # Turkish and Finnish hang their endings on an apostrophe or a colon, as English does its possessive.
    return rf"(?:['’]\p{{Ll}}{{1,6}}|:\p{{Ll}}{{1,3}})?(?!{SPACED})"


def _is(kind: str, character: str) -> bool:
    return bool(regex.match(kind, character, regex.V1))
