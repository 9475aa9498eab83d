"""Mail, for the digest and for whatever else Vedette has to say."""

from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid

from pipeline import clock
from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.mail.smtp import ascii_address, connected, transmit
from pipeline.settings.delivery import Email

SEVEN_BITS = policy.SMTP.clone(cte_type="7bit")


def mail_settings(home: Home) -> Email:
    if not home.settings.email:
        raise UsageError("vedette.toml has no [email] section, so no mail can be sent.")
    return home.settings.email


def compose(home: Home, to: str, subject: str, text: str, html: str | None = None) -> EmailMessage:
    sender = mail_settings(home).mailbox
    message = EmailMessage(SEVEN_BITS)
    message["From"] = sender
    message["To"] = ascii_address(to)
    message.set_raw("Subject", _header(" ".join(subject.split())))
    message["Date"] = format_datetime(clock.now().astimezone(home.settings.timezone))
    message["Message-ID"] = make_msgid(domain=sender.domain)
    message["Auto-Submitted"] = "auto-generated"
    message["X-Auto-Response-Suppress"] = "OOF, AutoReply"
    message.set_content(text, cte="quoted-printable")
    if html:
        message.add_alternative(html, subtype="html", cte="quoted-printable")
    return message


def _header(text: str) -> str:
    """EmailMessage's own folding drops or doubles spaces beside encoded words."""
    plain = text.isascii() and text.isprintable() and "=?" not in text and len(text) < 900
    return text if plain else Header(text, "utf-8", header_name="Subject").encode()


def send(home: Home, message: EmailMessage) -> None:
    with connected(home, mail_settings(home)) as server:
        transmit(server, message)


def send_text(home: Home, to: str, subject: str, text: str) -> None:
    send(home, compose(home, to, subject, text))


def check_mail(home: Home) -> None:
    """Connects and logs in, or raises VedetteError."""
    with connected(home, mail_settings(home)):
        pass
