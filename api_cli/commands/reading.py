"""The options of every command that reads puzzles."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from api_cli.commands.options import stack
from api_cli.readers import FORMATS, ReadOptions
from models.puzzles import KIND_NAMES, optional_fields


def read_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options, and hand them to the command as one argument, `reading`."""
    fields = optional_fields()

    @stack(
        click.option(
            "--input-format",
            type=click.Choice(FORMATS, case_sensitive=False),
            help="The format of the files.  [default: by their content]",
        ),
        click.option(
            "--encoding", metavar="NAME", help="The encoding of text that is not Unicode: cp1251."
        ),
        click.option(
            "--kind",
            type=click.Choice(KIND_NAMES, case_sensitive=False),
            help="The kind of rows that name none.  [default: by their columns]",
        ),
        *(click.option(f"--{f.name}", help=f"{f.help} For rows without it.") for f in fields),
    )
    @wraps(command)
    def with_reading(
        *args: Any, input_format: str | None, encoding: str | None, kind: str | None, **rest: Any
    ) -> Any:
        defaults = {field.name: text for field in fields if (text := rest.pop(field.name))}
        reading = ReadOptions(input_format, kind, defaults, encoding=encoding)
        return command(*args, reading=reading, **rest)

    return with_reading
