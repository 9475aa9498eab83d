"""The environment in which Airflow runs for a home."""

import json
import os
import secrets
import shlex
import sys
from pathlib import Path
from urllib.parse import urlsplit

from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.operations.schedule import dags_folder
from pipeline.store import state

# -P: the current folder, which may hold a folder named airflow, stays off the import path.
AIRFLOW = [sys.executable, "-P", "-m", "airflow"]
VEDETTE = [sys.executable, "-P", "-m", "vedette"]
USER = "admin"

# The operator's own AIRFLOW__ variables override these.
TUNING = {
    "CORE__HOSTNAME_CALLABLE": "socket.gethostname",
    "CORE__DAGBAG_IMPORT_TIMEOUT": "120",  # a busy machine must not look like a broken DAG
    "DAG_PROCESSOR__DAG_FILE_PROCESSOR_TIMEOUT": "150",
    "API__INSTANCE_NAME": "Vedette",
    "DAG_PROCESSOR__PARSING_PROCESSES": "1",
    "DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "60",
    "DAG_PROCESSOR__PRINT_STATS_INTERVAL": "0",
    "LOGGING__COLORED_CONSOLE_LOG": "False",
    "LOGGING__UVICORN_LOGGING_LEVEL": "WARNING",
    "LOGGING__NAMESPACE_LEVELS": "http.access=WARNING",
    "WORKERS__EXECUTION_API_TIMEOUT": "30",
    "CELERY__WORKER_CONCURRENCY": "2",
    "CELERY__OPERATION_TIMEOUT": "30",
}


def airflow_folder(home: Home) -> Path:
    return home.path / "airflow"


def password_file(home: Home) -> Path:
    return airflow_folder(home) / "passwords.json"


def password(home: Home) -> str:
    """Made on first use. Left to Airflow, the file would be readable by all and the password logged."""
    file = password_file(home)
    if not file.exists() or not file.stat().st_size:
        file.touch(0o600)
        file.write_text(json.dumps({USER: secrets.token_urlsafe(18)}) + "\n")
    try:
        return json.loads(file.read_bytes())[USER]
    except (ValueError, KeyError, TypeError):
        raise UsageError(f'{file} must hold {{"{USER}": "PASSWORD"}}. Delete it to get a new password.') from None


def environment(home: Home, api_url: str) -> dict[str, str]:
    folder, schedule = airflow_folder(home), home.settings.schedule
    folder.mkdir(0o700, exist_ok=True)
    (folder / "logs").mkdir(exist_ok=True)
    database = _airflow_database(home)
    tuning = TUNING | {"CORE__PARALLELISM": "32" if schedule.broker else str(max(2, schedule.workers))}
    # These override the shell's, which may belong to another Airflow: we must never migrate that one's database.
    fixed = {
        "CORE__DAGS_FOLDER": str(dags_folder()),
        "CORE__LOAD_EXAMPLES": "False",
        "CORE__DAGS_ARE_PAUSED_AT_CREATION": "False",
        "CORE__EXECUTOR": "CeleryExecutor" if schedule.broker else "LocalExecutor",
        "CORE__EXECUTION_API_SERVER_URL": f"{api_url}/execution/",
        "CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS": "False",
        "CORE__SIMPLE_AUTH_MANAGER_USERS": f"{USER}:admin",
        "CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": str(password_file(home)),
        "DATABASE__SQL_ALCHEMY_CONN": database,
        "LOGGING__BASE_LOG_FOLDER": str(folder / "logs"),
        "API__SECRET_KEY": _shared_key(home, "airflow secret key"),
        "API_AUTH__JWT_SECRET": _shared_key(home, "airflow token key"),
    }
    if schedule.broker:
        fixed |= {"CELERY__BROKER_URL": schedule.broker.get_secret_value(), "CELERY__RESULT_BACKEND": f"db+{database}"}
    no_proxy = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    return {
        **{f"AIRFLOW__{key}": value for key, value in tuning.items()},
        **{key: value for key, value in os.environ.items() if "__SQL_ALCHEMY_CONN_" not in key},
        **{f"AIRFLOW__{key}": value for key, value in fixed.items()},
        **dict.fromkeys(("no_proxy", "NO_PROXY"), ",".join(filter(None, [no_proxy, urlsplit(api_url).hostname]))),
        "AIRFLOW_HOME": str(folder),
        "AIRFLOW_CONFIG": str(folder / "airflow.cfg"),
        "VEDETTE_HOME": str(home.path),
        "VEDETTE_COMMAND": shlex.join(VEDETTE),
    }


def _airflow_database(home: Home) -> str:
    schedule = home.settings.schedule
    if schedule.broker and (home.db.file or not schedule.airflow_database):
        raise UsageError("Workers share PostgreSQL: with schedule.broker, set database and schedule.airflow_database.")
    if not schedule.airflow_database:
        return f"sqlite:///{airflow_folder(home) / 'airflow.db'}"
    scheme, _, rest = schedule.airflow_database.get_secret_value().partition("://")
    if not scheme.startswith("postgres"):
        raise UsageError("schedule.airflow_database: give postgresql://USER@HOST/NAME, or leave it out for SQLite.")
    theirs, ours = urlsplit(f"//{rest}"), home.db.url
    if (theirs.hostname, theirs.port or 5432, theirs.path) == (ours.host, ours.port or 5432, f"/{ours.database}"):
        raise UsageError("schedule.airflow_database is Vedette's own database. Give Airflow another.")
    return f"postgresql+psycopg2://{rest}"


def _shared_key(home: Home, name: str) -> str:
    """Kept in the database, where every worker finds it."""
    with home.db.write() as connection:
        return state.set_default(connection, name, secrets.token_urlsafe(64))
