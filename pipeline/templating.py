"""What all templates share."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from pipeline import charts
from pipeline.formats import long_day, percent, plural, short_day
from pipeline.languages import direction, language_name


def written_in(language: str | None) -> Markup:
    """A text's attributes. A browser's own guess fails on an Arabic headline that starts with a Latin name."""
    return Markup('lang="{}" dir="{}"').format(language or "", direction(language) if language else "auto")


def environment(*packages: str) -> Environment:
    """For the packages' `templates` folders. HTML is escaped, and text is not."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in packages]),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(charts=charts, direction=direction, written_in=written_in, plural=plural)
    templates.filters.update(language_name=language_name, long_day=long_day, short_day=short_day, percent=percent)
    templates.filters["number"] = "{:,}".format
    return templates
