"""`check`: judging other people's solutions and answers."""

import os
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, overload

from puzzleq.api_cli.api.feedback import listener, warn
from puzzleq.api_cli.api.solving import search
from puzzleq.api_cli.checking.claims import claim_about, read_claims
from puzzleq.api_cli.checking.judge import judge
from puzzleq.api_cli.checking.verdicts import Verdict
from puzzleq.api_cli.readers.inputs import Input, Puzzles, is_one_row, sort_input
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.models.errors import UsageError
from puzzleq.models.options import choose_options, require_algorithm
from puzzleq.models.progress import OnProgress
from puzzleq.models.results import Options

__all__ = ["Verdict", "check"]

_REMEMBERED_SEARCHES = 4096  # A class hands in the same few puzzles.


@overload
def check(puzzles: Mapping[str, Any], **options: Any) -> Verdict: ...
@overload
def check(puzzles: Puzzles, **options: Any) -> Iterator[Verdict]: ...
def check(
    puzzles: Puzzles,
    *,
    solution: Any = None,
    answer: Any = None,
    keep_going: bool = False,
    algorithm: str | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
    kind: str | None = None,
    progress: bool | OnProgress = False,
    on_warning: Warn = warn,
    **fields: Any,
) -> Verdict | Iterator[Verdict]:
    """The verdict on one puzzle's `solution` and `answer`, or a stream of them for many puzzles.

    Many puzzles are given as to `Client.submit`, with columns named solution or answer. For files,
    `solution` may name a file or a folder of solutions.
    """
    options = choose_options(algorithm, time_limit, node_limit)
    reading = ReadOptions(input_format, kind, fields, keep_going, encoding)
    if is_one_row(puzzles):
        claim = claim_about(puzzles, solution, answer, reading, on_warning)
        require_algorithm(options.algorithm, [str(claim.job.kind)])
        with listener(progress) as tell:
            return Verdict.on(1, claim, judge(claim, partial(search, options, tell)))
    given = sort_input(puzzles)
    if answer is not None or (solution is not None and not given.files):
        raise UsageError(
            "Give one puzzle as a dict, or many with columns named solution or answer."
        )
    solutions = None if solution is None else os.fspath(solution)
    if solutions == "-" and "-" in given.files:
        raise UsageError("Only one of FILE and --solution can be standard input.")
    verdicts = _verdicts(given, solutions, reading, options, progress, on_warning)
    return chain(list(islice(verdicts, 1)), verdicts)  # Bad input raises now, not in a later loop.


def _verdicts(
    given: Input,
    solutions: str | None,
    reading: ReadOptions,
    options: Options,
    progress: bool | OnProgress,
    on_warning: Warn,
) -> Iterator[Verdict]:
    with (
        read_claims(given, solutions, reading, on_warning) as (kinds, claims),
        listener(progress) as tell,
    ):
        require_algorithm(options.algorithm, kinds)
        solve = lru_cache(_REMEMBERED_SEARCHES)(partial(search, options, tell))
        for row, claim in enumerate(claims, 1):
            yield Verdict.on(row, claim, judge(claim, solve))
