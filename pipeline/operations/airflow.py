"""Starts Airflow with Vedette's DAGs, and Celery workers for it."""

import logging
import socket
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import httpx

from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.operations.airflow_settings import AIRFLOW, USER, VEDETTE, airflow_folder, environment, password
from pipeline.store.locks import claim_in_file

log = logging.getLogger(__name__)


@dataclass
class Started:
    airflow_url: str
    web_url: str | None
    user: str
    password: str


def run_airflow(home: Home, host: str, port: int, web_port: int | None, announce: Callable[[Started], None]) -> None:
    """Runs until stopped. Not `airflow standalone`, which opens log servers on every interface."""
    _require("celery" if home.settings.schedule.broker else "airflow")
    from pipeline.operations.services import supervising

    folder, url = airflow_folder(home), _url(host, port)
    variables = environment(home, url)
    with claim_in_file(folder / "lock", ["airflow"]) as mine, supervising(variables, folder / "logs") as services:
        if not mine:
            raise UsageError(f"Airflow is already running for {home.path}.")
        if port == web_port:
            raise UsageError("--port and --web-port must differ.")
        _check_port(host, port, "--port")
        started = Started(url, _url(host, web_port) if web_port else None, USER, password(home))
        if web_port:
            _check_port(host, web_port, "--web-port")
            services.start("web", [*VEDETTE, "serve", "--host", host, "--port", str(web_port)])
        log.info("Starting Airflow, which can take a minute. Its logs are in %s.", services.logs)
        services.run("migrate", [*AIRFLOW, "db", "migrate"])
        services.start("api-server", [*AIRFLOW, "api-server", "--host", host, "--port", str(port)])
        # Before the scheduler starts: after downtime it would run the first missed day as well as the last.
        services.run("read-dags", [*AIRFLOW, "dags", "reserialize"])
        services.wait_until(lambda: bool(_get(f"{url}/api/v2/version")))
        services.start("scheduler", [*AIRFLOW, "scheduler", "--skip-serve-logs"])
        services.start("dag-processor", [*AIRFLOW, "dag-processor"])
        services.wait_until(lambda: _healthy(url) and (not web_port or bool(_get(f"{started.web_url}/healthz"))))
        announce(started)
        services.keep_alive()


def run_worker(home: Home, airflow_url: str, serve_logs: bool) -> None:
    """Runs until stopped."""
    _require("celery")
    from pipeline.operations.services import supervising

    if not home.settings.schedule.broker:
        raise UsageError("A worker takes its tasks from Redis: set schedule.broker, for `vedette airflow` too.")
    if not airflow_url.startswith(("http://", "https://")):
        raise UsageError("Give Airflow's address as http://HOST:PORT.")
    variables = environment(home, airflow_url.rstrip("/"))
    with tempfile.TemporaryDirectory(prefix="") as scratch, supervising(variables, None) as services:
        # A name and a pid file of its own, so that several can share a machine and a home.
        own = ["--celery-hostname", f"{Path(scratch).name}@{socket.gethostname()}", "--pid", f"{scratch}/pid"]
        services.start("worker", [*AIRFLOW, "celery", "worker", *own, *([] if serve_logs else ["--skip-serve-logs"])])
        services.keep_alive()


def _require(extra: str) -> None:
    spec = find_spec(extra)
    if not (spec and spec.origin):  # the home's airflow folder would pass for a package with no origin
        raise UsageError(f"This needs Vedette's {extra} extra: install vedette[{extra}], or use `make up`.")


def _url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _check_port(host: str, port: int, option: str) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise UsageError(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another {option}.") from None


def _get(url: str) -> httpx.Response | None:
    try:
        return httpx.get(url, trust_env=False).raise_for_status()
    except httpx.HTTPError:
        return None


def _healthy(url: str) -> bool:
    health = reply.json() if (reply := _get(f"{url}/api/v2/monitor/health")) else {}
    return all(health.get(part, {}).get("status") == "healthy" for part in ("scheduler", "dag_processor"))
