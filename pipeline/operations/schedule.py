"""What the DAGs need to know. It comes from the settings alone: Airflow asks every minute."""

from pathlib import Path
from typing import Any

from pipeline.settings import FILE_NAME, load_settings


def dags_folder() -> Path:
    root = Path(__file__).parents[2]
    in_wheel = root / "vedette" / "dags"
    return in_wheel if in_wheel.is_dir() else root / "dags"


def describe_schedule(home_path: Path) -> dict[str, Any]:
    settings = load_settings(home_path / FILE_NAME)
    schedule = settings.schedule
    return {
        "timezone": settings.timezone.key,
        "daily": f"{schedule.daily.minute} {schedule.daily.hour} * * *",
        "nightly": f"{schedule.nightly.minute} {schedule.nightly.hour} * * *",
        **schedule.model_dump(include={"operator", "retries", "retry_minutes", "workers"}),
        "dags": str(dags_folder()),
    }
