"""From files or dicts to jobs, or to one error that lists what is wrong with them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from api_cli.readers.formats import rows_of
from api_cli.readers.layout import Layout
from api_cli.readers.limits import MAX_COLUMNS, Unreadable
from api_cli.readers.options import ReadOptions, Warn
from api_cli.readers.rows import Garbled, Header, Line, Row, Rows, garbled, mapping_row
from api_cli.readers.sources import Source, find_sources
from models.errors import InputError
from models.puzzles.kind import PuzzleError
from models.records import NewJob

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

    def jobs_in(self, paths: Sequence[str]) -> Iterator[NewJob]:
        return chain.from_iterable(self._each_file(paths))

    def jobs_from(self, dicts: Iterable[Mapping[str, Any]]) -> Iterator[NewJob]:
        rows = (_dict_row(number, row) for number, row in enumerate(dicts, 1))
        first = next(rows, None)
        if first is None:
            raise InputError(["There are no rows to submit."])
        yield from self._jobs_of(chain([first], rows), "row ", None)
        self.finish()

    def jobs_with_cells(
        self, source: Source, names: Sequence[str]
    ) -> Iterator[tuple[NewJob, Line, dict[str, str]]]:
        """Each job of a file, with its line and those of the named cells that it has."""
        rows, label = self._rows_in(source)
        line: Line = 0
        cells: dict[str, str] = {}

        def watched() -> Rows:
            nonlocal line, cells
            for row in rows:
                line, cells = row[0], {}
                if not isinstance(row, Garbled):
                    cells = self._layout_of(row[1]).cells(names, row[2])
                yield row

        for job in self._jobs_of(watched(), f"{source.name}:", label):
            yield job, line, cells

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

    def _each_file(self, paths: Sequence[str]) -> Iterator[Iterator[NewJob]]:
        for source in find_sources(paths, self.warn):
            rows, label = self._rows_in(source)
            yield self._jobs_of(rows, f"{source.name}:", label)
        self.finish()

    def _new_layout(self, header: Header) -> Layout:
        layout = Layout(header, self.options, self.warn)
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


def _dict_row(number: int, row: object) -> Row | Garbled:
    if type(row) is dict or isinstance(row, Mapping):
        return mapping_row(number, row)
    return garbled(number, f"it is of type {type(row).__name__}; give a dict of columns")
