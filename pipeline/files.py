"""Files that users bring."""

from pathlib import Path

import chardet

from pipeline.errors import UsageError


def read_bytes(path: Path, limit_mb: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit_mb * 2**20 + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > limit_mb * 2**20:
        raise UsageError(f"{path} is larger than the limit of {limit_mb} MB.")
    return content


def read_text(path: Path, limit_mb: int) -> str:
    content = read_bytes(path, limit_mb)
    try:
        return content.decode(chardet.detect(content, max_bytes=len(content) + 1)["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not a text file. Save it as UTF-8 text.") from None
