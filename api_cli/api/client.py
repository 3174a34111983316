"""`Client`: batches, from submitting them to their reports.

What only some methods need is imported in them, as `puzzleq status` has no time for it.
"""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from puzzleq.api_cli.api.backend import open_backend
from puzzleq.api_cli.api.feedback import listener, reading, warn
from puzzleq.api_cli.api.long_batches import with_time_warning
from puzzleq.api_cli.api.waiting import progress_of, wait_for
from puzzleq.api_cli.common.deadline import within
from puzzleq.api_cli.common.formats import REPORT_EXTENSIONS
from puzzleq.api_cli.common.output_files import Out, as_target, format_for, replaced_file
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.api_cli.readers.sources import Puzzles, sort_input
from puzzleq.models.errors import PuzzleqError, Unreachable, UsageError
from puzzleq.models.options import checked_priority, choose_options, require_concurrency
from puzzleq.models.progress import OnProgress, Progress
from puzzleq.models.records import Attempt, Batch, Job, JobFilter, NewJob, Order, Worker
from puzzleq.models.results import Options
from puzzleq.models.row_ranges import RowRanges

if TYPE_CHECKING:
    from puzzleq.api_cli.api.report import Report

BatchKey: TypeAlias = int | str | Batch


class Client:
    """Submits batches and reads their results.

    An argument left out comes from its `PUZZLEQ_*` variable, as for the command line.
    With `url` and `token` it works through `puzzleq serve`, and otherwise on the database itself.
    Wherever a method takes `batch`, that is an id, a name, "last" or a `Batch`. Wherever it takes
    `progress`, True shows a bar, and a function is called with each `Progress`.
    """

    def __init__(
        self,
        *,
        home: str | os.PathLike[str] | None = None,
        database_url: str | None = None,
        broker_url: str | None = None,
        url: str | None = None,
        token: str | None = None,
    ) -> None:
        self._backend = open_backend(home, database_url, broker_url, url, token)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections."""
        self._backend.close()

    def run(
        self,
        puzzles: Puzzles | None = None,
        *,
        resume: BatchKey | None = None,
        out: Out | None = None,
        notation: str | None = None,
        concurrency: int | None = None,
        progress: bool | OnProgress = False,
        on_warning: Warn = warn,
        **submission: Any,
    ) -> "Report":
        """Submit as `submit` does, or `resume` a batch; wait; export to `out`; and report."""
        from puzzleq.api_cli.api import overwriting, results

        usual = asdict(Options())
        priority = submission.pop("priority", None)
        changes = [name for name, value in submission.items() if value and value != usual.get(name)]
        if resume is not None and (puzzles is not None or changes):
            raise UsageError(
                "--resume takes one batch, as it was submitted. To change its limits, use `retry`."
            )
        require_concurrency(concurrency)
        if notation and out is None:
            raise UsageError("--notation spells the solutions of an export. Add -o FILE.")
        export = None if out is None else results.plan_export(out, None, notation=notation)
        stored = submission.get("from_batch") if resume is None else resume
        if out is not None and puzzles is not None:
            overwriting.refuse_an_input(out, given := sort_input(puzzles))
            puzzles = given.files or given.rows  # An iterator has lost its first item.
        elif out is not None and stored is not None:
            self._batches_for(out, stored)
        self._backend.require_broker()
        with listener(progress) as tell:
            if resume is None:
                resume = self.submit(
                    puzzles,
                    priority=priority or 0,
                    progress=tell,
                    on_warning=on_warning,
                    **submission,
                )
            elif priority is not None:
                resume = self.priority(resume, priority)
            batch = self.status(resume)
            if batch.paused:
                batch = self.resume(batch)
            if concurrency and not batch.finished and any(w.slots for w in self.workers()):
                on_warning("A worker is already alive, so --concurrency applies only if it ends.")
            batch = self.wait(batch, concurrency=concurrency, progress=tell)
            return results.report(batch, self._read(batch, tell), export=export)

    def submit(
        self,
        puzzles: Puzzles | None = None,
        *,
        name: str | None = None,
        kind: str | None = None,
        defaults: Mapping[str, Any] | None = None,
        algorithm: str | None = None,
        time_limit: float | None = None,
        node_limit: int | None = None,
        keep_going: bool = False,
        priority: int = 0,
        from_batch: BatchKey | None = None,
        input_format: str | None = None,
        encoding: str | None = None,
        column: Mapping[str, str] | Iterable[str] | None = None,
        fields: str | Iterable[str] | None = None,
        progress: bool | OnProgress = False,
        on_warning: Warn = warn,
        **optional: Any,
    ) -> int:
        """Store and queue one job for each puzzle, and return the batch's id.

        `puzzles` is a path, several paths, an open file, dicts, boards or a data frame. `optional`
        fills optional fields, as in `goal="first"`. A bad row raises `InputError` and nothing is
        stored, unless `keep_going` makes it an `invalid` job.
        """
        from puzzleq.api_cli.readers.jobs import read_input

        options = choose_options(algorithm, time_limit, node_limit, self._backend.usual_options())
        filled = {**(defaults or {}), **optional}
        how = ReadOptions(input_format, kind, filled, keep_going, encoding, column, fields)
        if (puzzles is None) == (from_batch is None):
            raise UsageError("Give either FILE (- for standard input) or --from-batch.")
        if from_batch is None:
            given = sort_input(puzzles)
            new_jobs, source = read_input(given, how, on_warning), given.source
        elif how == ReadOptions(keep_going=keep_going):
            earlier = self.status(from_batch)
            new_jobs, source = map(NewJob.like, self.results(earlier)), f"batch {earlier.id}"
        else:
            raise UsageError("--from-batch takes the puzzles as they are stored.")
        order = Order(options, name, source, checked_priority(priority))
        with listener(progress) as tell:
            batch_id = self._store(with_time_warning(new_jobs, options, on_warning), order, tell)
            with suppress(Unreachable):
                if progress and (batch := self.status(batch_id)):
                    tell(Progress("storing", batch.total, batch.total, batch=batch))
        try:
            self._backend.publish()
        except PuzzleqError as error:
            on_warning(f"{error} The batch is stored, and will run once a worker can get it.")
        return batch_id

    def wait(
        self,
        batch: BatchKey = "last",
        *,
        timeout: float | None = None,
        start_worker: bool = True,
        concurrency: int | None = None,
        progress: bool | OnProgress = False,
    ) -> Batch:
        """Block until no job is queued or running, or raise `WaitTimeout` after `timeout` seconds.

        With `start_worker`, a worker with `concurrency` slots runs here whenever none is alive.
        """
        require_concurrency(concurrency or None)
        started = time.monotonic()
        found = within(timeout, lambda: self.status(batch))

        def look() -> tuple[Batch, list[Worker]]:
            return self.status(found), self.workers()

        with self._backend.local_worker(concurrency) as local, listener(progress) as tell:
            return wait_for(found, look, timeout, started, local if start_worker else None, tell)

    def status(self, batch: BatchKey = "last") -> Batch:
        """The batch with its counts."""
        return self._backend.batch(batch.id if isinstance(batch, Batch) else batch)

    def progress(self, batch: BatchKey = "last") -> Progress:
        """How far the batch is, and what it waits for."""
        return progress_of(self.status(batch), self.workers())

    def batches(self) -> list[Batch]:
        """Every batch, oldest first."""
        return self._backend.batches()

    def workers(self) -> list[Worker]:
        """The workers that are alive."""
        return self._backend.workers()

    def kinds(self) -> list[dict[str, Any]]:
        """The kinds of puzzle, with their fields and algorithms and where each comes from."""
        return self._backend.kinds()

    def results(
        self,
        batch: BatchKey = "last",
        *,
        status: str | None = None,
        outcome: str | None = None,
        kind: str | None = None,
        mismatches: bool = False,
    ) -> Iterator[Job]:
        """Stream the jobs in input order, finished or not. Each filter that is given must match."""
        wanted = JobFilter(status, outcome, kind, mismatches)
        return self._backend.jobs(self.status(batch).id, wanted)

    def job(self, batch: BatchKey, row: int) -> Job:
        """One job. Rows count from 1."""
        return self._backend.job(self._id(batch), row)

    def attempts(self, batch: BatchKey, row: int) -> list[Attempt]:
        """Each time that a worker had the job, oldest first."""
        return self._backend.attempts(self._id(batch), row)

    def dataframe(
        self,
        batch: BatchKey = "last",
        *,
        library: str = "pandas",
        status: str | None = None,
        outcome: str | None = None,
        kind: str | None = None,
        mismatches: bool = False,
        progress: bool | OnProgress = False,
    ) -> Any:
        """The rows of an export, as a frame of `library`: "pandas" or "polars"."""
        from puzzleq.api_cli.exporters.dataframe import as_frame

        found, wanted = self.status(batch), JobFilter(status, outcome, kind, mismatches)
        with listener(progress) as tell:
            return as_frame(found, self._read(found, tell, wanted), library)

    def export(
        self,
        batch: BatchKey,
        out: Out,
        *,
        format: str | None = None,
        notation: str | None = None,
        status: str | None = None,
        outcome: str | None = None,
        kind: str | None = None,
        mismatches: bool = False,
        progress: bool | OnProgress = False,
    ) -> int:
        """Write the rows with their results to `out`, and return how many there were."""
        from puzzleq.api_cli.api import results

        wanted = JobFilter(status, outcome, kind, mismatches)
        export = results.plan_export(out, format, wanted, notation)
        (found,) = self._batches_for(out, batch)
        with listener(progress) as tell:
            return export(found, self._read(found, tell, wanted))

    def report(
        self,
        batch: BatchKey = "last",
        *,
        format: str | None = None,
        out: Out | None = None,
        progress: bool | OnProgress = False,
    ) -> "Report":
        """Summarise a batch, and write that to `out` if it is given. `str` gives `format`."""
        from puzzleq.api_cli.api import results

        format = _report_format(out, format)
        (found,) = self._batches_for(out, batch)
        with listener(progress) as tell:
            return _saved(results.report(found, self._read(found, tell), format), out, format)

    def compare(
        self,
        a: BatchKey,
        b: BatchKey,
        *others: BatchKey,
        format: str | None = None,
        out: Out | None = None,
        progress: bool | OnProgress = False,
    ) -> "Report":
        """Set runs of the same puzzles side by side. The options are those of `report`.

        The formats `csv`, `md` and `tex` give the table, and `svg` and `pdf` the cactus plot.
        """
        from puzzleq.api_cli.api import comparing

        format = comparing.choose_format(out, format)
        batches = self._batches_for(out, a, b, *others)
        with listener(progress) as tell:
            made = comparing.compare([(one, self._read(one, tell)) for one in batches], format)
        return _saved(made, out, format)

    def cancel(self, batch: BatchKey) -> int:
        """Cancel the queued and running jobs, and return how many there were."""
        return self._backend.cancel(self.status(batch).id)

    def retry(
        self,
        batch: BatchKey = "last",
        *,
        algorithm: str | None = None,
        time_limit: float | None = None,
        node_limit: int | str | None = None,
        status: str | None = None,
        outcome: str | None = None,
        kind: str | None = None,
        mismatches: bool = False,
        rows: str | int | Iterable[int] | None = None,
    ) -> int:
        """Queue the failed, cancelled and `limit` jobs again, and return how many.

        The filters and `rows` ("3,10-20", or numbers) narrow that down. `outcome="solved"` takes
        the jobs that are not proved best. An option left out stays as it last was, and
        `node_limit="none"` lifts that limit.
        """
        found, wanted = self.status(batch), JobFilter(status, outcome, kind, mismatches)
        options = choose_options(algorithm, time_limit, node_limit, found.latest_options)
        picked = None if rows is None else RowRanges(rows, found.total)
        return self._backend.retry(found.id, options, wanted, picked)

    def pause(self, batch: BatchKey) -> Batch:
        """Free the batch's slots, and give it no more until `resume`. Nothing is lost."""
        self._backend.set_paused(batch_id := self.status(batch).id, True)
        return self.status(batch_id)

    def resume(self, batch: BatchKey = "last") -> Batch:
        """Lift a pause."""
        self._backend.set_paused(batch_id := self.status(batch).id, False)
        return self.status(batch_id)

    def priority(self, batch: BatchKey, priority: int) -> Batch:
        """Set the batch's priority. A higher one goes first, and equal ones share the slots."""
        self._backend.set_priority(batch_id := self.status(batch).id, checked_priority(priority))
        return self.status(batch_id)

    def delete(self, batch: BatchKey) -> None:
        """Stop the batch and remove it with its results."""
        self._backend.delete(self.status(batch).id)

    def _id(self, batch: BatchKey) -> int:
        return (batch if isinstance(batch, Batch) else self.status(batch)).id

    def _batches_for(self, out: Out | None, *keys: BatchKey) -> list[Batch]:
        """The batches, unless `out` may be a file that they were read from."""
        batches = [self.status(key) for key in keys]
        if out is not None and replaced_file(out):
            from puzzleq.api_cli.api.overwriting import refuse_a_possible_input

            refuse_a_possible_input(out, batches)
        return batches

    def _store(self, new_jobs: Iterable[NewJob], order: Order, tell: OnProgress) -> int:
        return self._backend.store(new_jobs, order, lambda rows: tell(Progress("storing", rows)))

    def _read(
        self, batch: Batch, tell: OnProgress, wanted: JobFilter | None = None
    ) -> Iterator[Job]:
        return reading(batch, self._backend.jobs(batch.id, wanted or JobFilter()), tell)


def _report_format(out: Out | None, format: str | None) -> str:
    return format_for(as_target("-" if out is None else out), format, REPORT_EXTENSIONS)


def _saved(report: "Report", out: Out | None, format: str) -> "Report":
    if out is not None:
        report.save(out, format)
    return report
