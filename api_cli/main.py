"""The `puzzleq` command: its subcommands, and how errors reach the user."""

import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from api_cli.terminal import even_if_closed, say, silence
from models import __version__
from models.errors import PuzzleqError

INTERRUPTED = 130

# Each command, in the order of `--help`, with the module of `api_cli.commands` that defines it.
_COMMANDS = {
    "run": "submitting",
    "submit": "submitting",
    "worker": "worker",
    "status": "following",
    "wait": "following",
    "batches": "listing",
    "jobs": "listing",
    "workers": "listing",
    "show": "show",
    "retry": "controlling",
    "cancel": "controlling",
    "delete": "controlling",
    "report": "report",
    "compare": "compare",
    "export": "export",
    "solve": "solve",
    "generate": "generate",
    "check": "check",
    "tables": "tables",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"api_cli.commands.{_COMMANDS[name]}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                with even_if_closed(sys.stdout):
                    sys.stdout.flush()
        except PuzzleqError as error:
            say(str(error))
            ctx.exit(error.exit_code)
        except KeyboardInterrupt as interrupt:
            say(" ".join(["Interrupted.", *interrupt.args]))
            ctx.exit(INTERRUPTED)
        except OSError as error:
            silence(sys.stdout)  # Or the flush at exit would fail again.
            if isinstance(error, BrokenPipeError):
                ctx.exit(0)
            say(f"{error.filename or 'Error'}: {error.strerror or error}.")
            ctx.exit(PuzzleqError.exit_code)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="puzzleq")
def cli() -> None:
    """Solve puzzles in bulk, with every solution checked.

    Start with `puzzleq run FILE`. A BATCH is an id, a name or `last`.
    """


def main() -> None:
    # NumPy's own threads would only slow its import and compete with the slots.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Jobs pass through 10,000 at a time and form no cycles. By default, the collector would spend
    # a sixth of a worker's time looking them over.
    gc.set_threshold(100_000)
    # A thread that writes to the database needs the GIL often and briefly. By default it would
    # wait 5 ms each time.
    sys.setswitchinterval(0.0005)
    cli(prog_name="puzzleq")
