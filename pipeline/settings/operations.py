"""[schedule] and [retention]"""

import re
from datetime import time
from typing import Annotated

from pydantic import BeforeValidator, Field, SecretStr, field_validator

from pipeline.settings.section import Address, Section

LATEST_DAILY = time(22)


def _time_of_day(value: object) -> time:
    # Left to pydantic, `daily = 7` would be seven seconds past midnight.
    if not (match := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(:00)?", str(value).strip())):
        raise ValueError(f'{str(value)!r} is not a time on the 24-hour clock, such as "06:30"')
    return time(int(match[1]), int(match[2]))


TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]


class Schedule(Section):
    daily: TimeOfDay = time(6)
    nightly: TimeOfDay = time(2)
    operator: Address | None = None
    retries: int = Field(2, ge=0, le=10)
    retry_minutes: float = Field(5, ge=0, le=60)
    workers: int = Field(1, ge=1, le=64)  # how many `prepare` tasks share the work
    airflow_database: SecretStr | None = None
    broker: SecretStr | None = None

    @field_validator("daily")
    @classmethod
    def _ends_before_midnight(cls, daily: time) -> time:
        if daily > LATEST_DAILY:
            raise ValueError(f"start by {LATEST_DAILY:%H:%M}, or a slow run would leave its day without a digest")
        return daily


class Retention(Section):
    text_days: int | None = Field(None, ge=30, le=36_500)  # younger items may still be mailed, or join a story
