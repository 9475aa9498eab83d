"""Scripts, and the spellings that count as the same."""

import re
import unicodedata

# Bodies of character classes, for the `regex` module.
KATAKANA = r"\p{Katakana}ー"
PAIRED = rf"\p{{Han}}\p{{Hiragana}}{KATAKANA}\p{{Hangul}}\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}"  # read in pairs
SPACED = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{PAIRED}]]"  # one character of a script that puts spaces between words

_LINKS = re.compile(r"https?://[!-~]+")
# Soft hyphens, direction marks, trademark signs (NFKC would glue a "TM" on), and Arabic vowel signs and stretching.
_SILENT = re.compile("[\x00\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff™℠\u0640\u064b-\u0652]")
_PLAIN = {code: unicodedata.normalize("NFD", chr(code))[0] for code in (*range(0xC0, 0x250), *range(0x1E00, 0x1F00))}
_PLAIN |= {ord(fancy): plain for fancy, plain in zip("’‘ʼ‐–ıłŁøØёЁأإآ", "'''--ilLoOеЕااا", strict=True)}
_FANCY = re.compile(f"[{''.join(map(chr, _PLAIN))}]")


def clean(text: str) -> str:
    """One form for each character, with no links and nothing invisible."""
    return unicodedata.normalize("NFKC", _SILENT.sub("", _LINKS.sub(" ", text)))


def unaccented(text: str) -> str:
    """Of the same length, so that positions carry over."""
    return text if text.isascii() else _FANCY.sub(lambda found: _PLAIN[ord(found[0])], text)


def base_language(code: str | None) -> str:
    """`pt` for `pt-BR`."""
    base = (code or "").strip().lower().replace("_", "-").partition("-")[0]
    return {"nb": "no", "nn": "no", "iw": "he"}.get(base, base)
