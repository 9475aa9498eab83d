"""At most one digest per recipient and local day, whatever is retried, killed or started twice."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta

from pipeline.chat import Webhook
from pipeline.digest import letter
from pipeline.digest.channels import Channel, File, Mail, file_path, save
from pipeline.digest.edition import Edition
from pipeline.digest.editor import Editor
from pipeline.digest.warnings import LOCK, REMEMBERED, base_url_warning, describe
from pipeline.digest.wording import Wording
from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.outcomes import Refused, Unconfirmed
from pipeline.readers import LOCAL, Reader, reader, readers, with_defaults
from pipeline.runs import Run, recording
from pipeline.signing import sign
from pipeline.store import deliveries
from pipeline.store.deliveries import Addressee, State

NOT_DELIVERED = (State.PENDING, State.REFUSED)
IN_DOUBT = (State.SENDING, State.UNKNOWN)


def deliver_all(home: Home, resend: Sequence[str]) -> Run:
    with home.db.lock(LOCK), recording(home, "digest") as run:
        editor = Editor(home)
        _settle_doubts(editor, run, resend)
        for channel, person in _audience(home):
            if person.is_due(editor.day):
                _deliver(editor, channel, person, run)
            else:
                run.counts["not_due"] += 1
        run.notes += _notes(editor)
    return run


def preview_all(home: Home, show: Callable[[str], None]) -> Run:
    """Each reader's next digest. Nothing is sent or recorded."""
    run, editor = Run("digest"), Editor(home)
    for channel, person in _audience(home):
        addressee, say = Addressee(channel.name, person.email), Wording.of(home, person.languages)
        with home.db.read() as connection:
            today = deliveries.on_day(connection, addressee, editor.day)
        gone = bool(today and today.state not in NOT_DELIVERED and not isinstance(channel, File))
        start = max(editor.day + timedelta(days=gone), person.paused_until or editor.day)
        if day := next(filter(person.is_due, (start + timedelta(days=n) for n in range(7))), None):
            edition = _finished(editor, channel, editor.edition(addressee, person, day), say)
            written, path = letter.write(edition, say), file_path(home, "preview", person.email)
            save(path, written.html)
            show(f"To: {person.email}\nSubject: {edition.subject}\n\n{written.text}\n")
            run.counts["previewed"] += 1
            run.notes.append(f"A preview of the digest of {day} is in {path}")
    run.notes += _notes(editor)
    return run


def _audience(home: Home) -> Iterator[tuple[Channel, Reader]]:
    settings = home.settings
    channel = Mail(home) if settings.email and settings.recipients else File(home)
    for person in readers(home) or filter(None, [reader(home, LOCAL)]):
        yield channel, person
    for chat in settings.chats:
        yield Webhook(chat), with_defaults(settings, chat.name, chat)


def _notes(editor: Editor) -> list[str]:
    settings = editor.home.settings
    if not settings.email:
        advice: str | None = "The vote links open while `vedette serve` runs. Add [email] to have the digest mailed."
    elif not settings.recipients:
        advice = "There are no [[recipients]], so nothing was mailed."
    else:
        advice = base_url_warning(settings)
    return editor.notes + editor.translator.notes() + ([advice] if advice else [])


def _settle_doubts(editor: Editor, run: Run, resend: Sequence[str]) -> None:
    """Under the lock, a delivery that is still being handed over belongs to a process that died."""
    asked = {name.strip().casefold() for name in resend}
    with editor.home.db.write() as connection:
        doubtful = [row for row in deliveries.since(connection, editor.day - REMEMBERED) if row.state in IN_DOUBT]
        if others := asked - {row.recipient.casefold() for row in doubtful}:
            raise UsageError(f"No digest for {min(others)} in the last week has an unknown outcome. Nothing was sent.")
        for row in doubtful:
            if row.recipient.casefold() in asked:
                deliveries.move(connection, row.id, IN_DOUBT, State.REFUSED, row.error)
            elif deliveries.move(connection, row.id, [State.SENDING], State.UNKNOWN) or row.day == editor.day:
                run.counts["unknown"] += 1
                run.problems.append(describe(row))


def _finished(editor: Editor, channel: Channel, edition: Edition, say: Wording) -> Edition:
    def fits(edition: Edition) -> bool:
        return channel.fits(edition, say)

    return editor.translated(edition.fitted(fits)).fitted(fits)


def _deliver(editor: Editor, channel: Channel, person: Reader, run: Run) -> None:
    home, addressee, is_file = editor.home, Addressee(channel.name, person.email), isinstance(channel, File)
    with home.db.write() as connection:
        record = deliveries.open_record(connection, addressee, editor.day, editor.now)
    if record.state not in NOT_DELIVERED and not is_file:  # a file is simply written again
        run.counts.update(["already_sent"] if record.state == State.SENT else [])
        return
    # A chat has many readers, so its links ask each of them to sign in.
    token = None if isinstance(channel, Webhook) else sign(home, "digest", record.id)
    say = Wording.of(home, person.languages, token)
    edition = _finished(editor, channel, editor.edition(addressee, person, editor.day), say)
    before: Sequence[State] = NOT_DELIVERED

    def handing_over() -> None:
        nonlocal before
        with home.db.write() as connection:
            if not deliveries.move(connection, record.id, before, State.SENDING):
                raise Refused("another process is sending it")  # the lock was lost, as in a database restart
            deliveries.fill(connection, record.id, edition.places, edition.covers_until, edition.best_of)
        before = IN_DOUBT

    try:
        channel.send(edition, say, handing_over)
        state, cause = State.SENT, None
    except (Refused, Unconfirmed) as error:
        state, cause = State.REFUSED if isinstance(error, Refused) else State.UNKNOWN, str(error)
    with home.db.write() as connection:
        if is_file:
            deliveries.fill(connection, record.id, edition.places, edition.covers_until, edition.best_of)
        deliveries.move(connection, record.id, before, state, cause)
        outcome = deliveries.by_id(connection, record.id)
    run.counts["written" if is_file else state.value] += 1
    if state == State.SENT:
        run.counts["stories"] += len(edition.entries)
    elif outcome:
        run.problems.append(describe(outcome))
    if is_file:
        run.notes.append(f"The digest is in {file_path(home, editor.day, person.email)}")
