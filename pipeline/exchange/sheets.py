"""Writes CSV and XLSX in which text stays text."""

import codecs
import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import IO, Any

Rows = Iterable[Sequence[Any]]

FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")
XLSX_CELL_CHARACTERS = 32_767
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def defused(text: str) -> str:
    """A spreadsheet would run a CSV cell that starts like a formula; an apostrophe stops it."""
    return f"'{text}" if FORMULA.match(text) else text


def undefused(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def _flat(cell: Any) -> Any:
    return "; ".join(map(str, cell)) if isinstance(cell, list | tuple) else cell


def write_csv(file: IO[bytes], headers: Sequence[str], rows: Rows, for_excel: bool = True) -> None:
    """Excel takes a file for UTF-8 only if it starts with a byte order mark; a script does better without."""

    def written(cell: Any) -> Any:
        if isinstance(cell, bool):
            return str(cell).lower()
        if isinstance(cell, datetime):
            return cell.isoformat()
        return defused(cell) if isinstance(cell, str) else cell

    writer = csv.writer(codecs.getwriter("utf-8-sig" if for_excel else "utf-8")(file))
    writer.writerow(map(written, headers))
    writer.writerows([written(_flat(cell)) for cell in row] for row in rows)


def write_xlsx(file: IO[bytes], sheets: Mapping[str, tuple[Sequence[str], Rows]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def written(sheet: Any, value: Any, bold: bool = False) -> Any:
        if isinstance(value, datetime) and value.tzinfo:
            return value.astimezone(UTC).replace(tzinfo=None)  # a workbook knows no zones
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, NOT_IN_XML.sub(" ", value)[:XLSX_CELL_CHARACTERS])
        cell.data_type = "s"  # never a formula
        if bold:
            cell.font = Font(bold=True)
        return cell

    workbook = Workbook(write_only=True)
    for title, (headers, rows) in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        for column in range(1, len(headers) + 1):
            sheet.column_dimensions[get_column_letter(column)].width = 24
        sheet.append([written(sheet, header, bold=True) for header in headers])
        for row in rows:
            sheet.append([written(sheet, _flat(cell)) for cell in row])
    workbook.save(file)
