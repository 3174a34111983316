"""From files or dicts to jobs, or to one error that lists what is wrong with them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, count, islice

from puzzleq.api_cli.readers import headers
from puzzleq.api_cli.readers.formats import rows_of
from puzzleq.api_cli.readers.hints import reviewed
from puzzleq.api_cli.readers.layout import Layout
from puzzleq.api_cli.readers.limits import MAX_COLUMNS, Unreadable
from puzzleq.api_cli.readers.logs import gathered
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.api_cli.readers.rows import Garbled, Header, Row, Rows, object_row
from puzzleq.api_cli.readers.sources import Source
from puzzleq.models.errors import InputError
from puzzleq.models.puzzles.kind import PuzzleError
from puzzleq.models.records import NewJob

LISTED_PROBLEMS = 20


class Reader:
    """Reads one input, and gathers its problems."""

    def __init__(self, options: ReadOptions, warn: Warn) -> None:
        self.options = options
        self.warn: Warn = lru_cache(256)(warn)  # Nothing is said twice.
        self.layout_of = lru_cache(256)(self._new_layout)
        self.row: Row | Garbled  # That of the latest job.
        self._columns: dict[str, None] = {}
        self._unmet = dict(options.column)
        self._problems: list[str] = []
        self._rows_at_fault = True

    def jobs_of(self, source: Source | Iterable[object]) -> Iterator[NewJob]:
        """A job for each row of a file or each dict, until the input is bound to be refused."""
        problems, last_header, is_new = self._problems, None, False
        prefix = f"{source.name}:" if isinstance(source, Source) else "row "
        try:
            rows, label = self._rows_in(source)
            for row in rows:
                if isinstance(row, Garbled):
                    own = {"text": row.text} if row.text else {}
                    job = NewJob(label, None, None, None, own, f"{prefix}{row.line}: {row.cause}")
                else:
                    line, header, texts, values = row
                    if header is not last_header:
                        layout, last_header = self.layout_of(header), header
                        make, runs, is_new = layout.job, layout.runs, layout.is_new
                    if runs:
                        texts, values = layout.widened(texts, values)
                    try:
                        job = make(texts, values)
                    except PuzzleError:
                        job = layout.second_try(texts, values, f"{prefix}{line}: ")
                    if is_new:
                        is_new = layout.is_new = False
                        job = reviewed(job, layout.names, texts, self.options, self.warn)
                    if label and "id" not in layout.columns:
                        job = job._replace(id=label)
                if job.problem and not self.options.keep_going:
                    self._note(job.problem)
                if not problems:
                    self.row = row
                    yield job
        except Unreadable as error:
            self._rows_at_fault = False
            self._note(
                f"{prefix}{error.line}: {error}" if error.line else f"{prefix.strip()} {error}"
            )

    def finish(self) -> None:
        """Refuse the input if it had any problem."""
        if self._unmet and self._columns:
            known = ", ".join(islice(self._columns, LISTED_PROBLEMS))
            lacking = [
                f"{headers.flag(*pair)}: there is no such column" for pair in self._unmet.items()
            ]
            raise InputError(lacking, f"The columns are {known}.")
        if not self._problems:
            return
        advice = []
        if len(self._problems) > LISTED_PROBLEMS:
            advice.append(f"These are the first {LISTED_PROBLEMS} problems; there are more.")
        if self._rows_at_fault:
            advice.append("Correct the bad rows, or use --keep-going to run the others.")
        raise InputError(self._problems[:LISTED_PROBLEMS], " ".join(advice))

    def _rows_in(self, source: Source | Iterable[object]) -> tuple[Rows, str | None]:
        """The rows, and the id that the name of their file gives if there is only one."""
        if isinstance(source, Source):
            rows, label = rows_of(source, self.options, self.warn), source.label
        else:
            rows, label = map(object_row, count(1), source), None
        if not (first := list(islice(rows, 2))):
            if isinstance(source, Source):
                raise Unreadable("it holds no puzzles")
            raise InputError(["There are no rows to read."])
        if not isinstance(first[0], Garbled) and self.layout_of(first[0][1]).log:
            rows = gathered(chain(first, rows), self.layout_of, self.warn)
            first = list(islice(rows, 2))
        return chain(first, rows), label if len(first) == 1 else None

    def _new_layout(self, header: Header) -> Layout:
        layout = Layout(header, self.options, self.warn)
        headers.require_short([name for name, _ in layout.own])
        self._columns |= dict.fromkeys(name for name, _ in layout.own)
        self._unmet = {
            field: name for field, name in self._unmet.items() if field not in layout.runs
        }
        if len(self._columns) > MAX_COLUMNS:
            raise Unreadable(f"the rows have more than the limit of {MAX_COLUMNS:,} columns in all")
        return layout

    def _note(self, problem: str) -> None:
        self._problems.append(problem)
        if len(self._problems) > LISTED_PROBLEMS:
            self.finish()
