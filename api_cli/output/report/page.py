"""Filling the HTML templates of reports and comparisons."""

from puzzleq.api_cli.output.phrases import plural, title
from puzzleq.api_cli.output.report import advice, charts
from puzzleq.api_cli.output.templates import environment

_PAGES = environment(
    "puzzleq.api_cli.output.report", advice=advice, charts=charts, plural=plural, batch_title=title
)


def fill(template: str, **values: object) -> str:
    return _PAGES.get_template(template).render(values)
