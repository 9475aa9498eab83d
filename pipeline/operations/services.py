"""Child processes that start together, come back when they die, and stop together."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from pipeline.errors import VedetteError

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
START_SECONDS = 600
STOP_SECONDS = 15
RESTART_SECONDS = 10
PR_SET_PDEATHSIG = 1

log = logging.getLogger(__name__)


class Services:
    """Each writes to NAME.log in `logs`, or with no `logs`, to our own output."""

    def __init__(self, environment: dict[str, str], logs: Path | None) -> None:
        self.environment, self.logs = environment, logs
        self.commands: dict[str, list[str]] = {}
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, command: list[str]) -> None:
        output = (self.logs / f"{name}.log").open("ab") if self.logs else None
        self.commands[name] = command
        self.processes[name] = subprocess.Popen(
            command,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,  # Ctrl-C reaches us alone, and we stop them
            preexec_fn=_end_with_parent(),
        )
        if output:
            output.close()

    def run(self, name: str, command: list[str]) -> None:
        """Runs a step that the services depend on."""
        self.start(name, command)
        if self.processes[name].wait():
            raise self._failure(name)
        del self.processes[name]

    def wait_until(self, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            if ended := self._ended():
                raise self._failure(ended[0])
            if time.monotonic() > deadline:
                raise VedetteError(f"Not ready after {START_SECONDS} seconds. The logs are in {self.logs}.")
            time.sleep(0.5)

    def keep_alive(self) -> None:
        while True:
            time.sleep(RESTART_SECONDS)
            for name in self._ended():
                log.warning("%s\nStarting it again.", self._failure(name))
                _end(_in_sessions({self.processes[name].pid}))
                self.start(name, self.commands[name])

    def stop(self) -> None:
        _end(_in_sessions({process.pid for process in self.processes.values()}))

    def _ended(self) -> list[str]:
        return [name for name, process in self.processes.items() if process.poll() is not None]

    def _failure(self, name: str) -> VedetteError:
        where = f" See {self.logs / name}.log." if self.logs else ""
        return VedetteError(f"{name} ended with status {self.processes[name].returncode}.{where}")


@contextmanager
def supervising(environment: dict[str, str], logs: Path | None) -> Iterator[Services]:
    """A stop signal ends the block quietly, and nothing outlives it."""

    def interrupt(*_: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)  # an impatient second Ctrl-C must not cut the stopping short
        raise KeyboardInterrupt

    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup asks to ignore it
            signal.signal(number, interrupt)
    services = Services(environment, logs)
    try:
        yield services
    except KeyboardInterrupt:
        log.info("Stopping.")
    finally:
        services.stop()


def _end_with_parent() -> Callable[[], None] | None:
    """For when we are killed outright. Only Linux offers it."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def _in_sessions(leaders: set[int]) -> set[psutil.Process]:
    """Airflow gives each task a process group of its own, so signalling a service's group would miss them."""
    found = set()
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getsid(process.pid) in leaders:
                found |= {process, *process.children(recursive=True)}
    return found


def _end(processes: set[psutil.Process]) -> None:
    for number in (signal.SIGTERM, signal.SIGKILL):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        processes = set(psutil.wait_procs(processes, STOP_SECONDS if number == signal.SIGTERM else 2)[1])
