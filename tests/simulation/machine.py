"""What Vedette runs on: a disk that fills, a database that restarts, and a mail server that hangs."""

import asyncio
import subprocess
from contextlib import suppress

import psutil

from tests.support.operations import alive, family
from tests.support.servers import Mailbox, wait_until


def _server_processes(postgres):
    with suppress(FileNotFoundError, psutil.NoSuchProcess):
        return family(psutil.Process(int((postgres.folder / "data" / "postmaster.pid").read_text().split()[0])))
    return []


def _limit_files(process, size, user=None):
    """Asks as the process's own user, which takes no privilege. The process may have ended meanwhile."""
    subprocess.run(["prlimit", f"--pid={process.pid}", f"--fsize={size}:"], user=user, capture_output=True, check=False)


def fill_disk(process, postgres):
    """From now on, neither the process nor its database server can write a byte to a file."""
    _limit_files(process, 0)
    for member in _server_processes(postgres) if postgres else []:
        _limit_files(member, 0, postgres.user)


def free_disk(process, postgres):
    if process.is_alive():
        _limit_files(process, "unlimited")
    if postgres:
        restart(postgres)  # it stops when it cannot write its log


def restart(postgres):
    """As after a crash: nothing is flushed, and the server recovers from its log."""
    if members := _server_processes(postgres):
        with suppress(subprocess.CalledProcessError):  # a full disk may stop it first
            postgres.stop()
    wait_until(lambda: not alive(members))
    postgres.start()


class HangingMailbox(Mailbox):
    """Keeps the mail to those in `unanswered`, and never says so."""

    unanswered = ()

    async def handle_DATA(self, server, session, envelope):
        reply = await super().handle_DATA(server, session, envelope)
        if envelope.rcpt_tos[0] in self.unanswered:
            await asyncio.Event().wait()
        return reply
