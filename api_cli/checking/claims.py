"""What people claim about their puzzles: in columns beside them, or in files of solutions."""

import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from puzzleq.api_cli.readers import ReadOptions
from puzzleq.api_cli.readers.decoding import decode, lines_of
from puzzleq.api_cli.readers.inputs import Input
from puzzleq.api_cli.readers.jobs import Reader
from puzzleq.api_cli.readers.limits import MAX_RECORD, Unreadable
from puzzleq.api_cli.readers.options import Warn
from puzzleq.api_cli.readers.sources import SOLUTION_SUFFIXES, Source, chunks_of, find_sources
from puzzleq.models.errors import InputError, UsageError
from puzzleq.models.puzzles import kind_named
from puzzleq.models.puzzles.kind import BadSolution, Kind, PuzzleError
from puzzleq.models.puzzles.text import NO_SOLUTION, quote, unwrap
from puzzleq.models.records import NewJob

_COLUMNS = ("answer", "solution")
_LIKE_OUR_COLUMNS = re.compile("(?i)answer|solution")
_NOTHING = re.compile(r"(?i)[-\u2013\u2014?]*|none|\[\s*\]")  # What people put in a spare cell.


class Claim(NamedTuple):
    """One row, and what is said about its puzzle. None stands for nothing said."""

    place: str  # `file:line`, or the file of the solution.
    job: NewJob
    answer: str | None
    solution: str | None
    is_asked: bool = True  # Whether the row has a column or a file for its claim.


@contextmanager
def read_claims(
    given: Input, solutions: str | None, options: ReadOptions, warn: Warn
) -> Iterator[tuple[list[str], Iterator[Claim]]]:
    """The kinds in the input, and its claims. All is read first, as bad input is refused whole."""
    reader = Reader(options, warn)
    kinds: set[str] = set()
    columns: set[str] = set()
    asked = claimed = expected = False
    with tempfile.TemporaryFile() as spool:
        for claim in _claims(reader, given, solutions):
            pickle.dump(claim, spool)
            kinds.add(claim.job.kind or "")
            columns.update(claim.job.input)
            asked = asked or claim.is_asked
            claimed = claimed or claim.answer is not None or claim.solution is not None
            expected = expected or claim.job.expected is not None
        reader.finish()
        spool.seek(0)
        claims = _unspooled(spool)
        if not asked:
            _refuse_misnamed(columns)
        if expected and not asked:
            warn("No column is named solution or answer, so the expected answers are judged.")
            claims = (claim._replace(answer=claim.job.expected) for claim in claims)
        elif not claimed:
            raise UsageError(
                "There is nothing to check. Fill a column named solution or answer, "
                "or name a file of solutions with --solution."
            )
        yield sorted(kinds - {""}), claims


def claim_about(
    puzzle: Any, solution: object, answer: object, options: ReadOptions, warn: Warn
) -> Claim:
    """The claim on one puzzle. What is given replaces the dict's own solution and answer."""
    said = {"solution": solution, "answer": answer}
    said = {name: value for name, value in said.items() if value is not None}
    row = {name: value for name, value in puzzle.items() if not (said and name in _COLUMNS)}
    reader = Reader(options, warn)
    claims = list(_in_columns(reader, [row | said]))
    reader.finish()
    if not claims[0].is_asked:
        raise UsageError("There is nothing to check. Give a solution, an answer or both.")
    return claims[0]


def _refuse_misnamed(columns: set[str]) -> None:
    """To judge the teacher's `expected` in place of `Student answer` would pass a whole class."""
    if names := sorted(filter(_LIKE_OUR_COLUMNS.search, columns)):
        raise UsageError(
            f"No column is named solution or answer. If {quote(names[0])} holds what is to be "
            "checked, give it one of these names."
        )


def _unspooled(spool: IO[bytes]) -> Iterator[Claim]:
    with suppress(EOFError):
        while True:
            yield pickle.load(spool)


def _claims(reader: Reader, given: Input, solutions: str | None) -> Iterator[Claim]:
    if not given.files:
        yield from _in_columns(reader, given.rows)
        return
    sources = list(find_sources(given.files, reader.warn))
    folder = Path(solutions) if solutions and Path(solutions).is_dir() else None
    if solutions and not folder:
        own = chain.from_iterable(_in_columns(reader, source) for source in sources)
        yield from _in_file(reader, own, Source(None if solutions == "-" else Path(solutions)))
        return
    for source in sources:
        partners = _partners(source, folder)
        for partner in partners:
            yield from _in_file(reader, _in_columns(reader, source), partner)
        if not partners:
            yield from _in_columns(reader, source)


