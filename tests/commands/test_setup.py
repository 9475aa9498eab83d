import json
import subprocess
import sys
from datetime import timedelta

import pytest

from pipeline import clock
from pipeline.digest import digest
from pipeline.errors import UsageError
from pipeline.settings import load_settings
from pipeline.status import status
from tests.support.homes import COMMAND
from tests.support.servers import free_port, rss

MINIMAL = 'languages = ["de"]\ninterests = ["Übernahmen für größere Märkte"]\n\n[[competitors]]\nname = "Müller"\n'
HEAVY = {"numpy", "scipy", "scrapy", "spacy", "nltk", "onnxruntime", "fastapi", "alembic", "deap", "lxml", "airflow"}


def vedette(folder, *words, **options):
    return subprocess.run([COMMAND, "--home", folder, *words], text=True, capture_output=True, **options)


def test_init_finds_a_feed_and_leaves_a_home_that_runs(tmp_path, site, monkeypatch):
    monkeypatch.setenv("VEDETTE_MODEL__MEANING", "false")
    monkeypatch.setenv("VEDETTE_NETWORK__DELAY_SECONDS", "0")
    site.pages["/"] = '<html><head><link rel="alternate" type="application/rss+xml" href="/press.xml"></head></html>'
    site.pages["/press.xml"] = rss({"title": "We launch a robot for frozen goods", "link": f"{site.url}/1"})
    flags = "--language", "en,DE", "--no-search", "--allow-private", "127.0.0.1"
    made = vedette(tmp_path / "new", "init", "--competitor", f"Norvane={site.url}", *flags)
    assert made.returncode == 0, made.stderr
    assert "norvane-website" in made.stdout and "Coverage" in made.stdout
    assert vedette(tmp_path / "new", "run").returncode == 0
    (page,) = (tmp_path / "new" / "digests").glob("*.html")
    assert "We launch a robot for frozen goods" in page.read_text()
    assert vedette(tmp_path / "new", "init", "--competitor", "Other").returncode == 2


def test_init_asks_and_keeps_the_answers_as_text(tmp_path):
    answers = ['Q "uillon" {x}', "quillon.example", "", "en, pt-br", "They cut prices", "", "deepl"]
    answers += ["A@example.com", "smtp.example.com", "", ""]
    made = vedette(tmp_path, "init", "--no-check", input="\n".join(answers) + "\n")
    settings = load_settings(tmp_path / "vedette.toml")
    assert [(c.name, c.website) for c in settings.competitors] == [('Q "uillon" {x}', "https://quillon.example")]
    assert (settings.languages, settings.interests) == (["en", "pt-BR"], ["They cut prices"])
    assert (settings.translation.service, settings.email.sender) == ("deepl", "A@example.com")
    assert {source.type for source in settings.sources} == {"gdelt", "hackernews"}
    assert "base_url" in made.stderr and "personal, non-commercial" in made.stdout


def test_a_wrong_answer_leaves_no_file(tmp_path):
    made = vedette(tmp_path, "init", "--no-check", "--competitor", "Norvane", "--language", "Klingon")
    assert made.returncode == 2 and "Klingon" in made.stderr and not list(tmp_path.iterdir())


def test_check_names_what_fails_and_stores_nothing(make_home, site, mailbox):
    home = make_home(sources=[site.feed("news", rss({"title": "Norvane buys Halvik", "link": "https://a.example/1"}))])
    home.configure(email=mailbox.settings)
    assert "1 items" in home.run("check").stdout
    home.configure(email=mailbox.settings | {"port": free_port()})
    assert "failing" in home.run("check", status=3).stdout
    assert home.exported() == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_settings_read_the_same_however_they_were_saved(tmp_path, encoding, newline):
    (tmp_path / "vedette.toml").write_text(MINIMAL, encoding=encoding, newline=newline)
    settings = load_settings(tmp_path / "vedette.toml")
    assert (settings.interests, settings.competitors[0].name) == (["Übernahmen für größere Märkte"], "Müller")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MINIMAL + "alias = 1", r"competitors\[1\].alias: unknown key"),
        ("langauges = []\n" + MINIMAL, "langauges: unknown key"),
        ("_env_file = 'x'\n" + MINIMAL, "_env_file: unknown key"),
        ('timezone = "Mars/Base"\n' + MINIMAL, "timezone"),
        (MINIMAL + '[[competitors]]\nname = "müller"', "listed 2 times"),
        (MINIMAL + "[email\n", "line 6"),
    ],
)
def test_wrong_settings_are_named(tmp_path, text, message):
    (tmp_path / "vedette.toml").write_text(text)
    with pytest.raises(UsageError, match=message):
        load_settings(tmp_path / "vedette.toml")


def test_an_unreachable_database_is_one_line_without_the_password(make_home):
    failed = make_home(database=f"postgresql://vedette:hunter2@127.0.0.1:{free_port()}/x").run("status", status=1)
    assert (
        "The database failed" in failed.stderr and "hunter2" not in failed.stderr and "Traceback" not in failed.stderr
    )


def test_status_shows_sources_and_runs(home, site):
    home.configure(sources=[site.feed("good", rss()), site.feed("gone", (404, {}, ""))])
    assert [source["state"] for source in json.loads(home.run("status", "--json").stdout)["sources"]] == ["new", "new"]
    home.run("collect", status=3)
    found = json.loads(home.run("status", "--json").stdout)
    assert [(source["name"], source["state"]) for source in found["sources"]] == [("good", "ok"), ("gone", "failing")]
    assert [(run["stage"], run["outcome"]) for run in found["runs"]] == [("collect", "partial")]
    assert "404" in home.run("status").stdout


def test_status_notices_a_week_without_votes(make_home):
    home = make_home()
    digest(home)
    assert not any("voted" in warning for warning in status(home).warnings)
    with clock.set_to(clock.now() + timedelta(days=8)):
        assert any("Nobody has voted for 8 days" in warning for warning in status(home).warnings)


@pytest.mark.parametrize("command", ["--help", "status"])
def test_light_commands_import_no_heavy_library(make_home, site, command):
    home = make_home(sources=[site.feed("news", rss())])
    assert home.db
    words = [sys.executable, "-X", "importtime", "-m", "vedette", "--home", home.path, command]
    lines = subprocess.run(words, text=True, capture_output=True, check=True).stderr.splitlines()
    assert not HEAVY & {line.rpartition("|")[2].strip() for line in lines}
