"""The deployment as one token meets it. Every route and page reads and writes through this."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

from puzzleq.api_cli.server.problems import log
from puzzleq.api_cli.server.service import Service
from puzzleq.models.errors import UsageError
from puzzleq.models.options import JobFilter, Options
from puzzleq.models.records import Attempt, Batch, Job, NewJob, Order, Worker
from puzzleq.models.row_ranges import RowRanges
from puzzleq.models.store import batches, precedence, quotas
from puzzleq.models.tokens import Token

# In the reason of an outside solver's failure, this starts what the solver or the system said.
_QUOTED = re.compile(r"(: | \().*", re.DOTALL)


class View:
    """A `Backend` in which `last`, changes and stored rows are the token's own."""

    def __init__(self, service: Service, token: Token) -> None:
        self._service, self._token = service, token
        self._shared, self._database = service.backend, service.database

    def __getattr__(self, name: str) -> Any:
        return getattr(self._shared, name)

    def batch(self, key: int | str) -> Batch:
        return batches.get_batch(self._database, key, self._token.name)

    def newest_batches(self, before: int | None, count: int) -> list[Batch]:
        return batches.newest_batches(self._database, before, count)

    def store(
        self, new_jobs: Iterable[NewJob], order: Order, on_progress: Callable[[int], object]
    ) -> int:
        return self._shared.store(new_jobs, replace(order, owner=self._token.name), on_progress)

    def retry(
        self, batch_id: int, options: Options, wanted: JobFilter, rows: RowRanges | None
    ) -> int:
        if not self._token.is_admin:
            quotas.require_room_to_retry(self._database, self._token.name)
        if count := self._shared.retry(batch_id, options, wanted, rows):
            quotas.count_retry(self._database, batch_id, count)
        return count

    def set_paused(self, batch_id: int, paused: bool) -> None:
        precedence.set_paused(self._database, batch_id, paused, self._token)

    def set_priority(self, batch_id: int, priority: int) -> None:
        precedence.set_priority(self._database, batch_id, priority, self._token)


class VeiledView(View):
    """For all but admins. People keep keys in an outside solver's command and environment.

    So this shows only the solver's name and digest, and no text that may quote the rest.
    """

    def batch(self, key: int | str) -> Batch:
        return self._veiled(super().batch(key))

    def batches(self) -> list[Batch]:
        return list(map(self._veiled, self._shared.batches()))

    def newest_batches(self, before: int | None, count: int) -> list[Batch]:
        return list(map(self._veiled, super().newest_batches(before, count)))

    def jobs(self, batch_id: int, wanted: JobFilter, after: int = 0) -> Iterator[Job]:
        veil = self._veil_for_reasons(batch_id)
        for job in self._shared.jobs(batch_id, wanted, after):
            yield job._replace(reason=veil(job.reason)) if job.status == "failed" else job

    def job(self, batch_id: int, row: int) -> Job:
        job, veil = self._shared.job(batch_id, row), self._veil_for_reasons(batch_id)
        return job._replace(reason=veil(job.reason)) if job.status == "failed" else job

    def attempts(self, batch_id: int, row: int) -> list[Attempt]:
        found, veil = self._shared.attempts(batch_id, row), self._veil_for_reasons(batch_id)
        return [one._replace(detail=veil(one.detail)) for one in found]

    def workers(self) -> list[Worker]:
        cause = "`puzzleq workers` shows an admin the cause."
        return [replace(w, obstacle=w.obstacle and cause) for w in self._shared.workers()]

    def kinds(self) -> list[dict[str, Any]]:
        found = self._shared.kinds()
        for kind in found:
            for name, source in kind["algorithms"].items():
                if source != kind["source"] and not source.startswith("the worker "):
                    kind["algorithms"][name] = "the server's file of solvers"
        return found

    def store(
        self, new_jobs: Iterable[NewJob], order: Order, on_progress: Callable[[int], object]
    ) -> int:
        with self._veiling_errors():
            return super().store(new_jobs, order, on_progress)

    def retry(
        self, batch_id: int, options: Options, wanted: JobFilter, rows: RowRanges | None
    ) -> int:
        with self._veiling_errors():
            return super().retry(batch_id, options, wanted, rows)

    def _veiled(self, batch: Batch) -> Batch:
        def veiled(setup: dict[str, str | None]) -> dict[str, str | None]:
            if not (command := setup.get("solver")):
                return setup
            definition = setup.get("definition") or self._name_for(batch, command)
            return setup | {"solver": definition, "definition": definition}

        return replace(batch, setups=tuple(map(veiled, batch.setups)))

    def _name_for(self, batch: Batch, command: str) -> str:
        """For a solver that was stored without its name and digest."""
        names = {options.algorithm for options in (batch.options, *batch.retries)} - {"auto"}
        name = names.pop() if len(names) == 1 else "outside"
        return f"{name}@{self._service.salted_digest(command)}"

    def _veil_for_reasons(self, batch_id: int) -> Callable[[str | None], str | None]:
        @lru_cache(64)
        def has_outside_solver(first_word: str) -> bool:
            """A reason starts with its solver's name. A retry may bring a new one at any time."""
            return any(setup.get("solver") for setup in self._shared.batch(batch_id).setups)

        def veil(reason: str | None) -> str | None:
            if reason and has_outside_solver(reason.partition(" ")[0]):
                return _QUOTED.sub(" (an admin sees the details)", reason)
            return reason

        return veil

    @contextmanager
    def _veiling_errors(self) -> Iterator[None]:
        """An error in the file of solvers names that file, and may quote from it."""
        try:
            yield
        except UsageError as error:
            file = os.environ.get("PUZZLEQ_SOLVERS") or "solvers.toml"
            if f"{os.sep}{file.rpartition(os.sep)[2]}" not in str(error):
                raise
            log.warning("%s", error)
            raise UsageError(
                "The server's file of solvers has a fault. Ask an admin, who finds it in the log."
            ) from None
