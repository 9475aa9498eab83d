"""Last month's report, at most once to each reader, whatever is retried, killed or started twice."""

from functools import cache
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from pipeline.desk.reading import languages_of
from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.mail import mail_settings, send
from pipeline.mail.smtp import connected, transmit
from pipeline.outcomes import Refused, Unconfirmed, Unreachable
from pipeline.periods import Period
from pipeline.readers import LOCAL, reader
from pipeline.runs import Run
from pipeline.settings.section import Address
from pipeline.store import reports
from pipeline.store.deliveries import State

if TYPE_CHECKING:
    from email.message import EmailMessage

    from pipeline.report.letter import Letter

SUBSCRIBED = "You asked for this report every month. To stop it, use the button at the foot of the Report page."
LISTED = "You are on the list for this monthly report. To stop it, tell whoever runs Vedette."


def subscribe(home: Home, email: str, wanted: bool = True) -> None:
    email = email.strip().lower()
    if wanted:
        mail_settings(home)
        if email == LOCAL or not reader(home, email):
            raise UsageError(f"{email} is not one of the [[recipients]]. List other addresses in [report] mail_to.")
    elif email in home.settings.report.mail_to:
        raise UsageError(f"{email} is listed in [report] mail_to. Remove it from vedette.toml.")
    with home.db.write() as connection:
        reports.subscribe(connection, email, wanted)


def audience(home: Home) -> list[str]:
    """A subscription ends when its reader is no longer a recipient."""
    recipients = {recipient.email for recipient in home.settings.recipients}
    with home.db.read() as connection:
        return sorted(recipients.intersection(reports.subscribers(connection)).union(home.settings.report.mail_to))


def send_now(home: Home, period: Period, to: str) -> None:
    from pipeline.report.letter import Letter

    try:
        to = TypeAdapter(Address).validate_python(to.strip())
    except ValueError:
        raise UsageError(f"{to!r} is not an e-mail address.") from None
    mail_settings(home)
    send(home, Letter(home, period, languages_of(home, to)).message(to, "This report was sent to you by hand."))


def mail_monthly(home: Home, run: Run) -> None:
    """Part of the nightly run. A night that is missed, or a mail that is refused, is made up for on the next."""
    if home.today().day < home.settings.report.mail_day or not (everyone := audience(home)):
        return
    if not home.settings.email:
        run.problems.append("The monthly report cannot be mailed: vedette.toml has no [email] section.")
        return
    month = Period.month_of(home.today()).before()

    @cache
    def letter(*languages: str) -> "Letter":
        from pipeline.report.letter import Letter  # most nights have nothing to send

        return Letter(home, month, list(languages))

    with home.db.lock("the monthly report"):
        with home.db.read() as connection:
            states, began = reports.mail_states(connection, month.first), reports.first_attempt(connection)
        watched = began and began < month.moments(home.settings.timezone)[1]
        for to in everyone:
            if states.get(to) == State.SENDING:  # under the lock, its sender is dead
                _in_doubt(home, run, month, to, "the run was interrupted")
            elif to not in states and (watched or letter(*languages_of(home, to)).report.counted):
                why = LISTED if to in home.settings.report.mail_to else SUBSCRIBED
                try:
                    _deliver(home, run, month, to, letter(*languages_of(home, to)).message(to, why))
                except Refused as error:
                    run.problems.append(f"The report for {to} was not sent, and will be tried again: {error}")
                    if isinstance(error, Unreachable):
                        break


def _deliver(home: Home, run: Run, month: Period, to: str, message: "EmailMessage") -> None:
    claimed = False

    def handing_over() -> None:
        nonlocal claimed
        with home.db.write() as connection:
            if not (claimed := reports.claim_mail(connection, to, month.first, State.SENDING)):
                raise Refused("another process is sending it")

    try:
        with connected(home, mail_settings(home)) as server:
            transmit(server, message, handing_over)
            _settle(home, month, to, State.SENT)
        run.counts["reports_sent"] += 1
    except Unconfirmed as error:
        _in_doubt(home, run, month, to, str(error))
    except Refused:
        if claimed:
            _settle(home, month, to, None)
        raise


def _in_doubt(home: Home, run: Run, month: Period, to: str, cause: str) -> None:
    _settle(home, month, to, State.UNKNOWN)
    again = f"vedette report --month {month.first:%Y-%m} --mail-to {to}"
    run.problems.append(f"The report for {to} may not have arrived ({cause}). `{again}` sends it again.")


def _settle(home: Home, month: Period, to: str, state: State | None) -> None:
    with home.db.write() as connection:
        reports.settle_mail(connection, to, month.first, state)
