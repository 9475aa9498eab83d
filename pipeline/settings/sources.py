"""[[sources]], [network] and [keys]"""

from pipeline.settings.section import Section, Text


class Source(Section):
    name: Text
    type: Text
    url: Text | None = None
    competitor: Text | None = None
    full_text: bool = True


class Network(Section):
    allow_private: list[Text] = []
    delay_seconds: float = 1


class Keys(Section):
    pass
