"""`Client`, the Python API. The commands are thin layers over it."""

import os
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from api_cli.local_worker import LocalWorker
from api_cli.progress import worker_warning
from models.errors import PuzzleqError, Unreachable, WaitTimeout
from models.options import choose_options, require_algorithm
from models.records import Attempt, Batch, Job, Worker
from models.settings import Settings
from models.store import batches, control, deletion, jobs, workers
from models.store.dispatch import dispatch
from models.store.schema import open_database, queue_name
from models.store.submission import store_batch

if TYPE_CHECKING:
    from worker.broker import Broker

_LONGEST_POLL_SECONDS = 0.2


class Client:
    """Submits batches and reads their results.

    An argument left out comes from its `PUZZLEQ_*` variable, as for the command line.
    Wherever a method takes `batch`, that is an id, a name or "last".
    """

    def __init__(
        self,
        *,
        home: str | os.PathLike[str] | None = None,
        database_url: str | None = None,
        broker_url: str | None = None,
    ) -> None:
        self._settings = Settings.load(home, database_url, broker_url)
        self._database = open_database(self._settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections."""
        self._database.close()
        if "_broker" in self.__dict__:
            self._broker.close()

    def submit(
        self,
        puzzles: Iterable[Mapping[str, Any]],
        *,
        name: str | None = None,
        kind: str | None = None,
        defaults: Mapping[str, str] | None = None,
        algorithm: str | None = None,
        time_limit: float | None = None,
        node_limit: int | None = None,
        keep_going: bool = False,
    ) -> int:
        """Store and queue one job for each dict, and return the batch's id.

        The keys are an input file's columns. `defaults` fills optional fields, as in
        `{"goal": "first"}`. A bad dict raises `InputError` and nothing is stored, unless
        `keep_going` makes it an `invalid` job.
        """
        from api_cli.readers import ReadOptions, read_dicts

        options = choose_options(algorithm, time_limit, node_limit)
        reading = ReadOptions(kind=kind, defaults=defaults or {}, keep_going=keep_going)
        new_jobs = read_dicts(puzzles, reading, _warn)
        batch_id = store_batch(self._database, new_jobs, options, name, "Client.submit")
        self._publish(_warn)
        return batch_id

    def wait(
        self,
        batch: int | str = "last",
        *,
        timeout: float | None = None,
        start_worker: bool = True,
        concurrency: int | None = None,
    ) -> Batch:
        """Block until no job is queued or running, or raise `WaitTimeout` after `timeout` seconds.

        With `start_worker`, a worker with `concurrency` slots runs here whenever none is alive.
        """
        return self._watch(self.status(batch), timeout, start_worker, concurrency)

    def status(self, batch: int | str = "last") -> Batch:
        """The batch with its counts."""
        return batches.get_batch(self._database, batch)

    def results(
        self,
        batch: int | str = "last",
        *,
        status: str | None = None,
        outcome: str | None = None,
        kind: str | None = None,
        mismatches: bool = False,
    ) -> Iterator[Job]:
        """Stream the jobs in input order, finished or not. Each filter that is given must match."""
        wanted = jobs.JobFilter(status, outcome, kind, mismatches)
        return jobs.read_jobs(self._database, self.status(batch).id, wanted)

    def job(self, batch: int | str, row: int) -> Job:
        """One job. Rows count from 1."""
        return jobs.read_job(self._database, self.status(batch).id, row)

    def attempts(self, batch: int | str, row: int) -> list[Attempt]:
        """Each time that a worker had the job, oldest first."""
        return jobs.read_attempts(self._database, self.status(batch).id, row)

    def batches(self) -> list[Batch]:
        """Every batch, oldest first."""
        return batches.list_batches(self._database)

    def workers(self) -> list[Worker]:
        """The workers that are alive."""
        return workers.list_workers(self._database)

    def cancel(self, batch: int | str) -> int:
        """Cancel the queued and running jobs, and return how many there were."""
        return control.cancel(self._database, self.status(batch).id)

    def retry(
        self,
        batch: int | str = "last",
        *,
        algorithm: str | None = None,
        time_limit: float | None = None,
        node_limit: int | None = None,
    ) -> int:
        """Queue the failed, cancelled and `limit` jobs again, and return how many.

        An option left out stays as it last was.
        """
        found = self.status(batch)
        options = choose_options(algorithm, time_limit, node_limit, found.latest_options)
        require_algorithm(options.algorithm, found.kinds)
        # The next round of any worker publishes them.
        return control.retry(self._database, found.id, options)

    def delete(self, batch: int | str) -> None:
        """Stop the batch and remove it with its results."""
        deletion.delete_batch(self._database, self.status(batch).id)

    @cached_property
    def _broker(self) -> "Broker":
        from worker.broker import Broker

        return Broker(self._settings, queue_name(self._database))

    def _publish(self, warn: Callable[[str], None]) -> None:
        try:
            self._broker.check()
            self._broker.publish(dispatch(self._database))
        except PuzzleqError as error:
            warn(f"{error} The batch is stored, and will run once a worker can get it.")

    def _watch(
        self,
        batch: Batch,
        timeout: float | None = None,
        start_worker: bool = False,
        concurrency: int | None = None,
        on_poll: Callable[[Batch, str | None], None] = lambda batch, obstacle: None,
    ) -> Batch:
        """Poll until `batch` is finished. `on_poll` also hears what it is waiting for."""
        started = time.monotonic()
        with LocalWorker(self._settings, concurrency) as local:
            while not batch.finished:
                waited = time.monotonic() - started
                try:
                    batch, alive = self.status(batch.id), self.workers()
                except Unreachable as error:
                    on_poll(batch, f"{error} Waiting for it.")
                else:
                    if batch.finished:
                        break
                    if start_worker and not any(worker.slots for worker in alive):
                        local.ensure_running()
                    on_poll(batch, _obstacle(batch, alive, start_worker))
                if timeout is not None and waited >= timeout:
                    raise WaitTimeout(
                        f"Batch {batch.id} still has {batch.unfinished:,} job(s) "
                        f"to go after {timeout:g} s. They stay queued."
                    )
                time.sleep(min(0.02 + waited / 100, _LONGEST_POLL_SECONDS))
        return batch


def _obstacle(batch: Batch, alive: list[Worker], start_worker: bool) -> str | None:
    if start_worker and not alive:
        return "starting a worker"
    if warning := worker_warning(batch.id, alive):
        return warning
    activities = [chunk.activity for worker in alive for chunk in worker.running if chunk.activity]
    return max(activities, key=len, default=None)  # The one that builds also says how far it is.


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)
