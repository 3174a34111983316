"""The Jinja environment of every HTML page: reports, comparisons and the dashboard."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from puzzleq.api_cli.output import phrases


def environment(package: str, **names: object) -> Environment:
    """The environment for the `templates` folder of `package`, with `names` as further globals.

    It escapes every value that is not marked as markup, and spells out control codes.
    """
    pages = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: phrases.printable(value) if type(value) is str else value,
    )
    pages.globals.update(phrases=phrases, **names)
    pages.filters.update(
        amount=phrases.amount, clip=phrases.clip, grouped="{:,}".format, seconds=phrases.seconds
    )
    return pages
