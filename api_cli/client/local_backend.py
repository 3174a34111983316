"""The back end that uses the database and the broker themselves."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from puzzleq.api_cli.client.kinds import list_kinds
from puzzleq.api_cli.client.local_worker import LocalWorker
from puzzleq.models.abilities import (
    first_of_each,
    kind_abilities,
    needs_of,
    require_algorithm,
    solver_abilities,
)
from puzzleq.models.options import JobFilter, Options
from puzzleq.models.records import Attempt, Batch, Job, NewJob, Order, Worker
from puzzleq.models.row_ranges import RowRanges
from puzzleq.models.settings import Settings
from puzzleq.models.solver_file import load_solvers
from puzzleq.models.store import batches, control, deletion, jobs, precedence, workers
from puzzleq.models.store.dispatch import Message, dispatch
from puzzleq.models.store.schema import open_database, queue_name
from puzzleq.models.store.submission import store_batch

if TYPE_CHECKING:
    from puzzleq.worker.broker import Broker


class LocalBackend:
    """A `Backend` that any number of threads may share."""

    def __init__(self, settings: Settings, most_seconds: float = Options.time_limit) -> None:
        self._settings, self._most_seconds = settings, most_seconds
        self.database = open_database(settings)
        self._broker_lock = threading.Lock()  # It has one connection.

    def close(self) -> None:
        self.database.close()
        if "_broker" in self.__dict__:
            self._broker.close()

    def usual_options(self) -> Options:
        return Options(time_limit=min(Options.time_limit, self._most_seconds))

    def store(
        self, new_jobs: Iterable[NewJob], order: Order, on_progress: Callable[[int], object]
    ) -> int:
        known = self._abilities(order.options)
        return store_batch(self.database, new_jobs, order, known, on_progress)

    def require_broker(self) -> None:
        with self._broker_lock:
            self._broker.check()

    def publish(self) -> None:
        self.require_broker()
        for abilities in {worker.abilities for worker in self.workers() if worker.slots}:
            if self._send(dispatch(self.database, abilities, most=1)):  # This one needn't wait.
                self._send(dispatch(self.database, abilities))

    def local_worker(self, concurrency: int | None) -> LocalWorker:
        return LocalWorker(self._settings, concurrency)

    def batch(self, key: int | str) -> Batch:
        return batches.get_batch(self.database, key)

    def batches(self) -> list[Batch]:
        return batches.list_batches(self.database)

    def jobs(self, batch_id: int, wanted: JobFilter, after: int = 0) -> Iterator[Job]:
        return jobs.read_jobs(self.database, batch_id, wanted, after)

    def job(self, batch_id: int, row: int) -> Job:
        return jobs.read_job(self.database, batch_id, row)

    def attempts(self, batch_id: int, row: int) -> list[Attempt]:
        return jobs.read_attempts(self.database, batch_id, row)

    def workers(self) -> list[Worker]:
        return workers.list_workers(self.database)

    def kinds(self) -> list[dict[str, Any]]:
        return list_kinds(self._settings.home, self.workers())

    def cancel(self, batch_id: int) -> int:
        return control.cancel(self.database, batch_id)

    def retry(
        self, batch_id: int, options: Options, wanted: JobFilter, rows: RowRanges | None
    ) -> int:
        """Any worker's next round publishes the jobs."""
        batch = self.batch(batch_id)
        known = first_of_each(self._abilities(options), batch.needs)  # Its worker may be down now.
        require_algorithm(options.algorithm, batch.kinds, known)
        needs = needs_of(batch.kinds, options.algorithm, known)
        return control.retry(self.database, batch_id, options, wanted, rows, needs)

    def set_paused(self, batch_id: int, paused: bool) -> None:
        precedence.set_paused(self.database, batch_id, paused)

    def set_priority(self, batch_id: int, priority: int) -> None:
        precedence.set_priority(self.database, batch_id, priority)

    def delete(self, batch_id: int) -> None:
        deletion.delete_batch(self.database, batch_id)

    def _send(self, messages: list[Message]) -> bool:
        with self._broker_lock:
            self._broker.publish(messages)
        return bool(messages)

    def _abilities(self, options: Options) -> set[str]:
        """Those of this machine and, for a solver that it lacks, those of the live workers."""
        solvers = load_solvers(self._settings.home)
        if solver := solvers.named(options.algorithm):
            return {*kind_abilities(), *solver_abilities([solver])}
        names = [f"{other.kind}/{name}" for name, other in solvers.usable.items()]
        others = [] if options.algorithm == "auto" else self.workers()
        return first_of_each(kind_abilities() + names, {a for w in others for a in w.abilities})

    @cached_property
    def _broker(self) -> "Broker":
        from puzzleq.worker.broker import Broker

        return Broker(self._settings, queue_name(self.database))
