"""Print the CLI reference. `make docs` saves it as `cli.md`, and a test keeps it current."""

from collections.abc import Iterator

import click

from puzzleq.api_cli.cli.main import cli

INTRO = """\
# Commands

This page is generated from the commands by `make docs`.

`BATCH` is an id, a name or `last`. That is your own newest batch, and the default where it may be
left out. Data goes to standard output, and progress and messages to standard error.

| Exit code | Meaning |
| --- | --- |
| 0 | Success. |
| 1 | `run`, `wait`, `solve` or `check` finished, but some puzzle was not settled, or not right. |
| 2 | Bad usage or input. Nothing was stored. |
| 3 | A server can't be reached, or `wait` timed out. |
| 130 | Interrupted. The message says how to go on. |
"""


def sections(command: click.Command, name: str, parent: click.Context | None) -> Iterator[str]:
    context = click.Context(command, parent, info_name=name, terminal_width=96)
    level = "###" if parent and parent.parent else "##"
    yield f"{level} {context.command_path}\n\n```text\n{command.get_help(context)}\n```"
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from sections(command.get_command(context, child), child, context)


if __name__ == "__main__":
    print(INTRO, "\n\n".join(sections(cli, "puzzleq", None)), sep="\n")
