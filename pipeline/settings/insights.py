"""[leads] and [report]"""

from pydantic import Field

from pipeline.settings.section import Address, Section, Text


class Leads(Section):
    interests: list[Text] = Field(
        [
            "A competitor wins a contract from a customer",
            "A customer places an order",
            "A customer chooses a competitor as its supplier",
            "A competitor signs a partnership agreement",
            "A public tender is opened or awarded",
        ],
        min_length=1,
    )


class Report(Section):
    top_stories: int = Field(5, ge=1, le=50)  # for each competitor
    mail_to: list[Address] = []
    mail_day: int = Field(2, ge=1, le=28)  # on the night of the 1st, the month's last day is still to be collected
