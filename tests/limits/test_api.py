"""Schemathesis against the real server: every reply must be as the API's description says."""

import os
import subprocess
from pathlib import Path

from pipeline.collect import collect
from pipeline.desk import access
from pipeline.prepare import prepare
from pipeline.rank.score import score
from tests.support.homes import COMMAND
from tests.support.operations import publish
from tests.support.web import serving

EXAMPLES = os.environ.get("API_EXAMPLES", "10")  # for each call


def test_the_api_keeps_to_its_description(home, site):
    home.configure(sources=[publish(site, "press", range(4))])
    for stage in (collect, prepare, score):
        stage(home)
    token = access.create_token(home, "fuzz", "local")
    with serving(home) as address:
        command = [
            *(Path(COMMAND).with_name("schemathesis"), "run", f"{address}/api/openapi.json"),
            *("--header", f"Authorization: Bearer {token}", "--checks", "all", "--max-examples", EXAMPLES),
            *("--generation-deterministic", "--suppress-health-check", "all", "--request-timeout", "120"),
        ]
        direct = os.environ | {"no_proxy": "127.0.0.1"}
        done = subprocess.run(command, cwd=home.path, env=direct, capture_output=True, text=True, check=False)
    print(done.stdout, done.stderr)
    assert done.returncode == 0
