"""Leads as a table, for sales."""

from collections.abc import Sequence
from typing import IO, Any

from pipeline.exchange.sheets import write_csv, write_xlsx
from pipeline.home import Home
from pipeline.leads.marks import Lead

COLUMNS = (
    *("party", "status", "note", "competitors", "title", "translation", "url", "extract", "publisher", "language"),
    *("published", "marked_by", "marked_on", "story"),
)


def as_row(home: Home, lead: Lead) -> list[Any]:
    story, zone = lead.story, home.settings.timezone
    return [
        *(lead.party, lead.status, lead.note, story.competitors, story.title, story.translated_title, story.url),
        *(story.extract, story.publisher, story.language, story.date.astimezone(zone).date()),
        *(lead.author, lead.at.astimezone(zone).date(), story.development),
    ]


def write_leads(home: Home, leads: Sequence[Lead], file: IO[bytes], format: str, for_excel: bool = True) -> None:
    rows = (as_row(home, lead) for lead in leads)
    if format == "xlsx":
        write_xlsx(file, {"Leads": (COLUMNS, rows)})
    else:
        write_csv(file, COLUMNS, rows, for_excel)
