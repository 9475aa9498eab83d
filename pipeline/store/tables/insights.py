"""Leads and reports. A mark is kept on an item, and holds for whichever development that item is in."""

from sqlalchemy import Column, Date, Table, Text

from pipeline.store.tables.base import Moment, item_id, metadata

leads = Table(
    "leads",
    metadata,
    item_id(primary_key=True),
    Column("party", Text, nullable=False),  # the customer, partner or buyer
    Column("note", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("at", Moment, nullable=False),
)

report_marks = Table(
    "report_marks",
    metadata,
    item_id(primary_key=True),
    Column("place", Text, nullable=False),  # pinned, ranked or dropped
    Column("note", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("at", Moment, nullable=False),
)

report_readers = Table(
    "report_readers",
    metadata,
    Column("email", Text, primary_key=True),
)

# A row is written before a mail is handed over, and removed only if the server refuses it.
report_mails = Table(
    "report_mails",
    metadata,
    Column("recipient", Text, primary_key=True),
    Column("month", Date, primary_key=True),
    Column("state", Text, nullable=False),  # sending, sent or unknown
)
