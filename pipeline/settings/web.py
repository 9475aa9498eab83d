"""[web]"""

from pipeline.settings.section import Section, Text


class Web(Section):
    base_url: Text | None = None
