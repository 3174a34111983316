"""`Client` for the commands that submit and wait: it reads files, and shows its progress."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from api_cli.client import Client
from api_cli.progress import progress_line, worker_warning
from api_cli.readers import ReadOptions, read_files
from api_cli.terminal import activity, printable, say
from models.errors import Unreachable
from models.records import Batch, Job, NewJob
from models.results import Options
from models.store.submission import store_batch

_MAX_SOURCE_NAMES = 3


class TerminalClient(Client):
    def submit_files(
        self, paths: Sequence[str], reading: ReadOptions, options: Options, name: str | None
    ) -> int:
        names = [
            "standard input" if path == "-" else printable(Path(path).name or path)
            for path in paths
        ]
        if len(names) > _MAX_SOURCE_NAMES:
            names[_MAX_SOURCE_NAMES - 1 :] = [f"{len(names) - _MAX_SOURCE_NAMES + 1} more"]
        return self._submit(read_files(paths, reading, say), options, name, ", ".join(names))

    def submit_again(self, batch: str, options: Options, name: str | None) -> int:
        """Submit the puzzles of a stored batch as a new one."""
        found = self.status(batch)
        new_jobs = (
            NewJob(job.id, job.kind, job.puzzle, job.expected, job.input, _problem(job))
            for job in self.results(found.id)
        )
        return self._submit(new_jobs, options, name, f"batch {found.id}")

    def publish(self, batch_id: int) -> None:
        """Set stored jobs going, and warn of what keeps them from running."""
        self._publish(say)
        with suppress(Unreachable):
            warning = worker_warning(batch_id, self.workers())
            if warning and not self.status(batch_id).finished:
                say(warning)

    def require_broker(self) -> None:
        self._broker.check()

    def follow(
        self,
        batch: Batch,
        timeout: float | None = None,
        start_worker: bool = False,
        concurrency: int | None = None,
    ) -> Batch:
        """`wait`, with a progress bar."""
        with activity() as show:
            told = None

            def on_poll(now: Batch, obstacle: str | None) -> None:
                nonlocal told
                # A whole sentence may not fit beside the bar, so it gets a line of its own.
                notice = obstacle if obstacle and obstacle.endswith(".") else None
                if notice and notice != told:
                    say(notice)
                told = notice
                show(progress_line(now, None if notice else obstacle, sys.stderr.isatty()))

            return self._watch(batch, timeout, start_worker, concurrency, on_poll)

    def _submit(
        self, new_jobs: Iterator[NewJob], options: Options, name: str | None, source: str
    ) -> int:
        try:
            with activity() as show:
                return store_batch(
                    self._database,
                    new_jobs,
                    options,
                    name,
                    source,
                    on_progress=lambda stored: show(f"storing the batch: {stored:,} rows"),
                )
        except KeyboardInterrupt:
            raise KeyboardInterrupt("Nothing was stored. Run the command again.") from None


def _problem(job: Job) -> str | None:
    return job.reason if job.status == "invalid" else None
