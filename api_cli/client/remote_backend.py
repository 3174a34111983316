"""The back end that works through `puzzleq serve`."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import asdict
from itertools import chain, islice
from typing import Any, TypeVar

import httpx
import orjson

from puzzleq.api_cli.client.connection import Connection, Interrupted, as_error, repeatable
from puzzleq.api_cli.client.wire import as_lines, rebuild
from puzzleq.models.errors import Unreachable
from puzzleq.models.options import JobFilter, Options
from puzzleq.models.records import Attempt, Batch, Job, NewJob, Order, Worker
from puzzleq.models.row_ranges import RowRanges
from puzzleq.models.settings import Remote

T = TypeVar("T")

_PROGRESS_ROWS = 10_000


class RemoteBackend:
    """A `Backend` with no database, broker or worker of its own."""

    def __init__(self, remote: Remote) -> None:
        self._server = Connection(remote)
        self._unpublished: list[str] = []

    def close(self) -> None:
        self._server.close()

    def usual_options(self) -> Options:
        """It comes before an upload, so a wrong address or token needn't wait for its end."""
        return self._get(Options, "/values/options")

    def store(
        self, new_jobs: Iterable[NewJob], order: Order, on_progress: Callable[[int], object]
    ) -> int:
        """The rows go up as they are read. The key makes it safe to send them again."""
        params = asdict(order.options) | {
            "name": order.name,
            "source": order.source,
            "priority": order.priority,
        }
        headers = {"Idempotency-Key": order.key or secrets.token_hex(16)}
        lines = as_lines(chain.from_iterable(_counted(new_jobs, on_progress)))
        with repeatable(lines) as body:
            request = {"params": params, "headers": headers}
            stored = self._server.patiently(
                lambda: self._server.ask("POST", "/values/batches", content=body(), **request)
            )
        self._unpublished += stored["warnings"]
        return int(stored["id"])

    def require_broker(self) -> None:
        self._get(bool, "/values/broker")

    def publish(self) -> None:
        """The server has tried already, and said so if it failed."""
        if self._unpublished:
            raise Unreachable(self._unpublished.pop())

    def local_worker(self, concurrency: int | None) -> AbstractContextManager[None]:
        return nullcontext()

    def batch(self, key: int | str) -> Batch:
        return self._get(Batch, "/values/batch", key=key)

    def batches(self) -> list[Batch]:
        return self._get(list[Batch], "/values/batches")

    def jobs(self, batch_id: int, wanted: JobFilter, after: int = 0) -> Iterator[Job]:
        """A stream that breaks is taken up again after the last row that came."""
        known = len(Job._fields)

        def start() -> tuple[list[Any], Iterator[list[Any]]]:
            blocks = self._blocks(batch_id, asdict(wanted) | {"after": after})
            return next(blocks, []), blocks

        while True:
            first, others = self._server.patiently(start)
            try:
                for block in chain([first], others) if first else ():
                    yield from [Job(*values[:known]) for values in block]
                    after = block[-1][0]
            except Interrupted:
                continue
            return

    def job(self, batch_id: int, row: int) -> Job:
        return self._get(Job, f"/values/batches/{batch_id}/jobs/{row}")

    def attempts(self, batch_id: int, row: int) -> list[Attempt]:
        return self._get(list[Attempt], f"/values/batches/{batch_id}/jobs/{row}/attempts")

    def workers(self) -> list[Worker]:
        return self._get(list[Worker], "/workers")

    def kinds(self) -> list[dict[str, Any]]:
        return self._get(list[dict[str, Any]], "/kinds")

    def cancel(self, batch_id: int) -> int:
        return int(self._server.ask("POST", f"/batches/{batch_id}/cancel")["jobs"])

    def retry(
        self, batch_id: int, options: Options, wanted: JobFilter, rows: RowRanges | None
    ) -> int:
        asked = asdict(options) | asdict(wanted) | {"node_limit": options.node_limit or "none"}
        asked["rows"] = None if rows is None else str(rows)
        if asked["rows"] == "":
            return 0
        return int(self._server.ask("POST", f"/batches/{batch_id}/retry", json=asked)["jobs"])

    def set_paused(self, batch_id: int, paused: bool) -> None:
        path = f"/batches/{batch_id}/{'pause' if paused else 'resume'}"
        self._server.patiently(lambda: self._server.ask("POST", path))

    def set_priority(self, batch_id: int, priority: int) -> None:
        path, change = f"/batches/{batch_id}", {"priority": priority}
        self._server.patiently(lambda: self._server.ask("PATCH", path, json=change))

    def delete(self, batch_id: int) -> None:
        self._server.ask("DELETE", f"/batches/{batch_id}")

    def _get(self, hint: type[T], path: str, **params: object) -> T:
        answer = self._server.patiently(lambda: self._server.ask("GET", path, params=params))
        return rebuild(hint, answer)

    def _blocks(self, batch_id: int, params: dict[str, Any]) -> Iterator[list[Any]]:
        """Each line is an array of jobs. The last is an empty one, or else a problem document."""
        path, rest = f"/values/batches/{batch_id}/jobs", b""
        with closing(self._server.send("GET", path, stream=True, params=params)) as response:
            try:
                for piece in response.iter_bytes():
                    *lines, rest = (rest + piece).split(b"\n")
                    for block in map(orjson.loads, lines):
                        if isinstance(block, dict):
                            raise as_error(block)
                        if not block:
                            return
                        yield block
            except httpx.RequestError as error:
                raise self._server.interrupted(error) from error
        raise self._server.interrupted("its answer was cut short")


def _counted(rows: Iterable[T], on_progress: Callable[[int], object]) -> Iterator[Iterable[T]]:
    """`rows` in runs, with the count so far told between them."""
    stream = iter(rows)
    for runs, first in enumerate(stream):
        if runs:
            on_progress(runs * _PROGRESS_ROWS)
        yield chain([first], islice(stream, _PROGRESS_ROWS - 1))
