"""A home: the folder with vedette.toml, and the database that it names."""

from datetime import date
from functools import cached_property
from pathlib import Path

from pipeline import clock
from pipeline.settings import FILE_NAME, load_settings
from pipeline.store.database import Database


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.settings = load_settings(self.path / FILE_NAME)

    @cached_property
    def db(self) -> Database:
        return Database(self.settings.database.get_secret_value(), self.path)

    def today(self) -> date:
        return clock.now().astimezone(self.settings.timezone).date()
