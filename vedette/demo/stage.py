"""The demo's home, and the servers around it."""

import email
import email.policy
import json
import shutil
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from aiosmtpd.controller import Controller

from pipeline import clock
from pipeline.errors import UsageError, VedetteError
from pipeline.home import Home
from pipeline.settings import FILE_NAME
from vedette.demo.news import OUTLETS
from vedette.demo.site import FictionalWeb

ANALYST = "analyst@example.com"
MARKER = "demo.json"
INBOX = "inbox"


def new_home(path: Path, meaning: bool, web_port: int | None) -> Home:
    """Replaces an earlier demo's data, but never that of a home which someone has made their own."""
    settings, marker = path / FILE_NAME, path / MARKER
    if settings.exists() or any(path.glob("vedette.db*")):
        if not marker.exists() or not settings.exists() or _marker(path)["settings"].encode() != settings.read_bytes():
            raise UsageError(f"{path} has settings of its own. Name another folder: vedette --home FOLDER demo")
        for file in path.glob("vedette.db*"):
            file.unlink()
        shutil.rmtree(path / INBOX, ignore_errors=True)
    site_port, mail_port, free_port = _free_ports(3)
    site = f"http://127.0.0.1:{site_port}"
    feeds = (
        f'[[sources]]\nname = "{outlet}"\ntype = "feed"\nurl = "{site}/{outlet}/feed.xml"\n'
        for outlet, _ in OUTLETS.values()
    )
    text = Template((files("vedette.demo") / "settings.toml").read_text(encoding="utf-8")).substitute(
        site=site,
        feeds="\n".join(feeds),
        meaning=json.dumps(meaning),
        mail_port=mail_port,
        web_port=web_port or free_port,
        analyst=ANALYST,
    )
    path.mkdir(parents=True, exist_ok=True)
    facts = {"settings": text, "site_port": site_port, "mail_port": mail_port, "second_day": clock.now().isoformat()}
    marker.write_text(json.dumps(facts))
    settings.write_text(text, encoding="utf-8")
    home = Home(path)
    if home.settings.database:
        raise UsageError("The demo keeps its invented news out of your database. Unset VEDETTE_DATABASE.")
    return home


def _marker(path: Path) -> dict[str, Any]:
    return json.loads((path / MARKER).read_text())


def second_day(home: Home) -> datetime:
    return datetime.fromisoformat(_marker(home.path)["second_day"])


def _free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Inbox:
    """Saves each mail as it came, and its HTML as a page."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:
        self.folder.mkdir(exist_ok=True)
        path = self.folder / f"{clock.now():%Y-%m-%d-%H%M%S}.eml"
        path.write_bytes(envelope.content)
        if page := email.message_from_bytes(envelope.content, policy=email.policy.default).get_body(("html",)):
            path.with_suffix(".html").write_text(page.get_content(), encoding="utf-8")
        return "250 OK"


@contextmanager
def surroundings(home: Home) -> Iterator[None]:
    """Serves the fictional web and the mail server for a demo's home. Does nothing for any other."""
    with ExitStack() as running:
        if (home.path / MARKER).exists():
            facts = _marker(home.path)
            mail = Controller(Inbox(home.path / INBOX), "127.0.0.1", facts["mail_port"], ready_timeout=30)
            try:
                web = running.enter_context(FictionalWeb(facts["site_port"], second_day(home)))
                mail.start()
            except OSError as error:
                raise VedetteError(
                    f"The demo's servers cannot start: {error.strerror}. Is it running already?"
                ) from None
            running.callback(mail.stop)
            threading.Thread(target=web.serve_forever, daemon=True).start()
            running.callback(web.shutdown)
        yield
