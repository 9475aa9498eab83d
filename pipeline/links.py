"""The cleaned link, by which an item is known again."""

import hashlib
import re
from urllib.parse import quote, unquote_to_bytes, urlsplit

# Only names that never choose the page. `ref` and `source` sometimes do, so they go only with a telltale value.
TRACKING = re.compile(
    r"(utm_\w*|mtm_\w+|pk_(campaign|kwd|source|medium|content)|at_(medium|campaign|custom\d|link_\w+|format|bbc_team)"
    r"|ns_(mchannel|source|campaign|linkname|fee)|wt[._](mc|mc_id|zmc)|mc_[ce]id|_hs(enc|mi)|__hs\w+|hsctatracking"
    r"|(fb|g|d|ms|tw|tt|y)clid|[gw]braid|gad_\w+|igshid|_ga|_gl|mkt_tok|li_fat_id|srsltid|vero_\w+|oly_\w+|xtor|ocid"
    r"|ncid|cmpid|icid|smid|smtyp|s_cid|sc_cid|ito|ref_src|guccounter|guce_\w+|__twitter_impression|phpsessid"
    r"|jsessionid|gh_src|lever-source)(=|$)"
    r"|(ref|source|src|from|via|cmp|mod|feed|partner|feedtype)=[\w.-]*(rss|atom|feed|newsletter|twitter|facebook|linkedin)",
    re.I,
)


def clean_link(url: str) -> str:
    """One spelling for a page's many addresses. It is for comparing, not for opening."""
    try:
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https"):
            return url.strip()
        host = (parts.hostname or "").removeprefix("www.").rstrip(".")
        host = host if host.isascii() else host.encode("idna").decode()
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return url.strip()
    path = re.sub(r";jsessionid=.*", "", parts.path, flags=re.I).rstrip("/")
    pairs = (pair.removeprefix("amp;") for pair in parts.query.split("&") if pair)
    query = "&".join(sorted(_respelled(pair.replace("+", " ")) for pair in pairs if not TRACKING.match(pair)))
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""  # a script's pages differ only there
    return f"https://{host}{port}{_respelled(path)}{query and '?'}{query}{route and '#'}{route}"


def _respelled(part: str) -> str:
    return quote(unquote_to_bytes(part.encode(errors="replace")), safe="/=")


def text_hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def link_hash(url: str) -> int:
    """What `items.link_hash` holds: addresses are too long for an index."""
    return text_hash(clean_link(url))
