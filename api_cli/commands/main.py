"""The `puzzleq` command: its subcommands, and how errors reach the user."""

import errno
import gc
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

import puzzleq
from puzzleq.api_cli.commands.streams import even_if_closed, reopen_closed_streams, silence
from puzzleq.api_cli.terminal.console import say

BAD_USAGE, NO_ANSWER, INTERRUPTED = 2, 3, 130

_OUTPUT_FAULTS = (errno.EBADF, errno.ENOSPC)  # Our own files explain theirs.

# Each command, in the order of `--help`, with the module of this package that defines it.
_COMMANDS = {
    "run": "submitting",
    "submit": "submitting",
    "worker": "worker",
    "serve": "serving",
    "token": "serving",
    "status": "following",
    "wait": "following",
    "batches": "listing",
    "jobs": "listing",
    "workers": "listing",
    "show": "show",
    "retry": "controlling",
    "priority": "controlling",
    "pause": "controlling",
    "resume": "controlling",
    "cancel": "controlling",
    "delete": "controlling",
    "report": "results",
    "compare": "results",
    "export": "results",
    "solve": "solve",
    "generate": "generate",
    "check": "check",
    "tables": "build_tables",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__package__}.{_COMMANDS[name]}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                with even_if_closed(sys.stdout):
                    sys.stdout.flush()
        except puzzleq.PuzzleqError as error:
            say(str(error))
            is_unanswered = isinstance(error, puzzleq.Unreachable | puzzleq.WaitTimeout)
            ctx.exit(NO_ANSWER if is_unanswered else BAD_USAGE)
        except KeyboardInterrupt as interrupt:
            say(" ".join(["Interrupted.", *interrupt.args]))
            ctx.exit(INTERRUPTED)
        except OSError as error:
            silence(sys.stdout)  # Or the flush at exit would fail again.
            if isinstance(error, BrokenPipeError):
                ctx.exit(0)
            place = "Can't write standard output" if error.errno in _OUTPUT_FAULTS else "Error"
            say(f"{error.filename or place}: {error.strerror or error}.")
            ctx.exit(BAD_USAGE)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(puzzleq.__version__, prog_name="puzzleq")
def cli() -> None:
    """Solve puzzles in bulk, with every solution checked.

    Start with `puzzleq run FILE`. A BATCH is an id, a name or `last`.
    """


def main() -> None:
    reopen_closed_streams()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # It cleans up as Ctrl-C does.
    # NumPy's own threads would only slow its import and compete with the slots.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Jobs pass through 10,000 at a time and form no cycles. By default, the collector would spend
    # a sixth of a worker's time looking them over.
    gc.set_threshold(100_000)
    # A thread that writes to the database needs the GIL often and briefly. By default it would
    # wait 5 ms each time.
    sys.setswitchinterval(0.0005)
    try:
        cli(prog_name="puzzleq")
    finally:
        with even_if_closed(sys.stderr, OSError):
            sys.stderr.flush()
