import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from models.metrics import average_precision
from pipeline.errors import UsageError
from pipeline.exchange.exporting import exported_items
from pipeline.home import Home
from pipeline.leads.marks import list_leads
from pipeline.report.editing import PINNED, mark_of
from tests.support.homes import COMMAND
from vedette.demo.news import all_pieces
from vedette.demo.script import mailed_today
from vedette.demo.stage import new_home, second_day

ROOT = Path(__file__).parents[2]


def test_the_demo_runs_two_days_and_learns(tmp_path):
    done = subprocess.run([COMMAND, "demo"], cwd=tmp_path, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert "invented" in done.stdout
    first, second = (page.read_text() for page in sorted((tmp_path / "vedette-demo" / "inbox").glob("*.html")))
    assert str(tmp_path / "vedette-demo" / "inbox") in done.stdout
    assert "signs deal to buy" in second and "signs deal to buy" not in first
    assert "€790" in second and "sailing" not in first + second
    home = Home(tmp_path / "vedette-demo")
    items = list(exported_items(home))
    assert len(items) > 250 and len({item["language"] for item in items}) >= 5
    truth = {piece.title: piece.relevant for piece in all_pieces(second_day(home)).values()}
    voted = {item["story"] for item in items if item["relevant"] is not None}
    unseen = [item for item in items if item["competitors"] and item["story"] not in voted and item["title"] in truth]
    scores, relevant = np.array([item["score"] for item in unseen]), np.array([truth[item["title"]] for item in unseen])
    assert average_precision(relevant, scores[None])[0] > 0.95
    assert np.median(scores[relevant]) > 0.5 > np.median(scores[~relevant])
    (update,) = (story for story in mailed_today(home) if story.is_update)
    assert "signs deal" in update.title and mark_of(home, update.development)[0] == PINNED
    assert [lead.party in lead.story.title for lead in list_leads(home, ["en"])] == [True, True]
    assert len({item["story"] for item in items if "Skua" in item["title"]}) == 1


def test_the_demo_never_replaces_a_home_in_use(make_home, tmp_path):
    with pytest.raises(UsageError, match="settings of its own"):
        new_home(make_home().path, False, None)
    new_home(tmp_path / "demo", False, None)
    settings = new_home(tmp_path / "demo", False, None).path / "vedette.toml"
    settings.write_text(settings.read_text().replace("Tessaro", "Our real rival"))
    with pytest.raises(UsageError, match="settings of its own"):
        new_home(tmp_path / "demo", False, None)


def test_the_wheel_holds_all_that_the_demo_needs(tmp_path):
    uv = shutil.which("uv") or ROOT / ".tools" / "bin" / "uv"
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "unpacked")
    assert list((tmp_path / "unpacked" / "vedette" / "dags").glob("*.py"))
    # The current folder comes first on the path, so these packages hide the checkout's.
    words = [sys.executable, "-m", "vedette", "--home", tmp_path / "home", "demo", "--no-meaning"]
    done = subprocess.run(words, cwd=tmp_path / "unpacked", text=True, capture_output=True)
    assert done.returncode == 0 and "Norvane" in done.stdout, done.stderr
