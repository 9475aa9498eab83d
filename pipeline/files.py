"""Files that users bring, and files that they ask for."""

import io
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import chardet
from chardet.registry import REGISTRY, lookup_encoding

from pipeline.errors import UsageError, VedetteError

SAVED_BY_SPREADSHEETS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "mac-roman"),
    *(f"cp{page}" for page in (850, 866, 874, 932, 949, *range(1250, 1259))),
)
FAVOUR = 1.75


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
    with open_text(path, limit_mb) as file:
        return file.read()


@contextmanager
def open_text(path: Path, limit_mb: int, languages: Sequence[str] = ()) -> Iterator[IO[str]]:
    """A few accented letters fit many encodings, so the usual ones for the user's `languages` are favoured."""

    def likelihood(guess: chardet.DetectionDict) -> float:
        encoding = REGISTRY[lookup_encoding(guess["encoding"] or "") or "utf-8"]
        is_usual = encoding.era == chardet.EncodingEra.MODERN_WEB and set(encoding.languages) & set(languages)
        return guess["confidence"] * (FAVOUR if is_usual else 1)

    content = read_bytes(path, limit_mb)
    guesses = chardet.detect_all(
        content, ignore_threshold=True, max_bytes=len(content) + 1, include_encodings=SAVED_BY_SPREADSHEETS
    )
    try:
        with io.TextIOWrapper(
            io.BytesIO(content), max(guesses, key=likelihood)["encoding"] or "utf-8", newline=""
        ) as file:
            yield file
    except UnicodeError:
        raise UsageError(f"{path} is not a text file. Save it as UTF-8 text.") from None


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Writes a file whole or not at all, so that a failure leaves the earlier one as it was."""
    is_stream = path.exists() and not path.is_file()
    target = path if is_stream else path.resolve()
    draft = target if is_stream else target.with_name(f".{target.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            if target.is_file():
                shutil.copymode(target, draft)  # it may have been made private
            yield file
        if not is_stream:
            draft.replace(target)
    except OSError as error:
        raise VedetteError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if not is_stream:
            draft.unlink(missing_ok=True)
