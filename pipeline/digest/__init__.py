"""The digest: chosen for each reader, and delivered once a day."""

from collections.abc import Callable, Sequence

from pipeline.digest.sent import HEADINGS, SentDigest, sent_digest
from pipeline.home import Home
from pipeline.runs import Run

__all__ = ["HEADINGS", "SentDigest", "digest", "sent_digest"]


def digest(
    home: Home, dry_run: bool = False, resend: Sequence[str] = (), show: Callable[[str], None] = lambda _: None
) -> Run:
    """`resend` names those whose digest with an unknown outcome did not arrive. `show` gets a dry run's texts."""
    from pipeline.digest.delivery import deliver_all, preview_all  # `status` imports this package, and must be quick

    return preview_all(home, show) if dry_run else deliver_all(home, resend)
