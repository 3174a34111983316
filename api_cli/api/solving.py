"""`solve` and `build_tables`: the solvers in this process, with no queue."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from puzzleq.api_cli.api.feedback import listener, warn
from puzzleq.api_cli.common.notations import notations_named
from puzzleq.api_cli.readers.jobs import read_one
from puzzleq.models.errors import UsageError
from puzzleq.models.options import choose_options, require_algorithm
from puzzleq.models.progress import Activity, OnProgress, Progress
from puzzleq.models.puzzles import kind_named
from puzzleq.models.records import Job
from puzzleq.models.results import Options
from puzzleq.models.settings import cache_folder
from puzzleq.worker.solvers import Runner, prepare_all

_SOLVING, _FINISHED = Progress("solving"), Progress("finished")


def solve(
    puzzle: Mapping[str, Any] | Any,
    *,
    kind: str | None = None,
    algorithm: str | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    notation: str | None = None,
    progress: bool | OnProgress = False,
    **fields: Any,
) -> Job:
    """Solve one puzzle, given as a dict of an input file's columns or as a sliding board.

    `fields` fill optional fields, as in `goal="first"`. `notation` names another way to spell
    the solution. A puzzle that can't be read raises `InputError`.
    """
    options = choose_options(algorithm, time_limit, node_limit)
    new = read_one(puzzle, kind, fields, warn)
    name, text = str(new.kind), str(new.puzzle)
    require_algorithm(options.algorithm, [name])
    spelling = notations_named(notation, [name]).get(name) if notation else None
    with listener(progress) as tell:
        job = search(options, tell, name, text, new.expected, new.id, new.input)
    if spelling and (job.outcome != "limit" or job.solution is not None):
        job = job._replace(solution=spelling.write(kind_named(name).decode(text), job.solution))
    return job


def search(
    options: Options,
    tell: OnProgress,
    kind: str,
    puzzle: str,
    expected: str | None = None,
    id: str | None = None,
    input: dict[str, Any] | None = None,
) -> Job:
    """Solve a puzzle that has been read."""
    runner = Runner(options, lambda activity: tell(_preparing(activity)), lambda: tell(_SOLVING))
    with _explaining_cache():
        job = runner.solve_job(1, kind, puzzle, expected, 1, id, input or {})
    tell(_FINISHED)
    return job


def build_tables(*, large: bool = False, progress: bool | OnProgress = False) -> None:
    """Build the tables and compile the solvers now, instead of when a puzzle first needs them."""
    with listener(progress) as tell, _explaining_cache():
        prepare_all(lambda activity: tell(_preparing(activity)), large)
        tell(_FINISHED)


def _preparing(activity: Activity) -> Progress:
    if activity.obstacle:
        return Progress("blocked", waiting_for=activity.obstacle)
    return Progress("preparing", waiting_for=activity.what, share=activity.share)


@contextmanager
def _explaining_cache() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno is None:  # It is not the system's, but comes from a callback or an alarm.
            raise
        raise UsageError(
            f"Can't keep the tables in {cache_folder()}: {error.strerror}. "
            "Set PUZZLEQ_CACHE to a folder that can be written and has room."
        ) from error
