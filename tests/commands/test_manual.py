"""What the manual names exists, and what exists is in the manual."""

import re
import shlex
import tomllib
from pathlib import Path
from typing import get_args

import pytest
import typer
from pydantic import BaseModel

from pipeline.settings import Settings, parse_settings
from scrapers.source import Source, source_type, type_names
from vedette.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
COMMAND = typer.main.get_command(app)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
TUTORIAL = ROOT / "docs/adding-a-source.md"  # its examples are of a type that the reader is yet to write


def blocks(page, *languages):
    return [body for kind, body in re.findall(r"```(\w*)\n(.*?)```", page.read_text(), re.S) if kind in languages]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def code(page):
    lines = [line for block in blocks(page, "sh", "console", "crontab") for line in block.splitlines()]
    return lines + [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def models_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [source_type(name) for name in type_names()] if annotation is Source else [annotation]
    return [model for part in get_args(annotation) for model in models_in(part)]


def real_keys(model=Settings, section=""):
    for name, field in model.model_fields.items():
        inner = models_in(field.annotation)
        if section or not inner:
            yield section, name
        for each in inner:
            yield from real_keys(each, f"{section}.{name}".lstrip("."))


def test_the_settings_page_lists_exactly_the_real_keys():
    listed = set()
    for heading, body in re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", prose(ROOT / "docs/settings.md"), re.S | re.M):
        section = heading.strip("`[]") if "[" in heading else ""
        listed |= {
            (section, key) for cell in re.findall(r"^\|(.*?)\|", body, re.M) for key in re.findall(r"`(\w+)`", cell)
        }
    assert listed == set(real_keys())


@pytest.mark.parametrize("page", [page for page in PAGES if page != TUTORIAL], ids=lambda page: page.name)
def test_examples_of_settings_are_valid(page):
    for block in blocks(page, "toml"):
        example = tomllib.loads(block)
        competitors = {one["name"]: one for one in [{"name": "Norvane"}, *example.get("competitors", [])]}
        parse_settings({"languages": ["en"], "interests": ["x"], **example, "competitors": [*competitors.values()]})


@each_page
def test_variables_are_real(page):
    others = {"HOME", "COMMAND", "DEBUG", "KEY", "SECTION__KEY"}
    keys = {f"{section}.{key}".lstrip(".").replace(".", "__").upper() for section, key in real_keys()}
    assert set(re.findall(r"VEDETTE_([A-Z_]+)", page.read_text())) <= keys | others


@each_page
def test_commands_and_their_options_are_real(page):
    for line in code(page):
        for typed in re.findall(r"(?<![\w/.:@-])vedette ([^|&#)]*)", re.sub(r'"[^"]*"', "TEXT", line)):
            command, words = COMMAND, iter(shlex.split(re.sub(r"[\[\]]", "", typed)))
            for word in words:
                if word.startswith("--"):
                    real = [name for option in command.params for name in (*option.opts, *option.secondary_opts)]
                    assert word in (*real, "--help"), line
                    if word == "--home":
                        next(words)
                elif word in getattr(command, "commands", ()):
                    command = command.commands[word]
                else:
                    assert command is not COMMAND or word.isupper(), line


def test_every_command_is_listed():
    assert set(COMMAND.commands) <= set(code(ROOT / "docs/getting-started.md"))


@each_page
def test_make_targets_and_source_files_exist(page):
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.M)
    for line in code(page):
        assert set(re.findall(r"\bmake ([\w-]+)", line)) <= set(targets)
        for module in re.findall(r"-m (benchmarks\.\w+)", line):
            assert (ROOT / f"{module.replace('.', '/')}.py").exists(), line
        if re.fullmatch(r"(dags|vedette|pipeline|scrapers|models|tests)/[a-z_/.]*", line):
            assert (ROOT / line).exists() or page == TUTORIAL, line


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], link
