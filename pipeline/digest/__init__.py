"""The digest: chosen for each reader, and delivered once a day."""

from pipeline.digest.sent import HEADINGS, SentDigest, sent_digest

__all__ = ["HEADINGS", "SentDigest", "sent_digest"]
