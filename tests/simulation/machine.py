"""What Vedette runs on: a disk that fills, a database that restarts, and a mail server that hangs."""

import asyncio
import errno
import os
import resource
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.support.servers import Mailbox


class Disk:
    """A small tmpfs of its own. Where mounting is not permitted, a process's file-size limit stands in for it."""

    def __init__(self):
        self.path = Path(tempfile.mkdtemp(prefix="vedette-disk-"))
        self.path.chmod(0o1777)  # PostgreSQL may run as another user
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=300m", "none", self.path], capture_output=True, check=False)
        self.is_own = os.path.ismount(self.path)

    def fill(self, process):
        if not self.is_own:
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, 0))
            return
        with (self.path / "ballast").open("ab", buffering=0) as ballast:
            try:
                while True:
                    ballast.write(bytes(2**20))
            except OSError as error:
                assert error.errno == errno.ENOSPC

    def free(self):
        (self.path / "ballast").unlink(missing_ok=True)

    def close(self):
        if self.is_own:
            subprocess.run(["umount", "--lazy", self.path], check=True)  # this process keeps SQLite's lock file open
        shutil.rmtree(self.path)


def restart(postgres):
    """As after a crash: nothing is flushed, and the server recovers from its log."""
    with suppress(subprocess.CalledProcessError):  # a full disk may have stopped it already
        postgres.stop()
    postgres.start()


class HangingMailbox(Mailbox):
    """Keeps the mail to those in `unanswered`, and never says so."""

    unanswered = ()

    async def handle_DATA(self, server, session, envelope):
        reply = await super().handle_DATA(server, session, envelope)
        if envelope.rcpt_tos[0] in self.unanswered:
            await asyncio.Event().wait()
        return reply
