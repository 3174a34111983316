"""`draw`: a puzzle and the steps of its solution."""

from rich.text import Text

from puzzleq.api_cli.common.notations import notations_named
from puzzleq.api_cli.common.output_files import Out, as_target, format_for, writing
from puzzleq.api_cli.common.svg import as_svg
from puzzleq.api_cli.terminal import drawing
from puzzleq.api_cli.terminal.console import output_width
from puzzleq.models.errors import UsageError
from puzzleq.models.puzzles import frames_of, stored_kind
from puzzleq.models.puzzles.kind import Frame
from puzzleq.models.records import Job


def draw(
    job: Job,
    *,
    all_steps: bool = False,
    steps: bool = True,
    notation: str | None = None,
    out: Out | None = None,
) -> Text:
    """The puzzle of `job`, and each step of its solution. `print` it, or end a cell with it.

    Past 100 steps the middle is left out, unless `all_steps` is set. `steps=False` draws the
    puzzle alone. `out` also gets the drawing as SVG. `notation` is the one that `solve` was given.
    """
    if job.kind is None or job.puzzle is None:
        raise UsageError(f"Row {job.row} is no puzzle, so it can't be drawn: {job.reason}")
    kind = stored_kind(job.kind)
    solution = job.solution if steps else None
    if solution and (way := notations_named(notation, [kind.name]).get(kind.name)):
        solution = (
            None if job.outcome == "unsolvable" else way.read(kind.decode(job.puzzle), solution)
        )
    if out is not None:
        format_for(target := as_target(out), None, {".svg": "svg"})
        head, left_out, tail = drawing.ends_of(frames_of(job.kind, job.puzzle, solution), all_steps)
        with writing(target) as file:
            file.write(as_svg([*head, *[Frame(left_out, [])] * bool(left_out), *tail]).encode())
    return Text("\n").join(
        drawing.draw(frames_of(job.kind, job.puzzle, solution), output_width(), all_steps)
    )
