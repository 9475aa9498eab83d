"""[web]"""

from urllib.parse import urlsplit

from pydantic import Field, field_validator

from pipeline.settings.section import Section, Text

DEFAULT_PORT = 8000
LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")


class Web(Section):
    base_url: Text | None = None
    link_days: int = Field(14, ge=1, le=3650)
    session_days: int = Field(90, ge=1, le=400)  # browsers keep no cookie for longer

    @field_validator("base_url")
    @classmethod
    def _origin(cls, address: str | None) -> str | None:
        if address is None:
            return None
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or parts.username:
            raise ValueError("give an address such as https://vedette.example.com")
        if parts.path.strip("/") or parts.query or parts.fragment:
            raise ValueError("the pages need a host name of their own, with no path after it")
        return f"{parts.scheme}://{parts.netloc.lower()}"

    @property
    def port(self) -> int:
        """Where `serve` listens by default, so that links to this machine open."""
        parts = urlsplit(self.base_url or "")
        return (parts.scheme == "http" and parts.hostname in LOOPBACK_NAMES and parts.port) or DEFAULT_PORT

    def is_https_host(self, host: str | None) -> bool:
        parts = urlsplit(self.base_url or "")
        return parts.scheme == "https" and host == parts.hostname
