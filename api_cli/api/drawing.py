"""`draw`: a puzzle and the steps of its solution."""

from typing import Any

from rich.text import Text

from puzzleq.api_cli.terminal import drawing
from puzzleq.api_cli.terminal.console import output_width
from puzzleq.models.errors import UsageError
from puzzleq.models.puzzles import kind_named
from puzzleq.models.records import Job


def draw(job: Job, *, all_steps: bool = False) -> Text:
    """The puzzle of `job`, and each step of its solution. `print` it, or end a cell with it.

    Past 100 steps the middle is left out, unless `all_steps` is set.
    """
    if job.kind is None or job.puzzle is None:
        raise UsageError(f"Row {job.row} is no puzzle, so it can't be drawn: {job.reason}")
    kind = kind_named(job.kind)
    puzzle: Any = kind.decode(job.puzzle)
    frames = kind.render(puzzle, job.solution)
    return Text("\n").join(drawing.draw(frames, output_width(), all_steps))
