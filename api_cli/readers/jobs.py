"""From files or dicts to jobs, or to one error that lists what is wrong with them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count, islice
from typing import Any

from puzzleq.api_cli.readers.formats import rows_of
from puzzleq.api_cli.readers.headers import require_short
from puzzleq.api_cli.readers.inputs import File
from puzzleq.api_cli.readers.layout import Layout
from puzzleq.api_cli.readers.limits import MAX_COLUMNS, Unreadable
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.api_cli.readers.rows import Garbled, Header, Line, Rows, object_row
from puzzleq.api_cli.readers.sources import Source, find_sources
from puzzleq.models.errors import InputError
from puzzleq.models.puzzles.kind import PuzzleError
from puzzleq.models.records import NewJob

LISTED_PROBLEMS = 20


class Reader:
    """Reads one input, and gathers its problems."""

    def __init__(self, options: ReadOptions, warn: Warn) -> None:
        self.options = options
        self.warn: Warn = lru_cache(256)(warn)  # Nothing is said twice.
        self._layout_of = lru_cache(256)(self._new_layout)
        self._columns: set[str] = set()
        self._problems: list[str] = []
        self._rows_at_fault = True

    def jobs_in(self, paths: Sequence[File]) -> Iterator[NewJob]:
        return chain.from_iterable(self._each_file(paths))

    def jobs_from(self, dicts: Iterable[object]) -> Iterator[NewJob]:
        yield from self._jobs_of(_object_rows(dicts), "row ", None)
        self.finish()

    def jobs_with_cells(
        self, source: Source | Iterable[object], names: Sequence[str]
    ) -> Iterator[tuple[NewJob, str, dict[str, str]]]:
        """Each job of a file or of dicts, with its place and those named cells that it has."""
        if isinstance(source, Source):
            (rows, label), prefix = self._rows_in(source), f"{source.name}:"
        else:
            rows, label, prefix = _object_rows(source), None, "row "
        line: Line = 0
        cells: dict[str, str] = {}

        def watched() -> Rows:
            nonlocal line, cells
            for row in rows:
                line, cells = row[0], {}
                if not isinstance(row, Garbled):
                    cells = self._layout_of(row[1]).cells(names, row[2])
                yield row

        for job in self._jobs_of(watched(), prefix, label):
            yield job, f"{prefix}{line}", cells

    def finish(self) -> None:
        """Refuse the input if it had any problem."""
        if not self._problems:
            return
        advice = []
        if len(self._problems) > LISTED_PROBLEMS:
            advice.append(f"These are the first {LISTED_PROBLEMS} problems; there are more.")
        if self._rows_at_fault:
            advice.append("Correct the bad rows, or use --keep-going to run the others.")
        raise InputError(self._problems[:LISTED_PROBLEMS], " ".join(advice))

    def _rows_in(self, source: Source) -> tuple[Rows, str | None]:
        """The rows of a file, and the id that its name gives if it has only one."""
        rows = rows_of(source, self.options, self.warn)
        try:
            first = list(islice(rows, 2))
            if not first:
                raise Unreadable("it holds no puzzles")
        except Unreadable as error:
            self._note_unreadable(f"{source.name}:", error)
            first = []
        return chain(first, rows), source.label if len(first) == 1 else None

    def _jobs_of(self, rows: Rows, prefix: str, label: str | None) -> Iterator[NewJob]:
        """A job for each row, until the input is bound to be refused. `prefix` leads its line."""
        problems = self._problems
        last_header = None
        try:
            for row in rows:
                if isinstance(row, Garbled):
                    own = {"text": row.text} if row.text else {}
                    job = NewJob(label, None, None, None, own, f"{prefix}{row.line}: {row.cause}")
                    self._note_bad_row(job)
                else:
                    line, header, texts, values = row
                    if header is not last_header:
                        layout, last_header = self._layout_of(header), header
                        make = layout.job
                    try:
                        job = make(texts, values)
                    except PuzzleError:
                        job = _second_try(layout, texts, values, f"{prefix}{line}")
                        self._note_bad_row(job)
                    if label and "id" not in layout.columns:
                        job = job._replace(id=label)
                if not problems:
                    yield job
        except Unreadable as error:
            self._note_unreadable(prefix, error)

    def _each_file(self, paths: Sequence[File]) -> Iterator[Iterator[NewJob]]:
        for source in find_sources(paths, self.warn):
            rows, label = self._rows_in(source)
            yield self._jobs_of(rows, f"{source.name}:", label)
        self.finish()

    def _new_layout(self, header: Header) -> Layout:
        layout = Layout(header, self.options, self.warn)
        require_short([name for name, _ in layout.own])
        self._columns.update(name for name, _ in layout.own)
        if len(self._columns) > MAX_COLUMNS:
            raise Unreadable(f"the rows have more than the limit of {MAX_COLUMNS:,} columns in all")
        return layout

    def _note_bad_row(self, job: NewJob) -> None:
        if job.problem and not self.options.keep_going:
            self._note(job.problem)

    def _note_unreadable(self, prefix: str, error: Unreadable) -> None:
        self._rows_at_fault = False
        self._note(f"{prefix}{error.line}: {error}" if error.line else f"{prefix.strip()} {error}")

    def _note(self, problem: str) -> None:
        self._problems.append(problem)
        if len(self._problems) > LISTED_PROBLEMS:
            self.finish()


def _second_try(layout: Layout, texts: Sequence[str], values: Sequence[Any], place: str) -> NewJob:
    try:
        return layout.tidied_job(texts, values)
    except PuzzleError as error:
        return layout.invalid_job(texts, values, f"{place}: {error}")


def _object_rows(objects: Iterable[object]) -> Rows:
    rows = map(object_row, count(1), objects)
    first = next(rows, None)
    if first is None:
        raise InputError(["There are no rows to read."])
    return chain([first], rows)
