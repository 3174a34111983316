"""`puzzleq kinds`, and the commands that have a subcommand for each kind."""

from collections.abc import Callable, Iterator
from typing import Any

import click

import puzzleq
from puzzleq.api_cli.cli.flags import json_option
from puzzleq.api_cli.output.phrases import printable
from puzzleq.api_cli.output.terminal import print_json_array
from puzzleq.models.kinds import all_kinds, kind_named
from puzzleq.models.kinds.kind import Kind


@click.command()
@json_option
def kinds(as_json: bool) -> None:
    """List the kinds of puzzle, with their fields and algorithms.

    Each comes from a package, from solvers.toml or from a live worker.
    """
    with puzzleq.Client() as client:
        found = client.kinds()
    if as_json:
        print_json_array(found)
    else:
        click.echo("\n\n".join("\n".join(map(printable, _lines(kind))) for kind in found))


def _lines(kind: dict[str, Any]) -> Iterator[str]:
    yield f"{kind['name']} (from {kind['source']})"
    if kind["summary"]:
        yield f"  {kind['summary']}"
    if fields := [f["name"] if f["required"] else f"[{f['name']}]" for f in kind["fields"]]:
        yield f"  fields      {' '.join(fields)}"
    by_source: dict[str, list[str]] = {}
    for name, source in kind["algorithms"].items():
        by_source.setdefault(source, []).append(name)
    yield f"  algorithms  {', '.join(by_source.pop(kind['source']))}"
    for source, names in by_source.items():
        yield f"              {', '.join(names)} (from {source})"


class KindGroup(click.Group):
    def __init__(
        self, name: str, help: str, command_for: Callable[[Kind[Any]], click.Command]
    ) -> None:
        commands = {kind.name: command_for(kind) for kind in all_kinds()}
        super().__init__(name, commands, help=help, subcommand_metavar="KIND [ARGS]...")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """The kind's command. The error for another name lists the kinds."""
        return super().get_command(ctx, kind_named(cmd_name.lower()).name)
