"""Homes for tests, and the command run in them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import tomlkit

from pipeline.home import Home

COMMAND = str(Path(sys.executable).with_name("vedette"))
SHARED_DATA = Path(__file__).parents[3] / "shared" / "data"
needs_shared_data = pytest.mark.skipif(not SHARED_DATA.is_dir(), reason="the real sample data is absent")

DEFAULTS = {
    "languages": ["en"],
    "interests": ["A competitor buys another company"],
    "competitors": [{"name": "Norvane"}, {"name": "Quillon"}],
    "network": {"allow_private": ["127.0.0.1"], "delay_seconds": 0},
    "model": {"meaning": False},
}


def require(found, what):
    """Skips a test whose program is not installed. In CI that is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


class ScratchHome(Home):
    def __init__(self, path, **settings):
        self.path, self.values = path, dict(DEFAULTS)
        path.mkdir(parents=True, exist_ok=True)
        self.configure(**settings)

    def configure(self, **settings):
        self.values |= settings
        (self.path / "vedette.toml").write_text(tomlkit.dumps(self.values), encoding="utf-8")
        super().__init__(self.path)

    def start(self, *words, **options):
        return subprocess.Popen([COMMAND, "--home", self.path, *map(str, words)], text=True, **options)

    def run(self, *words, status=0, **options):
        """Runs the real command. With `status=None`, any exit status will do."""
        command = [COMMAND, "--home", self.path, *map(str, words)]
        done = subprocess.run(command, text=True, capture_output=True, check=False, **options)
        assert status in (None, done.returncode), f"exit {done.returncode}: {done.stderr}"
        return done

    def add(self, *rows):
        """Imports rows, giving each a url where it has none."""
        from pipeline.exchange.importing import import_file

        lines = (json.dumps({"url": f"https://news.example/{os.urandom(8).hex()}"} | row) for row in rows)
        (self.path / "rows.jsonl").write_text("\n".join(lines))
        return import_file(self, self.path / "rows.jsonl")

    def exported(self):
        from pipeline.exchange.exporting import exported_items

        return list(exported_items(self))

    def close(self):
        if "db" in vars(self):
            self.db.engine.dispose()
