"""From a reply's bytes to its text. Servers are often wrong about both packing and encoding."""

import gzip
import io
import re
import zlib

from scrapers.errors import LIMIT_MB, Failure, Refused

GZIP = b"\x1f\x8b"
SERVER_DEFAULT = re.compile(r"utf-?8|(iso-?8859-|latin-?)1\b|ascii", re.I)
ASCII = bytes(range(128))


def decode(body: bytes, content_type: str = "") -> str:
    from w3lib.encoding import html_body_declared_encoding, html_to_unicode

    body = _unpacked(body)
    if (text := _as_utf8(body)) is not None:
        return text
    # What the document says of itself beats what its server says of every document.
    if SERVER_DEFAULT.search(content_type) and html_body_declared_encoding(body):
        content_type = ""
    encoding, text = html_to_unicode(content_type, body)
    if encoding == "utf-8" and "\ufffd" in text:
        import chardet

        return body.decode(chardet.detect(body, max_bytes=len(body) + 1)["encoding"] or "cp1252", "replace")
    return text


def _unpacked(body: bytes) -> bytes:
    if not body.startswith(GZIP):
        return body
    try:
        body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(LIMIT_MB * 2**20 + 1)
    except (EOFError, OSError, zlib.error):
        raise Failure("it is a gzip file that is cut off or damaged") from None
    if len(body) > LIMIT_MB * 2**20:
        raise Refused(f"it unpacks to more than the limit of {LIMIT_MB} MB")
    return body


def _as_utf8(body: bytes) -> str | None:
    """No other encoding passes for UTF-8 by chance, so a label does not count, and nor do a few broken characters."""
    text = body.decode("utf-8-sig", "replace")
    broken = text.count("\ufffd") - body.count("\ufffd".encode())
    if not broken:
        return None if body.isascii() else text
    beyond_ascii = len(text) - len(body) + len(body.translate(None, ASCII))
    return text if broken * 2 < beyond_ascii else None
