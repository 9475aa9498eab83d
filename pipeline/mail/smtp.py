"""The conversation with the mail server."""

import smtplib
import ssl
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from email import policy
from email.message import EmailMessage

from pipeline.home import Home
from pipeline.outcomes import Refused, Unconfirmed, Unreachable
from pipeline.settings.delivery import Email, is_loopback

PORTS = {"starttls": 587, "tls": 465, "none": 25}


def ascii_address(address: str) -> str:
    user, _, domain = address.rpartition("@")
    try:
        return f"{user}@{domain.encode('idna').decode()}"
    except UnicodeError:
        raise Refused(f"{domain} is not a valid domain") from None


@contextmanager
def connected(home: Home, settings: Email) -> Iterator[smtplib.SMTP]:
    port = settings.port or PORTS[settings.security]
    if (settings.password or settings.oauth) and settings.security == "none" and not is_loopback(settings.host):
        raise Unreachable('The mail login would travel unencrypted. Set [email] security to "starttls" or "tls".')
    with ExitStack() as stack:
        try:
            server = stack.enter_context(closing(_dial(home, settings, port)))
            if settings.security == "starttls":
                server.starttls(context=_trust(home, settings))
            server.ehlo_or_helo_if_needed()
            _log_in(server, settings)
        except (OSError, UnicodeError, Unreachable) as error:
            raise Unreachable(f"The mail server {settings.host}:{port} cannot be used: {_cause(error)}") from None
        yield server
        with suppress(OSError):  # the message is out; a failed farewell changes nothing
            server.quit()


def _dial(home: Home, settings: Email, port: int) -> smtplib.SMTP:
    if settings.security == "tls":
        return smtplib.SMTP_SSL(settings.host, port, timeout=settings.timeout_seconds, context=_trust(home, settings))
    return smtplib.SMTP(settings.host, port, timeout=settings.timeout_seconds)


def _trust(home: Home, settings: Email) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=settings.ca_file and home.path / settings.ca_file.expanduser())
    except OSError as error:
        raise Unreachable(f"[email] ca_file cannot be read ({error.strerror})") from None


def _log_in(server: smtplib.SMTP, settings: Email) -> None:
    user, password = settings.username or settings.mailbox.addr_spec, settings.password.get_secret_value()
    if settings.oauth:
        from pipeline.mail.oauth import access_token

        answer = f"user={user}\1auth=Bearer {access_token(settings.oauth)}\1\1"
        # A challenge carries an error, and an empty answer to it draws the final reply.
        server.auth("XOAUTH2", lambda challenge=None: answer if challenge is None else "")
    elif not (user + password).isascii():  # smtplib's own login takes ASCII only
        code, reply = server.docmd("AUTH", "PLAIN " + b64encode(f"\0{user}\0{password}".encode()).decode())
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, reply)
    elif password:
        server.login(user, password)
    elif settings.username:
        raise Unreachable("[email] has a username but no password. Set VEDETTE_EMAIL__PASSWORD")


def transmit(server: smtplib.SMTP, message: EmailMessage, handing_over: Callable[[], None] = lambda: None) -> None:
    """`handing_over` is called at the last moment at which the message is certainly not delivered."""
    sender, to = (message[header].addresses[0].addr_spec for header in ("From", "To"))
    options = [] if to.isascii() else ["SMTPUTF8"]
    # Links in headers must stay whole: folded to the usual width, they would be encoded.
    content = message.as_bytes(policy=policy.SMTP.clone(utf8=bool(options), refold_source="none"))
    try:
        _expect(server.mail(sender, options), 250)
        _expect(server.rcpt(to), 250, 251)
    except OSError as error:
        raise Refused(_cause(error)) from None
    handing_over()
    try:
        _expect(server.data(content), 250)
    except OSError as error:
        refused = isinstance(error, smtplib.SMTPResponseException) and 400 <= error.smtp_code < 600
        raise (Refused if refused else Unconfirmed)(_cause(error)) from None


def _expect(reply: tuple[int, bytes], *codes: int) -> None:
    if reply[0] not in codes:
        raise smtplib.SMTPResponseException(*reply)


def _cause(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error.decode(errors="replace") if isinstance(error.smtp_error, bytes) else error.smtp_error
        what = "the login was refused" if isinstance(error, smtplib.SMTPAuthenticationError) else "the server answered"
        return f"{what}: {error.smtp_code} {' '.join(said.split())[:300]}"
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}). For a private authority, set ca_file"
    if isinstance(error, ssl.SSLError):
        return f'TLS failed ({error.reason}). Port 587 usually takes security = "starttls", and 465 "tls"'
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        return "the server did not answer in time"
    return getattr(error, "strerror", None) or str(error)
