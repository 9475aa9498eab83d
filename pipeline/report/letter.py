"""The report as a mail. Mail programs show no SVG, so its body is a summary and the whole report is attached."""

from email.message import EmailMessage
from io import BytesIO

from pipeline.home import Home
from pipeline.mail import compose
from pipeline.periods import Period
from pipeline.report.building import build_report
from pipeline.report.exporting import file_stem
from pipeline.report.sheets import write_workbook
from pipeline.report.writing import document, render

XLSX = "vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Letter:
    """Made once for all readers who have the same languages."""

    def __init__(self, home: Home, period: Period, languages: list[str]) -> None:
        self.home, self.report = home, build_report(home, period, languages)
        self.document, self.workbook = document(home, self.report), BytesIO()
        write_workbook(home, self.report, self.workbook)

    def message(self, to: str, why: str) -> EmailMessage:
        """`why` tells the reader how they came to get it."""
        period, name = self.report.period, file_stem(self.report.period)
        text, html = (render(template, self.home, self.report, why=why) for template in ("mail.txt", "mail.html"))
        mail = compose(self.home, to, f"Vedette report: {period}", text, html)
        mail.add_attachment(self.document, subtype="html", cte="base64", filename=f"{name}.html")
        mail.add_attachment(self.workbook.getvalue(), "application", XLSX, filename=f"{name}.xlsx")
        return mail
