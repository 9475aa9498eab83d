"""The report as a file."""

import json
from typing import IO

from pipeline.home import Home
from pipeline.periods import Period
from pipeline.report.building import Report
from pipeline.report.sheets import as_data, write_workbook
from pipeline.report.writing import document, summary


def write_report(home: Home, report: Report, file: IO[bytes], format: str) -> None:
    """As text, html, xlsx or json."""
    if format == "xlsx":
        write_workbook(home, report, file)
    elif format == "json":
        file.write(json.dumps(as_data(home, report), ensure_ascii=False, default=str).encode() + b"\n")
    else:
        file.write((document if format == "html" else summary)(home, report).encode())


def file_stem(period: Period) -> str:
    return "vedette-report-" + (f"{period.first:%Y-%m}" if period.months == 1 else f"{period.first}-{period.last}")
