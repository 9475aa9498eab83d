"""Sentences."""

from itertools import pairwise

import regex

from pipeline.text.characters import base_language

_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|St|Sr|Sra|Jr|Mme|Inc|Corp|Co|Ltd|Bros|No|Nr|Gov|Sen|Rep|Gen|Mio|Mrd|vs|ca|bzw|approx|"
    "Jan|Feb|Aug|Sept?|Oct|Nov|Dec|млн|млрд|тыс"
)
_ORDINALS_WITH_A_STOP = ("de", "da", "no", "fi", "cs", "sk", "pl", "hu", "tr")  # am 3. Mai
_CLOSERS = r"""["'”’“»)\]」』）]*"""


def _ends(not_after: str) -> regex.Pattern[str]:
    return regex.compile(
        rf"\n|[。！？]+{_CLOSERS}|(?:[!?؟।…]|\.(?<!\b(?:{not_after})\.)){_CLOSERS}(?= ++\P{{Ll}})",
    )


_END = _ends(rf"\p{{L}}|{_ABBREVIATIONS}")
_END_WITH_ORDINALS = _ends(rf"\p{{L}}|\d\d?|{_ABBREVIATIONS}")


def sentences(text: str, language: str | None) -> list[str]:
    """As written, in their order. A line break always ends one."""
    pattern = _END_WITH_ORDINALS if base_language(language) in _ORDINALS_WITH_A_STOP else _END
    cuts = [0, *(end.end() for end in pattern.finditer(text)), len(text)]
    return [sentence for start, end in pairwise(cuts) if (sentence := text[start:end].strip())]
