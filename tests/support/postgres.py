"""A throwaway PostgreSQL server on loopback."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg2

from tests.support.servers import free_port


def programs():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(path).resolve().parent for path in found if path), None)


class Postgres:
    def __init__(self, durable=False):
        self.folder = Path(tempfile.mkdtemp(prefix="vedette-postgres-"))
        self.port = free_port()
        self.options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}" + ("" if durable else " -c fsync=off")
        self.user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self._call("initdb", "--username=vedette", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()

    def _call(self, program, *words):
        command = [programs() / program, "-D", self.folder / "data", *words]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self._call("pg_ctl", "start", "--wait", "-l", self.folder / "log", "-o", self.options)

    def stop(self):
        self._call("pg_ctl", "stop", "--wait", "--mode=immediate")

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        connection = psycopg2.connect(host="127.0.0.1", port=self.port, user="vedette", dbname="postgres")
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
        connection.close()
        return f"postgresql://vedette@127.0.0.1:{self.port}/{name}"
