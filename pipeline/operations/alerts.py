"""Word to the operator."""

from pipeline.home import Home
from pipeline.settings import Settings


def why_no_alerts(settings: Settings) -> str | None:
    if not settings.schedule.operator:
        return "Nobody is mailed when a run fails: set operator under [schedule] in vedette.toml."
    if not settings.email:
        return "Nobody is mailed when a run fails: vedette.toml has no [email]."
    return None


def alert(home: Home, subject: str, text: str) -> str:
    """Mails the operator, and says what became of it. It needs no database, which may be what failed."""
    from pipeline.mail import send_text

    if not (operator := home.settings.schedule.operator) or not home.settings.email:
        return str(why_no_alerts(home.settings))
    send_text(home, operator, subject, text)
    return f"Mailed {operator}."
