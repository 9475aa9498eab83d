"""The digest as one message to a Slack or Teams webhook."""

import json
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pipeline.chat import slack, teams
from pipeline.chat.lines import paragraphs
from pipeline.digest.edition import Edition
from pipeline.digest.wording import Wording
from pipeline.outcomes import Refused, Unconfirmed
from pipeline.settings.delivery import Chat

if TYPE_CHECKING:
    import httpx

FORMATS = {"slack": slack, "teams": teams}
TIMEOUT_SECONDS = 30
LONGEST_WAIT_SECONDS = 30


@dataclass
class Webhook:
    settings: Chat
    name = "chat"

    def fits(self, edition: Edition, say: Wording) -> bool:
        return len(self._body(edition, say)) <= FORMATS[self.settings.type].LIMIT_BYTES

    def send(self, edition: Edition, say: Wording, handing_over: Callable[[], None]) -> None:
        url = self.settings.url.get_secret_value() or os.environ.get(self.settings.url_variable or "", "").strip()
        if not url:
            raise Refused(f"the environment variable {self.settings.url_variable} is not set")
        body = self._body(edition, say)
        handing_over()
        reply = _post(url, body)
        if reply.status_code == 429:
            asked = reply.headers.get("Retry-After", "")
            if (seconds := int(asked) if asked.isdecimal() else 1) <= LONGEST_WAIT_SECONDS:
                time.sleep(seconds)
                reply = _post(url, body)
        if not reply.is_success:
            # Slack names the fault in one word. Any longer reply might quote the address, which is the secret.
            word = reply.text if reply.text.isidentifier() and len(reply.text) < 40 else reply.reason_phrase
            raise (Unconfirmed if reply.status_code == 504 else Refused)(f"it answered {reply.status_code} {word}")

    def _body(self, edition: Edition, say: Wording) -> bytes:
        message = FORMATS[self.settings.type].message(edition.subject, paragraphs(edition, say))
        return json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode()


def _post(url: str, body: bytes) -> "httpx.Response":
    import httpx

    try:
        return httpx.post(url, content=body, headers={"Content-Type": "application/json"}, timeout=TIMEOUT_SECONDS)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
        raise Refused("the webhook cannot be reached") from None
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        raise Refused("the webhook's address is not valid") from None
    except httpx.HTTPError:
        raise Unconfirmed("the webhook gave no answer") from None
