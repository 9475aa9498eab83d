"""`check`: tries what the settings name, and stores nothing."""

from dataclasses import dataclass

from pipeline.collect.coverage import coverage_table
from pipeline.collect.trial import try_sources
from pipeline.digest.warnings import base_url_warning
from pipeline.errors import VedetteError
from pipeline.home import Home
from pipeline.mail import check_mail
from pipeline.operations.alerts import why_no_alerts


@dataclass(frozen=True)
class Finding:
    part: str
    state: str  # ok, failing or blocked
    detail: str


@dataclass(frozen=True)
class Checkup:
    findings: list[Finding]
    coverage: tuple[list[str], list[list[str]]]
    warnings: list[str]


def check(home: Home) -> Checkup:
    findings = [Finding("database", "ok", "SQLite" if home.db.file else "PostgreSQL")]
    if home.settings.email:
        try:
            check_mail(home)
            findings.append(Finding("mail", "ok", home.settings.email.host))
        except VedetteError as error:
            findings.append(Finding("mail", "failing", str(error)))
    trials = try_sources(home)
    for trial in trials:
        detail = trial.error or " ".join([f"{len(trial.entries)} items.", *trial.notes])
        findings.append(Finding(trial.name, trial.state, detail))
    return Checkup(findings, coverage_table(home, trials), warnings(home))


def warnings(home: Home) -> list[str]:
    settings = home.settings
    found = [base_url_warning(settings)]
    if not settings.email:
        found.append(f"There is no [email], so digests are written to {home.path / 'digests'}.")
    else:
        found += [None if settings.recipients else "There are no [[recipients]] to mail.", why_no_alerts(settings)]
    return [warning for warning in found if warning]