def _partners(source: Source, folder: Path | None) -> list[Source]:
    """The `x.ans` and `x.out` of an `x.in`: beside it, or in the folder of solutions."""
    if source.path is None or (source.suffix != ".in" and folder is None):
        return []
    path = folder / str(source.label) if folder else source.path
    stem = path.with_suffix("") if path.suffix == ".gz" else path
    case = str.upper if stem.suffix.isupper() else str.lower
    candidates = [stem.with_suffix(case(suffix)) for suffix in SOLUTION_SUFFIXES]
    return [Source(candidate) for candidate in candidates if candidate.is_file()]


def _in_columns(reader: Reader, source: Source | Iterable[object]) -> Iterator[Claim]:
    for job, place, cells in reader.jobs_with_cells(source, _COLUMNS):
        answer, solution = (_said(cells.get(name, "")) for name in _COLUMNS)
        if job.puzzle and solution and _only_answers(_kind(job), solution, answer):
            answer, solution = solution, None
        elif "solution" in cells and solution is None and job.puzzle and _needs_no_move(job):
            solution = ""
        yield Claim(place, job, answer, solution, is_asked=bool(cells))


def _said(cell: str) -> str | None:
    return None if _NOTHING.fullmatch(unwrap(cell)) else cell


def _only_answers(kind: Kind[Any], solution: str, answer: str | None) -> bool:
    """Whether a solution is just an answer in words, and the row gives no other."""
    if kind.answer_type is int and unwrap(solution).lower() not in NO_SOLUTION:
        return False
    with suppress(PuzzleError):
        return kind.parse_answer(solution) == kind.parse_answer(answer or solution)
    return False


def _in_file(reader: Reader, claims: Iterator[Claim], file: Source) -> Iterator[Claim]:
    """The claims of a file that holds one puzzle's solution, or a line for each puzzle."""
    text = _text_of(file, reader)
    lines = list(lines_of(text.rstrip()))
    rows = list(islice(claims, len(lines) + 2))
    if len(rows) == 1:
        yield _claim(file.name, rows[0].job, text)
    elif len(rows) == len(lines):
        for number, (row, line) in enumerate(zip(rows, lines, strict=True), 1):
            yield _claim(f"{file.name}:{number}", row.job, line)
    else:
        puzzles = len(rows) + sum(1 for _ in claims)
        reader.finish()
        problem = f"{file.name}: its lines number {len(lines):,}, and the puzzles {puzzles:,}"
        raise InputError([problem], "Give a line for each puzzle, or a file for each.")


def _text_of(file: Source, reader: Reader) -> str:
    text = ""
    try:
        blocks = decode(chunks_of(file), reader.options.encoding, lambda _: None)
        for block in blocks:
            if len(text := text + block) > MAX_RECORD:
                raise Unreadable(f"it is longer than the limit of {MAX_RECORD:,} characters")
    except Unreadable as error:
        raise InputError([f"{file.name}: {error}"]) from None
    return text


def _claim(place: str, job: NewJob, output: str) -> Claim:
    """Read a program's output: a solution, an answer, or an answer with its solution below."""
    output = output.strip()
    if job.puzzle and not _kind(job).cost_label:  # The kind has no moves.
        return Claim(place, job, output, None)
    if job.puzzle and not _replays(job, output):
        first, *below = output.splitlines() or [""]
        rest = "\n".join(below)
        if _is_answer(_kind(job), first) and (not rest or _has_moves(job, rest, len(below))):
            return Claim(place, job, first, rest or None)
    return Claim(place, job, None, output)


def _has_moves(job: NewJob, text: str, lines: int) -> bool:
    """Whether the lines under a number are a solution, rather than the rest of one."""
    return _replays(job, text) or (lines == 1 and not _is_answer(_kind(job), text))


def _kind(job: NewJob) -> Kind[Any]:
    return kind_named(str(job.kind))


def _is_answer(kind: Kind[Any], text: str) -> bool:
    with suppress(PuzzleError):
        kind.parse_answer(text)
        return True
    return False


def _replays(job: NewJob, solution: str) -> bool:
    kind = _kind(job)
    with suppress(BadSolution):
        kind.check(kind.decode(str(job.puzzle)), solution)
        return True
    return False


def _needs_no_move(job: NewJob) -> bool:
    return _kind(job).cost_label is not None and _replays(job, "")
