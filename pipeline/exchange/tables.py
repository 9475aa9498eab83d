"""Reads a user's table: delimited text, XLSX or JSON Lines."""

import csv
import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from pipeline.errors import UsageError
from pipeline.files import open_text, read_bytes

COLUMNS = ("url", "title", "text", "language", "published", "relevant")
LIMIT_MB = 300
HEADER_WITHIN_ROWS = 100
SEPARATORS = "\t;,|"  # with one column, the first wins: addresses hold no tabs

NumberedRows = Iterator[tuple[str, Sequence[Any]]]


class Record(NamedTuple):
    place: str  # such as "line 4"
    cells: dict[str, Any]


def read_records(path: Path, languages: Sequence[str]) -> Iterator[Record]:
    if (suffix := path.suffix.lower()) in (".xls", ".ods", ".numbers"):
        raise UsageError(f"{path.suffix} files cannot be read. Save it as XLSX or CSV.")
    if suffix == ".xlsx":
        yield from _workbook_records(path)
    else:
        with open_text(path, LIMIT_MB, languages) as file:
            yield from _json_records(file) if suffix == ".jsonl" else _delimited_records(path, file)


def _is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _name(cell: Any) -> str:
    return str(cell).strip(" \t\n\r\xa0\ufeff:").casefold()


def _find_header(rows: NumberedRows) -> tuple[str, list[str]] | None:
    """The first row with a `url` cell. Whatever stands above it is a title."""
    for place, row in islice(rows, HEADER_WITHIN_ROWS):
        if "url" in (names := [_name(cell) for cell in row]):
            return place, names
    return None


def _record(place: str, named_cells: Iterable[tuple[str, Any]]) -> Record:
    cells: dict[str, Any] = {}
    for name, cell in named_cells:
        if name in COLUMNS and not _is_empty(cell) and cells.setdefault(name, cell) != cell:
            raise UsageError(f"{place}: two columns are named {name}, and they differ. Rename one.")
    return Record(place, cells)


def _records_below_header(rows: NumberedRows, cells_can_spill: bool) -> Iterator[Record]:
    _, header = _find_header(rows) or ("", [])
    for place, row in rows:
        if cells_can_spill and not all(map(_is_empty, row[len(header) :])):
            raise UsageError(f"{place} has more cells than the header. Put quotes around text that holds a separator.")
        record = _record(place, zip(header, row, strict=False))
        if record.cells and _name(record.cells.get("url")) != "url":  # pasted tables repeat their header
            yield record


def _no_header(path: Path) -> UsageError:
    return UsageError(f"{path.name} has no column named url. The columns that are read: {', '.join(COLUMNS)}.")


def _delimited_rows(lines: Iterable[str], separator: str, strict: bool) -> NumberedRows:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            yield f"line {line}", row
            line = reader.line_num + 1
    except csv.Error:
        raise UsageError(
            f'line {line} has a stray quote. Put quotes around the whole cell, and double those in it: "".'
        ) from None


def _delimited_records(path: Path, file: IO[str]) -> Iterator[Record]:
    start = file.readlines(2**20)
    csv.field_size_limit(LIMIT_MB * 2**20)
    headers = {separator: _find_header(_delimited_rows(start, separator, False)) for separator in SEPARATORS}
    if not (widths := {separator: len(header[1]) for separator, header in headers.items() if header}):
        raise _no_header(path)
    separator = max(widths, key=widths.__getitem__)
    return _records_below_header(_delimited_rows(chain(start, file), separator, True), True)


def _workbook_records(path: Path) -> Iterator[Record]:
    import openpyxl

    def rows(sheet: Any) -> NumberedRows:
        sheet.reset_dimensions()  # some programs state them wrongly
        return ((f"{sheet.title}, row {n}", row) for n, row in enumerate(sheet.iter_rows(values_only=True), 1))

    content = io.BytesIO(read_bytes(path, LIMIT_MB))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > LIMIT_MB * 2**20:
            raise UsageError(f"{path.name} is larger, unpacked, than the limit of {LIMIT_MB} MB.")
        workbook = openpyxl.load_workbook(content, read_only=True, data_only=True)
        sheets = [
            sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible" and _find_header(rows(sheet))
        ]
        if not sheets:
            raise _no_header(path)
        for sheet in sheets:
            yield from _records_below_header(rows(sheet), False)
    except UsageError:
        raise
    except Exception:  # zipfile, zlib, the XML parser and openpyxl each fail in several ways of their own
        raise UsageError(f"{path.name} is not an XLSX workbook, or is damaged or locked with a password.") from None


def _json_records(file: IO[str]) -> Iterator[Record]:
    for number, line in enumerate(file, 1):
        if line := line.strip().lstrip("\ufeff"):
            value = None
            with suppress(ValueError, RecursionError):
                value = json.loads(line, strict=False)
            if not isinstance(value, dict):
                raise UsageError(f"line {number} is not a JSON object. JSON Lines has one whole object on each line.")
            yield _record(f"line {number}", ((_name(key), cell) for key, cell in value.items()))
