"""Parts the sources into groups that can be collected side by side."""

from collections import defaultdict

from pipeline.collect.roster import all_sources
from pipeline.links import text_hash
from pipeline.settings import Settings
from scrapers.source import Service

SITES_A_GROUP = 100
MOST_SITE_GROUPS = 6


def source_groups(settings: Settings) -> dict[str, list[str]]:
    """A host is in one group, since only one process can keep count of its requests."""
    sources = all_sources(settings)
    services = {source.host: source.type for source in sources if isinstance(source, Service)}
    site_groups = min(1 + sum(source.host not in services for source in sources) // SITES_A_GROUP, MOST_SITE_GROUPS)
    groups = defaultdict(list)
    for source in sources:
        number = text_hash(source.host.removeprefix("www.")) % site_groups + 1
        groups[services.get(source.host) or ("sites" if site_groups == 1 else f"sites-{number}")].append(source.name)
    return dict(sorted(groups.items()))
