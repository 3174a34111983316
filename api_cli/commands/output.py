"""The options and the output that `report`, `compare` and `export` share."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

import click

from api_cli.commands.options import stack
from api_cli.destination import format_for, is_terminal, writing

# Each format is a module of `api_cli.reports`. The first is the default.
_EXTENSIONS = {".txt": "text", ".json": "json", ".html": "html", ".htm": "html"}

out_option = click.option(
    "-o",
    "--out",
    type=click.Path(path_type=Path, readable=False),
    metavar="OUT",
    help="The file to write.  [default: standard output]",
)
report_options = stack(
    click.option(
        "--format",
        type=click.Choice(list(dict.fromkeys(_EXTENSIONS.values())), case_sensitive=False),
        help="How to write it.  [default: by the extension of OUT, or text]",
    ),
    out_option,
)


def renderer_for(out: Path | None, format: str | None) -> ModuleType:
    return import_module(f"api_cli.reports.{format_for(out, format, _EXTENSIONS)}")


def deliver(rendered: str, out: Path | None) -> None:
    if is_terminal(out):
        click.echo(rendered)
        return
    with writing(out) as file:
        file.write(f"{click.unstyle(rendered)}\n".encode())
