"""`puzzleq generate`."""

import csv
import io
import secrets
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import click

from api_cli.commands.kinds import KindGroup
from api_cli.commands.options import stack
from api_cli.commands.output import out_option
from api_cli.destination import is_standard_output, writing
from api_cli.terminal import plural, say
from models.errors import UsageError
from models.puzzles.dice import Dice
from models.puzzles.kind import Dial, Kind

_BLOCK_CHARACTERS = 1 << 14
_OTHER_FORMATS = (".gz", ".json", ".jsonl", ".parquet", ".tsv", ".xls", ".xlsx")


def _command_for(kind: Kind[Any]) -> click.Command:
    @click.command(kind.name, help=f"Random {kind.name} puzzles.")
    @click.option(
        "--count",
        type=click.IntRange(min=1),
        default=10,
        metavar="N",
        help="How many puzzles.",
        show_default=True,
    )
    @click.option("--seed", type=int, metavar="S", help="Fixes the puzzles.  [default: random]")
    @stack(*map(_option_for, kind.dials))
    @out_option
    def command(count: int, seed: int | None, out: Path | None, **dials: Any) -> None:
        if out and out.suffix.lower() in _OTHER_FORMATS:
            raise UsageError(f"generate writes CSV, so {out} would be misnamed. End it in .csv.")
        chosen = secrets.randbelow(10**6) if seed is None else seed
        puzzles = kind.generate(Dice(chosen), **dials)
        first = next(puzzles)  # Bad dials are refused here, before anything is written.
        if seed is None:
            say(f"Using --seed {chosen}.")
        with writing(out) as file:
            file.writelines(_as_csv(kind, chain([first], puzzles), count))
        if not is_standard_output(out):
            say(f"Wrote {plural(count, 'puzzle')} to {out}.")

    return command


def _option_for(dial: Dial) -> Callable[[Any], Any]:
    name = dial.name.replace("_", "-")
    flags = f"--{name}/--no-{name}" if dial.type is bool else f"--{name}"
    return click.option(
        flags, type=dial.type, default=dial.default, help=dial.help, show_default=True
    )


def _as_csv(kind: Kind[Any], puzzles: Iterable[Any], count: int) -> Iterator[bytes]:
    block = io.StringIO()
    writer = csv.writer(block, lineterminator="\n")
    writer.writerow(["id", "kind", *(field.name for field in kind.fields)])
    for number, puzzle in zip(range(1, count + 1), puzzles, strict=False):
        writer.writerow((f"{kind.name}-{number}", kind.name, *kind.write(puzzle)))
        if block.tell() >= _BLOCK_CHARACTERS:
            yield block.getvalue().encode()
            block.seek(0)
            block.truncate()
    yield block.getvalue().encode()


generate = KindGroup(
    "generate",
    """Write random puzzles as CSV. The same seed gives the same file on any machine.

    `puzzleq generate KIND --help` lists a kind's options for size and difficulty.
    """,
    _command_for,
)
