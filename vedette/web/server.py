"""Listening, and telling the operator how to get in."""

import ipaddress
import logging
import socket
import sys
from contextlib import suppress
from threading import Thread

from pipeline.desk import access
from pipeline.desk.live import warm_up
from pipeline.errors import VedetteError
from pipeline.home import Home
from pipeline.readers import LOCAL

log = logging.getLogger(__name__)


def serve(home: Home, host: str = "127.0.0.1", port: int | None = None, user: str | None = None) -> None:
    """Serves until interrupted. With `user`, it always prints a link that signs them in."""
    import uvicorn

    from vedette.web.app import create_app

    with _listen(host, home.settings.web.port if port is None else port) as listener:
        app = create_app(home)
        _announce(home, listener, user)
        Thread(target=warm_up, args=[home], daemon=True).start()
        # No access log: addresses hold the tokens of digests and sign-in links.
        config = uvicorn.Config(
            app, log_config=None, access_log=False, server_header=False, timeout_graceful_shutdown=5
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise VedetteError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small reply waits 40 ms for an ACK
    return listener


def _announce(home: Home, listener: socket.socket, user: str | None) -> None:
    host, port = listener.getsockname()[:2]
    bound = ipaddress.ip_address(host)
    name = "localhost" if bound.is_unspecified else f"[{host}]" if bound.version == 6 else host
    address = f"http://{name}:{port}"
    access.note_served_address(home, address)
    log.info("Vedette is at %s. Ctrl-C stops it.", address)
    # A service's output goes to a log, which is no place for a way in.
    if user or sys.stdout.isatty() or (bound.is_loopback and not home.settings.recipients):
        print("Sign in:", access.sign_in_link(home, user or LOCAL, address), flush=True)
    else:
        log.info("To sign in, ask for a link on that page, or run `vedette login`.")
