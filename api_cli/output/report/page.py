"""Filling the HTML templates. They escape every value that is not marked as markup."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from puzzleq.api_cli.output.phrases import clip, plural, printable, title
from puzzleq.api_cli.output.report import advice, charts, wording


def fill(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("puzzleq.api_cli.output.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals.update(
        advice=advice, charts=charts, words=wording, plural=plural, batch_title=title
    )
    environment.filters.update(
        amount=wording.amount,
        clip=clip,
        grouped="{:,}".format,
        seconds=wording.seconds,
    )
    return environment.get_template(template).render(values)
