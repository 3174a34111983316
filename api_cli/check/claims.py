"""What people claim about their puzzles: in columns beside them, or in files of solutions."""

import os
import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from puzzleq.api_cli.check import columns
from puzzleq.api_cli.check.extraction import extract_answer, extract_solution
from puzzleq.api_cli.input import headers
from puzzleq.api_cli.input.decoding import chunks_of, decode, lines_of
from puzzleq.api_cli.input.hints import ReadOptions, Warn
from puzzleq.api_cli.input.jobs import Reader
from puzzleq.api_cli.input.layout import Layout
from puzzleq.api_cli.input.limits import MAX_RECORD, Unreadable
from puzzleq.api_cli.input.rows import Garbled, tidied
from puzzleq.api_cli.input.sources import SOLUTION_SUFFIXES, Input, Source, find_sources
from puzzleq.models.errors import InputError, PuzzleError, UsageError
from puzzleq.models.kinds import kind_named, replay
from puzzleq.models.kinds.kind import BadSolution, Kind
from puzzleq.models.kinds.text import NO_SOLUTION, unwrap
from puzzleq.models.messages import option
from puzzleq.models.records import NewJob

_SPOOLED_BYTES = 1 << 20
_NOTHING = re.compile(r"(?i)[-\u2013\u2014?]*|none|\[\s*\]")  # What people put in a spare cell.


class ClaimedRow(NamedTuple):
    """One row, and what is said about its puzzle. None stands for nothing said."""

    place: str  # `file:line`, or the file of the solution.
    job: NewJob
    own: dict[str, Any]  # The row as it is written.
    judged: tuple[str, ...] = ()  # The columns that its claim was taken from.
    answer: str | None = None
    solution: str | None = None
    extracted: str | None = None
    is_unreadable: bool = False


class Claims(NamedTuple):
    kinds: list[str]
    columns: list[str]
    total: int
    each: Iterator[ClaimedRow]


@contextmanager
def read_claims(
    given: Input,
    solutions: str | None,
    options: ReadOptions,
    extract: bool,
    is_one: bool,
    warn: Warn,
) -> Iterator[Claims]:
    """Read the whole input first, so that a bad one is refused before any verdict is given."""
    reader = _ClaimReader(options, extract, warn)
    kinds: set[str] = set()
    judged: set[str] = set()
    names: dict[str, Any] = {}
    total, claimed, expected = 0, False, False
    with tempfile.SpooledTemporaryFile(_SPOOLED_BYTES) as spool:
        for claim in _claims(reader, given, solutions):
            pickle.dump(claim, spool)
            total += 1
            kinds.add(claim.job.kind or "")
            judged.update(claim.judged)
            names |= claim.own
            claimed |= claim.is_unreadable or (claim.answer, claim.solution) != (None, None)
            expected |= claim.job.expected is not None
        reader.finish()
        spool.seek(0)
        claims: Iterator[ClaimedRow] = (pickle.load(spool) for _ in range(total))
        if not (reader.named or solutions):
            others = {name: names[name] for name in names if name not in options.column.values()}
            columns.review(others, judged, extract and "solution" not in judged, warn)
        if expected and not judged and not is_one:
            warn("No column is named solution or answer, so the expected answers are judged.")
            claims = (c._replace(answer=c.job.expected, judged=("expected",)) for c in claims)
        elif is_one and not judged:
            raise UsageError("There is nothing to check. Give a solution, an answer or both.")
        elif not (claimed or is_one):
            raise UsageError(
                "There is nothing to check. Fill a column named solution or answer, name another "
                f"with {option('column', 'solution=NAME')}, "
                f"or name a file of solutions with {option('solution')}."
            )
        yield Claims(sorted(kinds - {""}), list(names), total, claims)


def one_row(puzzle: Any, solution: object, answer: object) -> dict[str, Any]:
    """A puzzle with its claim. What is given replaces the dict's own solution and answer."""
    said = {"solution": solution, "answer": answer}
    said = {name: value for name, value in said.items() if value is not None}
    return {n: value for n, value in puzzle.items() if not (said and n in columns.CLAIMS)} | said


