"""The web pages and the JSON API."""

from vedette.web.server import serve

__all__ = ["serve"]
