"""The options and the output that `report`, `compare` and `export` share."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, cast

import click

from api_cli.commands.options import stack
from api_cli.destination import format_for, is_terminal, writing
from models.records import Batch, Job

# The first format is the default.
_EXTENSIONS = {".txt": "text", ".json": "json", ".html": "html", ".htm": "html"}
_PROGRESS_EVERY = 20_000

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


def renderer_for(package: ModuleType, out: Path | None, format: str | None) -> Callable[[Any], str]:
    """The function of `package` that renders the format that was asked for."""
    module = import_module(f"{package.__name__}.{format_for(out, format, _EXTENSIONS)}")
    return cast(Callable[[Any], str], module.render)


def with_progress(batch: Batch, jobs: Iterable[Job], show: Callable[[str], None]) -> Iterator[Job]:
    """`jobs`, while `show` hears how far through a large batch they are."""
    for count, job in enumerate(jobs, 1):
        if count % _PROGRESS_EVERY == 0:
            show(f"reading batch {batch.id}: row {job.row:,} of {batch.total:,}")
        yield job


def deliver(rendered: str, out: Path | None) -> None:
    if is_terminal(out):
        click.echo(rendered)
        return
    with writing(out) as file:
        file.write(f"{click.unstyle(rendered)}\n".encode())
