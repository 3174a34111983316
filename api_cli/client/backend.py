"""All that `Client` needs of a deployment, whether it is at hand or behind a server."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, Protocol

from puzzleq.api_cli.client.local_worker import LocalWorker
from puzzleq.models.errors import UsageError
from puzzleq.models.options import JobFilter, Options
from puzzleq.models.records import Attempt, Batch, Job, NewJob, Order, Worker
from puzzleq.models.row_ranges import RowRanges
from puzzleq.models.settings import Remote, Settings


class Backend(Protocol):
    """It takes and gives plain values. Files, frames, reports and waiting are built above it."""

    def close(self) -> None: ...

    def usual_options(self) -> Options:
        """Those of a batch that names none."""

    def store(
        self, new_jobs: Iterable[NewJob], order: Order, on_progress: Callable[[int], object]
    ) -> int:
        """Return the new batch's id, or raise and leave nothing behind."""

    def require_broker(self) -> None: ...

    def publish(self) -> None:
        """Set stored jobs going now, rather than in some worker's next round."""

    def local_worker(self, concurrency: int | None) -> AbstractContextManager[LocalWorker | None]:
        """A worker to start on this machine, or None where there can be none."""

    def batch(self, key: int | str) -> Batch: ...

    def batches(self) -> list[Batch]: ...

    def jobs(self, batch_id: int, wanted: JobFilter, after: int = 0) -> Iterator[Job]: ...

    def job(self, batch_id: int, row: int) -> Job: ...

    def attempts(self, batch_id: int, row: int) -> list[Attempt]: ...

    def workers(self) -> list[Worker]: ...

    def kinds(self) -> list[dict[str, Any]]: ...

    def cancel(self, batch_id: int) -> int: ...

    def retry(
        self, batch_id: int, options: Options, wanted: JobFilter, rows: RowRanges | None
    ) -> int: ...

    def set_paused(self, batch_id: int, paused: bool) -> None: ...

    def set_priority(self, batch_id: int, priority: int) -> None: ...

    def delete(self, batch_id: int) -> None: ...


def open_backend(
    home: str | os.PathLike[str] | None,
    database_url: str | None,
    broker_url: str | None,
    url: str | None,
    token: str | None,
) -> Backend:
    """Arguments go before variables, and among variables PUZZLEQ_URL goes first."""
    if home or database_url or broker_url:
        if url or token:
            raise UsageError("Give a server's `url` and `token`, or a database, not both.")
    elif remote := Remote.load(url, token):
        from puzzleq.api_cli.client.remote_backend import RemoteBackend

        return RemoteBackend(remote)
    from puzzleq.api_cli.client.local_backend import LocalBackend

    return LocalBackend(Settings.load(home, database_url, broker_url))