class _ClaimReader(Reader):
    def __init__(self, options: ReadOptions, extract: bool, warn: Warn) -> None:
        super().__init__(options, warn)
        self.extract = extract
        self.named = {n: options.column[n] for n in columns.CLAIMS if n in options.column}

    def claims(self, source: Source | Iterable[object]) -> Iterator[ClaimedRow]:
        """Each row, with what its own columns claim."""
        prefix = f"{source.name}:" if isinstance(source, Source) else "row "
        for job in self.jobs_of(source):
            row, label = self.row, {"id": job.id} if job.id else {}
            if isinstance(row, Garbled):
                yield ClaimedRow(f"{prefix}{row.line}", job, label | job.input)
                continue
            line, header, texts, values = row
            layout = self.layout_of(header)
            own = dict(zip(columns.own_names(header), values, strict=True))
            if "id" not in layout.columns:
                own = label | own
            texts = layout.widened(texts, values)[0]
            cells = {name: tidied(texts[at]) for name, at in self._places(layout, prefix).items()}
            judged = tuple(self.named.values() or cells)
            yield self._filled(ClaimedRow(f"{prefix}{line}", job, own, judged), cells)

    def _places(self, layout: Layout, prefix: str) -> dict[str, int]:
        """The columns to judge. If the option `column` names any, only those are judged."""
        names = self.named.keys() & layout.runs.keys() if self.named else columns.CLAIMS
        places = {name: layout.columns[name] for name in sorted(names) if name in layout.columns}
        judged = [name for name in layout.names if headers.our_name(name) in places]
        if cause := headers.doubled(judged, places):
            raise InputError([f"{prefix.strip()} {cause}"])
        return places

    def _filled(self, claim: ClaimedRow, cells: dict[str, str]) -> ClaimedRow:
        job = claim.job
        said = {name: cell for name, cell in cells.items() if not _NOTHING.fullmatch(unwrap(cell))}
        answer, solution = said.get("answer"), said.get("solution")
        if job.puzzle is None:
            return claim._replace(answer=answer, solution=solution)
        is_solved = "solution" in cells and solution is None and _needs_no_move(job)
        if self.extract and claim.judged and not is_solved:
            answer = answer and extract_answer(_kind(job), answer)
            solution = solution and extract_solution(_kind(job), solution)
            found = [text for text in (answer, solution) if text is not None]
            if len(found) < max(len(said), 1):
                return claim._replace(is_unreadable=True)
            claim = claim._replace(extracted="; ".join(found))
        if solution and _only_answers(_kind(job), solution, answer):
            answer, solution = solution, None
        return claim._replace(answer=answer, solution="" if is_solved else solution)

    def with_output(self, claim: ClaimedRow, place: str, output: str) -> ClaimedRow:
        """Read a program's output: a solution, an answer, or an answer with its solution below."""
        job, output = claim.job, output.strip()
        claim = ClaimedRow(place, job, claim.own | {"solution": output}, ("solution",))
        if self.extract:
            return self._filled(claim, {"solution": output})
        if job.puzzle and not _kind(job).cost_label:  # The kind has no moves.
            return claim._replace(answer=output)
        if job.puzzle and not _replays(job, output):
            first, *below = output.splitlines() or [""]
            rest = "\n".join(below)
            if _is_answer(_kind(job), first) and (not rest or _has_moves(job, rest, len(below))):
                return claim._replace(answer=first, solution=rest or None)
        return claim._replace(solution=output)


def _claims(reader: _ClaimReader, given: Input, solutions: str | None) -> Iterator[ClaimedRow]:
    if not given.files:
        yield from reader.claims(given.rows)
        return
    sources = list(find_sources(given.files, reader.warn))
    folder = _as_folder(solutions)
    if solutions and not folder:
        own = chain.from_iterable(map(reader.claims, sources))
        yield from _in_file(reader, own, Source(None if solutions == "-" else Path(solutions)))
        return
    for source in sources:
        partners = _partners(source, folder)
        for partner in partners:
            yield from _in_file(reader, reader.claims(source), partner)
        if not partners:
            yield from reader.claims(source)


def files_of_solutions(solutions: str | None, source: Source) -> list[Source]:
    """The files of solutions for `source`: those beside it, and those that `solution` names."""
    beside = _partners(source, None)
    if folder := _as_folder(solutions):
        return beside + _partners(source, folder)
    return [*beside, Source(None if solutions == "-" else Path(solutions))] if solutions else beside


def _as_folder(name: str | None) -> Path | None:
    """`Path.is_dir` would raise on a name that is too long."""
    return Path(name) if name and os.path.isdir(name) else None  # noqa: PTH112


def _partners(source: Source, folder: Path | None) -> list[Source]:
    """The `x.ans` and `x.out` of an `x.in`: beside it, or in the folder of solutions."""
    if not isinstance(source.file, Path) or (source.suffix != ".in" and folder is None):
        return []
    path = folder / str(source.label) if folder else source.file
    stem = path.with_suffix("") if path.suffix == ".gz" else path
    case = str.upper if stem.suffix.isupper() else str.lower
    candidates = [stem.with_suffix(case(suffix)) for suffix in SOLUTION_SUFFIXES]
    return [Source(candidate) for candidate in candidates if candidate.is_file()]


def _only_answers(kind: Kind[Any], solution: str, answer: str | None) -> bool:
    """Whether a solution is just an answer in words, and the row gives no other."""
    if kind.answer_type is int and unwrap(solution).lower() not in NO_SOLUTION:
        return False
    with suppress(PuzzleError):
        return kind.parse_answer(solution) == kind.parse_answer(answer or solution)
    return False


def _in_file(
    reader: _ClaimReader, claims: Iterator[ClaimedRow], file: Source
) -> Iterator[ClaimedRow]:
    """The claims of a file that holds one puzzle's solution, or a line for each puzzle."""
    text = _text_of(file, reader)
    lines = list(lines_of(text.rstrip()))
    rows = list(islice(claims, len(lines) + 2))
    if len(rows) == 1:
        yield reader.with_output(rows[0], file.name, text)
    elif len(rows) == len(lines):
        for number, (row, line) in enumerate(zip(rows, lines, strict=True), 1):
            yield reader.with_output(row, f"{file.name}:{number}", line)
    else:
        puzzles = len(rows) + sum(1 for _ in claims)
        reader.finish()
        problem = f"{file.name}: the number of lines is {len(lines):,}, and of puzzles {puzzles:,}"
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
    with suppress(BadSolution):
        replay(job.kind, job.puzzle, solution)
        return True
    return False


def _needs_no_move(job: NewJob) -> bool:
    return _kind(job).cost_label is not None and _replays(job, "")
