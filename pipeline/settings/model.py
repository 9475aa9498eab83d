"""[model]"""

from pathlib import Path

from pipeline.settings.section import Section


class Model(Section):
    meaning: bool = True
    encoder: Path | None = None  # a folder with the encoder's files, instead of the download
