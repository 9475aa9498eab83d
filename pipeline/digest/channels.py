"""The ways by which a digest reaches its reader."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Protocol

from pipeline.digest import letter
from pipeline.digest.edition import Edition
from pipeline.digest.wording import Wording
from pipeline.files import replacing
from pipeline.home import Home
from pipeline.mail import mail_settings
from pipeline.mail.smtp import connected, transmit
from pipeline.outcomes import Unreachable
from pipeline.readers import LOCAL

FOLDER = "digests"


class Channel(Protocol):
    @property
    def name(self) -> str: ...

    def fits(self, edition: Edition, say: Wording) -> bool: ...

    def send(self, edition: Edition, say: Wording, handing_over: Callable[[], None]) -> None:
        """Calls `handing_over` before the step that cannot be repeated. Raises Refused or Unconfirmed."""


@dataclass
class Mail:
    home: Home
    name = "mail"
    outage: Unreachable | None = field(default=None, init=False)  # not waited for again with each recipient

    def fits(self, edition: Edition, say: Wording) -> bool:
        return letter.write(edition, say, letter.unsubscribe_link(self.home, say, edition.reader.email)).fits

    def send(self, edition: Edition, say: Wording, handing_over: Callable[[], None]) -> None:
        if self.outage:
            raise self.outage
        message = letter.message(self.home, edition, say)
        try:
            with connected(self.home, mail_settings(self.home)) as server:
                transmit(server, message, handing_over)
        except Unreachable as error:
            self.outage = error
            raise


@dataclass
class File:
    home: Home
    name = "file"

    def fits(self, edition: Edition, say: Wording) -> bool:
        return True

    def send(self, edition: Edition, say: Wording, handing_over: Callable[[], None]) -> None:
        save(file_path(self.home, edition.day, edition.reader.email), letter.write(edition, say).html)


def file_path(home: Home, stem: date | str, recipient: str) -> Path:
    whose = "" if recipient == LOCAL else "-" + re.sub(r"[^\w@.+-]", lambda odd: f"%{ord(odd[0]):02x}", recipient)
    return home.path / FOLDER / f"{stem}{whose}.html"


def save(path: Path, html: str) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)  # its links open the digest without signing in
    with replacing(path) as file:
        file.write(html.encode())
