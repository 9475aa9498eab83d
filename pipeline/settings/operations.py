"""[schedule] and [retention]"""

from pipeline.settings.section import Section


class Schedule(Section):
    pass


class Retention(Section):
    pass
