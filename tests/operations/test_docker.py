"""What can be known of the Docker files without an engine: that Vedette accepts what they give it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import typer
import yaml

from pipeline.settings import load_settings
from vedette.cli import app

DOCKER = Path(__file__).parents[2] / "docker"
SERVICES = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]
needs_compose = pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not installed")


def configure(folder, **variables):
    shutil.copy(DOCKER / "compose.yaml", folder)
    shutil.copy(DOCKER / ".env.example", folder / ".env")
    command = ["docker-compose", "config", "--format=json"]
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("name", [name for name, service in SERVICES.items() if "build" in service])
def test_each_service_runs_a_real_command(name):
    word, *options = SERVICES[name]["command"]
    assert typer.main.get_command(app).commands[word].make_context(word, options).params


def test_ports_are_published_on_loopback_only():
    assert {port.split(":")[0] for service in SERVICES.values() for port in service.get("ports", ())} == {"127.0.0.1"}


def test_the_example_settings_load():
    assert load_settings(DOCKER / "settings" / "vedette.example.toml").email.host in SERVICES


@needs_compose
def test_there_is_no_default_password(tmp_path):
    refusal = configure(tmp_path)
    assert refusal.returncode and "POSTGRES_PASSWORD" in refusal.stderr


@needs_compose
@pytest.mark.parametrize("celery", [{}, {"COMPOSE_PROFILES": "celery,translate", "REDIS_PASSWORD": "b"}])
def test_the_environment_chooses_the_executor(tmp_path, monkeypatch, celery):
    services = json.loads(configure(tmp_path, POSTGRES_PASSWORD="a", **celery).stdout)["services"]
    for name, value in services["airflow"]["environment"].items():
        monkeypatch.setenv(name, value)
    schedule = load_settings(DOCKER / "settings" / "vedette.example.toml").schedule
    assert ("worker" in services, bool(schedule.broker), schedule.workers) == (
        bool(celery),
        bool(celery),
        2 if celery else 1,
    )
