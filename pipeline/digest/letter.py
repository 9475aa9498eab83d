"""The digest as HTML and plain text."""

import hashlib
from binascii import b2a_qp
from dataclasses import dataclass
from email.message import EmailMessage

from pipeline.digest.edition import Edition
from pipeline.digest.wording import Wording
from pipeline.extracts import shorten
from pipeline.home import Home
from pipeline.mail import compose
from pipeline.signing import sign
from pipeline.templating import environment

LIMIT_BYTES = 95_000  # both parts as they travel, with room for headers. Gmail clips at about 102 KB
SUBJECT_LENGTH = 160
TEMPLATES = environment("pipeline.digest")


@dataclass(frozen=True)
class Letter:
    html: str
    text: str

    @property
    def fits(self) -> bool:
        return len(b2a_qp((self.html + self.text).replace("\n", "\r\n").encode())) <= LIMIT_BYTES


def write(edition: Edition, say: Wording, unsubscribe: str | None = None) -> Letter:
    values = {"edition": edition, "say": say, "unsubscribe": unsubscribe}
    return Letter(*(TEMPLATES.get_template(name).render(values) for name in ("digest.html", "digest.txt")))


def unsubscribe_link(home: Home, say: Wording, email: str) -> str:
    return f"{say.base}/unsubscribe/{sign(home, 'unsubscribe', email)}"


def message(home: Home, edition: Edition, say: Wording) -> EmailMessage:
    to = edition.reader.email
    unsubscribe = unsubscribe_link(home, say, to)
    letter = write(edition, say, unsubscribe)
    mail = compose(home, to, shorten(edition.subject, SUBJECT_LENGTH), letter.text, letter.html)
    # The same on every attempt, so that an inbox which gets a digest twice can show it once.
    reader = hashlib.blake2b(f"{say.base} {to}".encode(), digest_size=8).hexdigest()
    mail.replace_header("Message-ID", f"<digest.{edition.day:%Y%m%d}.{reader}@{mail['From'].addresses[0].domain}>")
    mail.set_raw("List-Unsubscribe", f"<{unsubscribe}>")
    mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return mail
