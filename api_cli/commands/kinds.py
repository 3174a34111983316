"""Commands that have a subcommand for each kind, built from what the kind declares."""

from collections.abc import Callable
from typing import Any

import click

from puzzleq.models.puzzles import all_kinds, kind_named
from puzzleq.models.puzzles.kind import Kind


class KindGroup(click.Group):
    def __init__(
        self, name: str, help: str, command_for: Callable[[Kind[Any]], click.Command]
    ) -> None:
        commands = {kind.name: command_for(kind) for kind in all_kinds()}
        super().__init__(name, commands, help=help, subcommand_metavar="KIND [ARGS]...")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """The kind's command. The error for another name lists the kinds."""
        return super().get_command(ctx, kind_named(cmd_name.lower()).name)
