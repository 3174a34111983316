"""`work`: being a worker."""

import os
import threading

from puzzleq.models.errors import UsageError
from puzzleq.models.options import require_concurrency
from puzzleq.models.settings import Settings
from puzzleq.worker.supervisor import run_worker


def work(
    *,
    concurrency: int | None = None,
    parent: int | None = None,
    home: str | os.PathLike[str] | None = None,
    database_url: str | None = None,
    broker_url: str | None = None,
) -> None:
    """Solve queued jobs until SIGTERM or Ctrl-C comes, or the process with the id `parent` ends.

    It forks and handles signals, so give it a process of its own. It logs to "puzzleq".
    """
    require_concurrency(concurrency)
    if threading.current_thread() is not threading.main_thread():
        raise UsageError(
            "work() must run in the main thread. Client.wait starts a worker anywhere."
        )
    settings = Settings.load(home, database_url, broker_url)
    if not (home or database_url):
        settings.refuse_if_remote("worker")
    run_worker(settings, concurrency, parent)
